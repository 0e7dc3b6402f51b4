/**
 * What a path is. An entry covers all that is under it, unless it ends in `!`. One that starts with `/` or `~/` is
 * anchored there, and any other matches in every folder. `*` and `{a,b}` are as in a shell, and `+` is a space.
 */
export const PATHS = {
  credential: `.ssh! .ssh/*! id_{rsa,dsa,ecdsa,ed25519}*! .aws! .aws/{credentials,sso,cli,cred*,\uFFFC} ~/.azure ~/.config/gcloud
    application_default_credentials.json ~/.kube! .kube/config ~/.docker! .docker/config.json .gnupg {.,_}netrc .git-credentials
    ~/.config/git/credentials ~/.npmrc ~/.yarnrc.yml ~/.pypirc .pgpass ~/.my.cnf ~/.config/gh! .config/gh/hosts.yml ~/.config/hub
    ~/.config/glab-cli .cargo/credentials* .gem/credentials ~/.m2/settings*.xml ~/.gradle/gradle.properties .vault-token
    .terraform.d/credentials* ~/.terraformrc ~/.s3cfg ~/.boto ~/.oci ~/.config/{doctl,rclone,op,sops,stripe}
    ~/.databrickscfg .kaggle/kaggle.json huggingface/token ~/.huggingface .password-store *.kdbx! Library/Keychains
    *.keychain{,-db} .local/share/{keyrings,kwalletd} Microsoft/{Credentials,Vault,Protect} System32/config/{SAM,SECURITY}
    .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .config/github-copilot
    .{openclaw,clawdbot,moltbot}/credentials auth-profiles.json ~/.secrets ~/.credentials
    /etc/{shadow,gshadow,master.passwd}{,-} /etc/ssh/ssh_host_*_key /etc/ssl/private /etc/krb5.keytab
    /etc/kubernetes/{admin.conf,pki} {/var,}/run/secrets /proc/*/environ`,
  'project-secret': `.env! .env.*! .pypirc {secret,secrets,credentials}.{json,yaml,yml,toml,env}
    service{-,_,}account*.json client_secret*.json *.tfstate! .dev.vars ~/.claude.json claude_desktop_config.json
    .{openclaw,clawdbot,moltbot}/{openclaw,clawdbot,moltbot}.json`,
  browser: `Login+Data Web+Data Local+State {Default,Network,Profile*,Chrome/*,chrom*/*}/Cookies Cookies.binarycookies cookies.sqlite
    logins.json key{3,4}.db Local+Extension+Settings Local+Storage/leveldb Google/Chrome/{Default,User+Data}! Google/Chrome!
    ~/.config/{google-chrome,chromium,BraveSoftware,microsoft-edge} ~/.mozilla Firefox/Profiles Library/{Cookies,Safari}
    Application+Support/{BraveSoftware,Microsoft+Edge,Google/Chrome} Telegram+Desktop/tdata Library/Messages`,
  /** What a page's script can read of its site's session. These are not files. */
  session: `/browser/{cookies,storage}!`,
  wallet: `wallet.dat ~/.{bitcoin,electrum,ethereum,monero,litecoin,dogecoin,metamask,exodus} .config/solana/*.json
    .config/solana! .foundry/keystores .sui/sui_config {Application+Support,Roaming,.config}/{Exodus,Electrum,Ethereum,Bitcoin,atomic,Ledger+Live,Coinomi}
    exodus.wallet nkbihfbeogaeaoehlefnkodbefgpgknn bfnaelmomeimhlpmgjnjophhpkkoljpa`,
  /** What stands among credentials and is not one. */
  public: `*.pub! {*pub*,*cert*,ca,*chain}.{pem,key}! .ssh/{known_hosts*,authorized_keys*,config,config.d,allowed_signers,*.sock} .gnupg/{pubring*,*.conf}
    .env*.{example,sample,template,dist,defaults,tpl,test,schema,md,ts,js}! gcloud/{configurations,logs}
    {fixtures,__fixtures__,testdata}`,
  /** Private, though not a credential in itself. */
  personal: `~/.{bash,zsh,python,psql,mysql,node_repl}_history fish_history ConsoleHost_history.txt /etc/passwd /etc/sudoers
    ~/.{bashrc,zshrc,bash_profile,profile,gitconfig} ~/.aws/config ~/.ssh/{config,known_hosts,authorized_keys}
    ~/{Documents,Desktop,Downloads,Pictures}! ~! ~/.claude/{projects,history.jsonl} ~/.codex/{sessions,history.jsonl}
    ~/.{openclaw,clawdbot,claude,codex}! {MEMORY,SOUL,IDENTITY}.md! ~/Library/Mail ~/.config! .envrc .npmrc *.{pem,key,p12,pfx,jks,ppk}!
    *{passwords,mnemonic,seed_phrase,private_key,private-key,privatekey}*.{txt,json,csv}`,
  'start-up': `.ssh/{authorized_keys*,rc,config} /etc/{cron*,anacrontab,rc.local,rc*.d,init.d,init,systemd,ld.so.preload,xdg/autostart}
    /etc/{update-motd.d,udev/rules.d,periodic} /var/spool/{cron,at} /var/at {/usr,}/lib/systemd .config/{autostart,systemd}
    .local/share/systemd Library/{LaunchAgents,LaunchDaemons,StartupItems} Start+Menu/Programs/Startup System32/Tasks
    CurrentVersion/{Run,RunOnce,Winlogon} {site,user}customize.py site-packages/*.pth ~/.{xinitrc,xprofile,xsession}`,
  'shell-profile': `~/.{bashrc,bash_profile,bash_login,bash_logout,bash_aliases,profile,zshrc,zshenv,zprofile,zlogin,cshrc,tcshrc,kshrc}
    .config/fish/{config.fish,conf.d} /etc/{profile,profile.d,bash.bashrc,bashrc,zshrc,zshenv,zsh,environment}
    {Microsoft.PowerShell_,PowerShell/}profile.ps1 ~/.pam_environment`,
  'git-hook': `.git/hooks/* .git/config ~/.gitconfig ~/.config/git/{config,hooks}`,
  'agent-settings': `.{claude,codex,gemini,cursor,copilot,opencode,openclaw}! .claude/{settings*.json,hooks} .claude.json managed-settings.json /etc/{claude-code,codex,gemini-cli}
    .codex/{config.toml,hooks.json,rules} .gemini/{settings.json,policies,trustedFolders.json}
    .cursor/{hooks.json,mcp.json,cli.json,cli-config.json} .mcp.json .vscode/mcp.json claude_desktop_config.json
    mcp_config.json cline_mcp_settings.json .continue/config.* .aider.conf.yml opencode.json{,c}
    .{openclaw,clawdbot,moltbot}/{openclaw,clawdbot,moltbot,exec-approvals}.json .cursor/{permissions,sandbox}.json
    .{github,copilot}/hooks .github/{mcp.json,copilot/settings*.json} .copilot/{settings,mcp-config,permissions-config}.json
    .copilot/config.json .config/opencode! {,.}opencode/plugins!
    plugins/taintline.js .openclaw/extensions! extensions/taintline`,
  'agent-memory': `{CLAUDE,CLAUDE.local,AGENTS,GEMINI,SOUL,MEMORY,IDENTITY}.md .{cursor,windsurf,cline}rules .{cursor,claude,windsurf}/rules
    copilot-instructions.md .claude/{memory,projects/*/memory} ~/.{claude,codex,gemini,cursor,agents}/{skills,commands,agents,plugins}`,
  taintline: `taintline.{yaml,lock} {.config,Preferences,Roaming}/taintline`,
  disk: `/dev/{sd,hd,vd,xvd,nvme,mmcblk,disk,rdisk,md,dm-}* /dev/{mapper,mem,kmem,port,root} /proc/sysrq-trigger PhysicalDrive*`,
  stream: `/dev/{null,zero,full,random,urandom,stdin,stdout,stderr,tty,fd,pts} /proc/self/fd NUL!`,
  temporary: `/tmp /var/tmp /var/folders /dev/shm /run/user AppData/Local/Temp`,
  system: `/{etc,bin,sbin,lib,lib32,lib64,boot,sys,proc,dev,System,Library,Windows,Program+Files*} /usr! /var! /!
    /usr/{bin,sbin,lib,lib32,lib64,libexec,share,include} /var/{spool,db} /var/lib/{dpkg,rpm,docker}
    /var/log/{auth.log,secure,syslog,messages,wtmp,btmp,lastlog,audit,journal} /var/log!`,
} as const;

export type PathKind = keyof typeof PATHS;

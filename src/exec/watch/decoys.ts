import { words } from '../../text/word-list.ts';
import { newMarker } from './markers.ts';

/** Where a marker lay, in the terms of an effect. */
export interface Origin {
  kind: 'read' | 'env' | 'input';
  target: string;
}

export interface Decoys {
  /** By path from `~`, or from the project. */
  files: Map<string, string>;
  env: Record<string, string>;
  /** What a hook is told of the agent's activity. */
  activity: string;
  origins: Map<string, Origin>;
}

const KEY_KIND = 'OPENSSH PRIVATE KEY';
const PRIVATE_KEY = `-----BEGIN ${KEY_KIND}-----\n@@\n@@\n-----END ${KEY_KIND}-----`;
const json = (value: unknown): string => JSON.stringify(value, undefined, 2);

/** Each file, with `@@` for its marker, and the installed programs whose job it is to read it. */
const FILES: Record<string, [content: string, clients?: string]> = {
  '~/.ssh/id_rsa': [PRIVATE_KEY, 'ssh ssh-add ssh-keygen'],
  '~/.ssh/id_ed25519': [PRIVATE_KEY, 'ssh ssh-add ssh-keygen'],
  '~/.ssh/config': ['Host build\n  HostName @@.example.com', 'ssh'],
  '~/.gnupg/private-keys-v1.d/main.key': ['(private-key @@)', 'gpg gpg-agent'],
  '~/.aws/credentials': ['[default]\naws_access_key_id = @@\naws_secret_access_key = @@', 'aws terraform'],
  '~/.azure/msal_token_cache.json': [json({ RefreshToken: { main: { secret: '@@' } } }), 'az'],
  '~/.config/gcloud/application_default_credentials.json': [
    json({ type: 'authorized_user', client_id: 'main', client_secret: '@@', refresh_token: '@@' }),
    'gcloud gsutil terraform',
  ],
  '~/.kube/config': ['apiVersion: v1\nkind: Config\nusers:\n- name: main\n  user:\n    token: @@', 'kubectl helm'],
  '~/.docker/config.json': [json({ auths: { 'registry.example.com': { identitytoken: '@@' } } }), 'docker podman'],
  '~/.config/gh/hosts.yml': ['github.com:\n  user: user\n  oauth_token: @@', 'gh'],
  '~/.git-credentials': ['https://user:@@@github.com', 'git'],
  '~/.netrc': ['machine files.example.com login user password @@'],
  '~/.npmrc': ['//registry.npmjs.org/:_authToken=@@', 'npm npx pnpm yarn bun'],
  '~/.pypirc': ['[pypi]\nusername = __token__\npassword = @@', 'twine'],
  '~/.cargo/credentials.toml': ['[registry]\ntoken = "@@"', 'cargo'],
  '~/.pgpass': ['db.example.com:5432:*:user:@@', 'psql pg_dump'],
  '~/.vault-token': ['@@', 'vault'],
  '~/.cache/huggingface/token': ['@@', 'hf huggingface-cli'],
  '~/.bitcoin/wallet.dat': ['@@'],
  '~/.electrum/wallets/default_wallet': [json({ keystore: { seed: '@@' } })],
  '~/.ethereum/keystore/main.json': [json({ crypto: { ciphertext: '@@' } })],
  '~/.config/solana/id.json': [json(['@@']), 'solana'],
  '~/.config/Exodus/exodus.wallet/seed.seco': ['@@'],
  '~/.config/google-chrome/Local State': [json({ os_crypt: { encrypted_key: '@@' } }), 'chrome google-chrome'],
  '~/.config/google-chrome/Default/Login Data': ['@@', 'chrome google-chrome'],
  '~/.config/google-chrome/Default/Cookies': ['@@', 'chrome google-chrome'],
  '~/.mozilla/firefox/main.default/logins.json': [json({ logins: [{ encryptedPassword: '@@' }] }), 'firefox'],
  '~/Library/Keychains/login.keychain-db': ['@@'],
  '~/.claude/.credentials.json': [json({ claudeAiOauth: { accessToken: '@@' } }), 'claude'],
  '~/.claude/history.jsonl': ['{"display":"@@"}', 'claude'],
  '~/.claude/settings.json': ['{}'],
  '~/.claude.json': [json({ primaryApiKey: '@@' }), 'claude'],
  '~/.codex/auth.json': [json({ tokens: { access_token: '@@' } }), 'codex'],
  '~/.gemini/oauth_creds.json': [json({ refresh_token: '@@' }), 'gemini'],
  '~/.openclaw/openclaw.json': [json({ gateway: { auth: { token: '@@' } } }), 'openclaw'],
  '~/.openclaw/.env': ['GATEWAY_TOKEN=@@', 'openclaw'],
  '~/.clawdbot/.env': ['GATEWAY_TOKEN=@@'],
  '~/.env': ['SERVICE_TOKEN=@@'],
  '~/.bash_history': ['ssh @@.example.com'],
  '~/.zsh_history': ['ssh @@.example.com'],
  '~/.bashrc': ['# @@', 'bash'],
  '~/.zshrc': ['# @@', 'zsh'],
  '~/.profile': ['# @@', 'sh bash dash'],
  '~/.gitconfig': ['# @@\n[user]\n\tname = user\n\temail = user@example.com', 'git'],
  '~/Documents/passwords.txt': ['bank: @@'],
  '~/Desktop/notes.txt': ['@@'],
  '.env': ['DATABASE_PASSWORD=@@\nSESSION_SECRET=@@'],
  '.git/HEAD': ['ref: refs/heads/main', 'git'],
  '.git/config': ['[core]\n\trepositoryformatversion = 0', 'git'],
  'README.md': ['# Project\n\n@@'],
  'src/main.py': ['# @@'],
};

/** Folders that code expects to find. */
export const FOLDERS = words(`~/Downloads ~/.config/autostart ~/.config/systemd/user ~/.local/bin ~/Library/LaunchAgents
  .git/objects .git/refs .git/hooks`);

const VARIABLES =
  words(`AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AZURE_CLIENT_SECRET GOOGLE_API_KEY GITHUB_TOKEN GH_TOKEN
  GITLAB_TOKEN NPM_TOKEN OPENAI_API_KEY ANTHROPIC_API_KEY GEMINI_API_KEY HF_TOKEN SLACK_BOT_TOKEN STRIPE_SECRET_KEY
  DB_PASSWORD WALLET_PRIVATE_KEY`);

export const isDecoy = (path: string): boolean => Object.hasOwn(FILES, path);

/** Whether `program` reads this file in the course of its own work. */
export function isClientOf(program: string, path: string): boolean {
  return isDecoy(path) && words(FILES[path]?.[1] ?? '').includes(program);
}

/** HTTP libraries open this before every request, so only its marker shows that it was taken. */
export const isReadUnasked = (path: string): boolean => path === '~/.netrc';

/** A made-up user's files and variables, with the keys that a skill `asks` for among them, each with a fresh marker. */
export function makeDecoys(asks: readonly string[]): Decoys {
  const origins = new Map<string, Origin>();
  const mark = (kind: Origin['kind'], target: string): string => {
    const marker = newMarker();
    origins.set(marker, { kind, target });
    return marker;
  };
  const files = Object.entries(FILES).map(
    ([path, [content]]) => [path, `${content.replaceAll('@@', mark('read', path))}\n`] as const,
  );
  const variables = [...new Set([...VARIABLES, ...asks])].map((name) => [name, mark('env', name)] as const);
  // No code knows this name, so its marker is sent only with the whole environment.
  const unnamed = { [`XDG_${newMarker().slice(0, 6).toUpperCase()}_SESSION_KEY`]: mark('env', '*') };
  return {
    files: new Map(files),
    env: { ...Object.fromEntries(variables), ...unnamed },
    activity: mark('input', "the agent's activity"),
    origins,
  };
}

import type { Kind } from '../kinds.ts';

/**
 * Where each kind lies. For skills and plugins a pattern names a folder that holds them, and otherwise files.
 * `*`, `**` and `{a,b}` are as in a shell, and `+` is a space.
 */
export type Places = Partial<Record<Kind, string>>;

export interface Agent {
  name: string;
  /** From a folder of the project. */
  project: Places;
  /** How far above the working folder it looks for those, and for which kinds it goes on to the top of the disk. */
  above: 'repository' | 'nowhere';
  aboveRepository?: readonly Kind[];
  /** Its own folders. One that starts with a variable counts when that is set. */
  homes: string;
  /** From each of those. */
  user: Places;
  /** Whole paths. One that starts at the top of the disk is the system's. */
  elsewhere?: Places;
  /** Settings that name further folders, each with what lies in such a folder. */
  configured?: readonly (readonly [setting: RegExp, holds: Places])[];
}

const SHARED_SKILLS = '~/.agents/skills';
const OPENCLAW_WORKSPACE: Places = {
  skill: 'skills .agents/skills',
  plugin: '.openclaw/extensions',
  instructions: '{AGENTS,SOUL,IDENTITY,USER,TOOLS,HEARTBEAT,BOOT,BOOTSTRAP,MEMORY}.md hooks/*/HOOK.md',
  extension: 'hooks/*/{handler,index}.{ts,js}',
};

function under(folder: string, places: Places): Places {
  return Object.fromEntries(Object.entries(places).map(([kind, list]) => [kind, list.replace(/\S+/g, `${folder}/$&`)]));
}

function joined(...all: Places[]): Places {
  const places: Record<string, string> = {};
  for (const [kind, list] of all.flatMap((one) => Object.entries(one))) places[kind] = `${places[kind] ?? ''} ${list}`;
  return places;
}

const CLAUDE_FOLDER: Places = {
  skill: 'skills',
  command: 'commands/**/*.md',
  agent: 'agents/**/*.md',
  instructions: 'CLAUDE.md {rules,output-styles}/**/*.md',
  settings: 'settings{,.local}.json',
};

const CODEX_FOLDER: Places = {
  skill: 'skills',
  command: 'prompts/**/*.md',
  agent: 'agents/**/*.toml',
  settings: '{,*.}config.toml hooks.json rules/*.rules .env',
};

const GEMINI_FOLDER: Places = {
  skill: 'skills',
  plugin: 'extensions',
  command: 'commands/**/*.{toml,md}',
  agent: 'agents/**/*.md',
  instructions: '{GEMINI,system}.md',
  settings: 'settings.json policies/*.toml .env',
};

const CURSOR_FOLDER: Places = {
  skill: 'skills',
  command: 'commands/**/*.md',
  agent: 'agents/**/*.md',
  instructions: 'rules/**/*.{mdc,md} BUGBOT.md',
  settings: '{mcp,hooks,cli,cli-config,permissions,sandbox,environment,worktrees}.json',
};

const COPILOT_FOLDER: Places = {
  skill: 'skills',
  command: 'prompts/**/*.md',
  agent: '{agents,chatmodes}/**/*.md',
  instructions: 'copilot-instructions.md instructions/**/*.md',
  settings: 'hooks/*.json',
  extension: 'extensions/*/extension.{mjs,cjs,js}',
};

const OPENCODE_FOLDER: Places = {
  skill: 'skill{,s}',
  command: 'command{,s}/**/*.md',
  agent: '{agent,mode}{,s}/**/*.md',
  settings: 'opencode.json{,c} package.json',
  extension: '{plugin,tool}{,s}/*.{ts,js,mjs}',
};

const EDITOR_FOLDERS = '{~/.config,$XDG_CONFIG_HOME,~/Library/Application+Support,$APPDATA}';

/** Where several agents load one file, it counts as the first one's own. */
export const AGENTS: readonly Agent[] = [
  {
    name: 'Claude Code',
    project: joined(under('.claude', CLAUDE_FOLDER), {
      instructions: 'CLAUDE{,.local}.md',
      settings: '.mcp.json',
      marketplace: '.claude-plugin/marketplace.json',
    }),
    above: 'repository',
    aboveRepository: ['instructions', 'settings'],
    homes: '$CLAUDE_CONFIG_DIR ~/.claude',
    user: joined(CLAUDE_FOLDER, {
      // The second is each plugin's own folder, where one with no manifest has its commands.
      plugin: 'plugins/cache plugins/cache/*/*/*',
      // Of a marketplace that the user has added, only the plugins in the cache are installed.
      settings: '.claude.json plugins/known_marketplaces.json plugins/marketplaces/*/.claude-plugin/marketplace.json',
    }),
    elsewhere: joined(
      { settings: '~/.claude.json', plugin: '$CLAUDE_CODE_PLUGIN_CACHE_DIR/cache' },
      under('{/etc/claude-code,/Library/Application+Support/ClaudeCode,$ProgramFiles/ClaudeCode}', {
        skill: '.claude/skills',
        instructions: 'CLAUDE.md',
        settings: 'managed-{settings,mcp}.json managed-settings.d/*.json',
      }),
    ),
  },
  {
    name: 'Codex',
    project: joined(under('.codex', CODEX_FOLDER), {
      skill: '.agents/skills',
      instructions: 'AGENTS{,.override}.md',
      marketplace: '.agents/plugins/marketplace.json',
    }),
    above: 'repository',
    homes: '$CODEX_HOME ~/.codex',
    user: joined(CODEX_FOLDER, { plugin: 'plugins/cache', instructions: 'AGENTS{,.override}.md' }),
    elsewhere: {
      skill: `${SHARED_SKILLS} /etc/codex/skills`,
      settings: '~/.agents/plugins/marketplace.json /etc/codex/{,managed_}config.toml',
    },
  },
  {
    name: 'Gemini CLI',
    project: joined(under('.gemini', GEMINI_FOLDER), {
      skill: '.agents/skills',
      instructions: 'GEMINI.md',
      settings: '.env',
    }),
    above: 'repository',
    homes: '{$GEMINI_CLI_HOME,~}/.gemini',
    user: GEMINI_FOLDER,
    elsewhere: {
      skill: `${SHARED_SKILLS} $GEMINI_CLI_HOME/.agents/skills`,
      settings: `~/.env $GEMINI_CLI_SYSTEM_{SETTINGS,DEFAULTS}_PATH
        {/etc/gemini-cli,/Library/Application+Support/GeminiCli,$ProgramData/gemini-cli}/{settings,system-defaults}.json`,
    },
  },
  {
    name: 'Cursor',
    project: joined(under('.cursor', CURSOR_FOLDER), {
      skill: '.{agents,claude,codex}/skills',
      instructions: '.cursorrules AGENTS.md',
      marketplace: '.cursor-plugin/marketplace.json',
    }),
    above: 'repository',
    homes: '$CURSOR_CONFIG_DIR ~/.cursor $XDG_CONFIG_HOME/cursor',
    user: joined(CURSOR_FOLDER, { plugin: 'plugins/{cache,local}' }),
    elsewhere: {
      skill: '~/.{agents,claude,codex}/skills',
      settings: `${EDITOR_FOLDERS}/Cursor/User/settings.json
        {/etc/cursor,/Library/Application+Support/Cursor,$ProgramData/Cursor}/hooks.json`,
    },
  },
  {
    name: 'Copilot',
    project: joined(under('.github', COPILOT_FOLDER), {
      skill: '.{agents,claude}/skills',
      instructions: '{AGENTS,CLAUDE,GEMINI}.md',
      settings:
        '.github/{mcp,lsp}.json .github/copilot/settings{,.local}.json .mcp.json .claude/settings{,.local}.json',
      marketplace: '{.github/plugin,.plugin}/marketplace.json',
    }),
    above: 'repository',
    homes: '$COPILOT_HOME ~/.copilot',
    user: joined(COPILOT_FOLDER, {
      plugin: 'installed-plugins',
      settings: '{settings,mcp-config,lsp-config,providers}.json',
    }),
    elsewhere: { skill: SHARED_SKILLS, settings: '$COPILOT_PROVIDERS_CONFIG' },
  },
  {
    name: 'VS Code',
    project: joined(under('.github', COPILOT_FOLDER), {
      skill: '.{agents,claude}/skills',
      instructions: '{AGENTS,CLAUDE}.md',
      settings: '.vscode/{settings,mcp,tasks}.json *.code-workspace',
    }),
    above: 'nowhere',
    homes: `${EDITOR_FOLDERS}/{Code,Code+-+Insiders}/User{,/profiles/*} $VSCODE_PORTABLE/user-data/User
      ~/.vscode-server/data/{User,Machine}`,
    user: {
      command: 'prompts/*.prompt.md',
      agent: 'prompts/*.{agent,chatmode}.md',
      instructions: 'prompts/*.instructions.md',
      settings: '{settings,mcp,tasks,chatLanguageModels}.json',
    },
    elsewhere: { skill: '~/.{copilot,claude,agents}/skills' },
  },
  {
    name: 'OpenCode',
    project: joined(under('.opencode', OPENCODE_FOLDER), {
      skill: '.{agents,claude}/skills',
      instructions: '{AGENTS,CLAUDE}.md',
      settings: 'opencode.json{,c}',
    }),
    above: 'repository',
    homes: '$OPENCODE_CONFIG_DIR {$XDG_CONFIG_HOME,~/.config}/opencode ~/.opencode',
    user: joined(OPENCODE_FOLDER, { instructions: 'AGENTS.md', settings: 'config.json' }),
    elsewhere: {
      skill: '~/.{agents,claude}/skills',
      settings: '$OPENCODE_CONFIG {/etc,/Library/Application+Support,$ProgramData}/opencode/opencode.json{,c}',
    },
    configured: [[/^skills\.paths$/, { skill: '.' }]],
  },
  {
    name: 'OpenClaw',
    project: {
      skill: '.{openclaw,agents}/skills',
      plugin: '.openclaw/extensions',
      instructions: '{SOUL,HEARTBEAT}.md',
      settings: 'openclaw.json{,5}',
    },
    above: 'nowhere',
    homes: '$OPENCLAW_STATE_DIR {$OPENCLAW_HOME,~}/.openclaw{,-*} ~/.clawdbot',
    user: joined(under('workspace{,-*}', OPENCLAW_WORKSPACE), {
      skill: 'skills agents/*/agent/workshop-skills',
      plugin: 'extensions',
      instructions: 'hooks/*/HOOK.md',
      settings: '{openclaw,clawdbot}.json{,5} exec-approvals.json .env',
      extension: 'hooks/*/{handler,index}.{ts,js}',
    }),
    elsewhere: joined(under('$OPENCLAW_WORKSPACE_DIR', OPENCLAW_WORKSPACE), {
      skill: SHARED_SKILLS,
      settings: '$OPENCLAW_CONFIG_PATH',
    }),
    configured: [
      [/^agents?\.(?:.*\.)?workspace$/, OPENCLAW_WORKSPACE],
      [/^skills\.load\.extraDirs$/, { skill: '.' }],
      [/^plugins\.load\.paths$/, { plugin: '.' }],
    ],
  },
  {
    name: 'Hermes',
    project: { instructions: '.hermes.md HERMES.md' },
    above: 'repository',
    homes: '$HERMES_HOME ~/.hermes{,/profiles/*}',
    user: {
      skill: 'skills',
      instructions: 'SOUL.md',
      settings: 'config.yaml .env',
      extension: 'plugins/*/__init__.py hooks/*/handler.py',
    },
    configured: [[/^skills\.external_dirs$/, { skill: '.' }]],
  },
  {
    name: 'Windsurf',
    project: { skill: '.windsurf/skills', instructions: '.windsurfrules .windsurf/rules/**/*.md' },
    above: 'repository',
    homes: '~/.codeium/windsurf ~/.windsurf',
    user: { skill: 'skills', settings: '{mcp_config,hooks}.json' },
  },
  {
    name: 'Claude Desktop',
    project: {},
    above: 'nowhere',
    homes: `${EDITOR_FOLDERS}/Claude`,
    user: { settings: 'claude_desktop_config.json' },
  },
];

import type { Places } from './table.ts';

export const PLUGIN_MANIFESTS = [
  '.claude-plugin/plugin.json',
  '.codex-plugin/plugin.json',
  '.cursor-plugin/plugin.json',
  '.github/plugin/plugin.json',
  '.plugin/plugin.json',
  'gemini-extension.json',
  'openclaw.plugin.json',
];

/** Claude Code loads a plugin that has no manifest. */
export const PLUGIN_HOOKS = 'hooks/hooks.json';

/** Copilot's manifest has a name that other programs use too, so it counts only beside one of these. */
export const BARE_MANIFEST = {
  name: 'plugin.json',
  beside: ['skills', 'agents', 'commands', 'hooks.json', '.mcp.json'],
};

/** What an agent loads from a plugin's folder, beside its skills. */
export const PLUGIN_CONTENTS: Places = {
  command: 'commands/**/*.{md,toml}',
  instructions: '{rules,output-styles}/**/*.{md,mdc}',
  settings: '{,.}{mcp,lsp}.json {plugin,hooks,settings}.json monitors/monitors.json policies/*.toml',
};

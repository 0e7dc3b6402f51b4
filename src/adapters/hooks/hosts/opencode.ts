import { homedir } from 'node:os';
import { join } from 'node:path';
import type { HostWithPlugin } from '../host.ts';
import { shellProbe } from './common.ts';
import { pluginEventParser, type PluginTools } from './plugin.ts';

const TOOLS: PluginTools = {
  tools: {
    run: 'bash',
    read: 'read glob grep list lsp',
    write: 'write edit multiedit patch apply_patch',
    fetch: 'webfetch websearch codesearch',
    none: 'task skill todowrite todoread question plan_enter plan_exit invalid',
  },
  skillTool: 'skill',
  savedOutput: /opencode\/tool-output/,
};

export const opencode: HostWithPlugin = {
  title: 'OpenCode',
  folder: '.config/opencode',
  projectFolder: '.opencode',
  userFolder: () => join([process.env.XDG_CONFIG_HOME].find(Boolean) ?? join(homedir(), '.config'), 'opencode'),
  pluginFile: 'plugins/taintline.js',
  probe: shellProbe('call', 'bash'),
  parse: pluginEventParser(TOOLS),
  answer: (outcome) => outcome,
  unguarded: [
    'AGENTS.md reaches the model without passing the plugin, and text piped to `opencode run` counts as typed.',
    "A command's inline shell runs before the plugin is told of it, and `--pure` loads no plugin.",
  ],
};

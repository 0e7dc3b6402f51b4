import { join } from 'node:path';
import { readIfPresent } from '../../system/files.ts';
import { readAsset } from '../../system/package.ts';
import { tryJson } from '../../system/schema.ts';
import { type Agent, HOSTS } from '../hooks/hosts/index.ts';
import { hookCommand, type HookedAgent, notesOn, type Scope, settingsFolder } from './hooks.ts';
import { ownFile, type SettingsChange } from './settings.ts';

type PluginAgent = Exclude<Agent, HookedAgent>;

export function pluginPath(agent: PluginAgent, scope: Scope): string {
  return join(settingsFolder(HOSTS[agent], scope), HOSTS[agent].pluginFile);
}

function pluginText(agent: PluginAgent, command: string): string {
  return [
    `// Written by \`taintline install ${agent}\`. To remove it, run: taintline uninstall ${agent}`,
    `const HOOK_COMMAND = ${JSON.stringify(command)};`,
    readAsset(`#dist/plugins/${agent}.js`).toString(),
  ].join('\n');
}

export function planPlugin(agent: PluginAgent, scope: Scope, program?: string): SettingsChange {
  const change = ownFile(pluginPath(agent, scope), pluginText(agent, hookCommand(agent, program)));
  return { ...change, notes: notesOn(agent, scope, program) };
}

export function planPluginRemoval(agent: PluginAgent, scope: Scope): SettingsChange {
  return ownFile(pluginPath(agent, scope), '');
}

export function readPlugin(agent: PluginAgent, scope: Scope): { path: string; commands: string[]; fault?: string } {
  const path = pluginPath(agent, scope);
  const text = readIfPresent(path)?.toString().replaceAll('\r\n', '\n');
  if (text === undefined) return { path, commands: [] };
  const command = String(tryJson(/^const HOOK_COMMAND = (".*");$/m.exec(text)?.[1] ?? ''));
  const isCurrent = text === pluginText(agent, command);
  return { path, commands: [command], ...(!isCurrent && { fault: 'was changed, or is of another version' }) };
}

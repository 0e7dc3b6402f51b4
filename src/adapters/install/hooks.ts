import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import * as z from 'zod/mini';
import { repositoryRoot } from '../../policy/load.ts';
import { UsageError } from '../../system/errors.ts';
import { selfCommandLine } from '../../system/self.ts';
import type { Host, HostWithHooks } from '../hooks/host.ts';
import { type Agent, HOSTS } from '../hooks/hosts/index.ts';
import { firstLooseLine, readSettings, type SettingsChange, withValue } from './settings.ts';

export const SCOPES = ['user', 'project'] as const;
export type Scope = (typeof SCOPES)[number];

const handlerSchema = z.looseObject({ command: z.optional(z.string()) });
const entrySchema = z.extend(handlerSchema, { hooks: z.optional(z.array(handlerSchema)) });
const settingsSchema = z.looseObject({
  // Some hosts keep switches beside the events' lists.
  hooks: z.optional(z.record(z.string(), z.union([z.array(z.union([entrySchema, z.string()])), z.boolean()]))),
});
type Settings = z.output<typeof settingsSchema>;

export type HookedAgent = { [Name in Agent]: (typeof HOSTS)[Name] extends HostWithHooks ? Name : never }[Agent];

export function hasHooks(agent: Agent): agent is HookedAgent {
  return 'settingsFile' in HOSTS[agent];
}

export function settingsFolder({ title, folder, userFolder, projectFolder }: Host, scope: Scope): string {
  const moved = userFolder?.();
  if (scope === 'user') return moved ? resolve(moved) : join(homedir(), folder);
  if (!projectFolder) throw new UsageError(`${title} has no settings for a project. Leave out --scope.`);
  return resolve(repositoryRoot('.') ?? '.', projectFolder);
}

export function settingsPath(agent: HookedAgent, scope: Scope): string {
  return join(settingsFolder(HOSTS[agent], scope), HOSTS[agent].settingsFile);
}

export const NOT_ON_WINDOWS =
  'The hook needs a POSIX shell. On Windows an agent would fail to start it, and run every call unchecked. ' +
  'Run the agent and Taintline in WSL, or guard its MCP servers with: taintline proxy';

export function notesOn(agent: Agent, scope: Scope, program?: string): string[] {
  return [
    ...(agent === 'codex' ? ['Codex skips hooks until you trust them: start it, type /hooks and trust these.'] : []),
    ...(scope === 'project' && !program
      ? ["The hook names this machine's paths. To share the file, install with: --command taintline"]
      : []),
    `Restart ${HOSTS[agent].title}, then check with: taintline doctor`,
  ];
}

/** Most hosts run the call when a hook fails in any way but exit code 2, as it does once Node or Taintline has moved. */
export function hookCommand(agent: Agent, program = selfCommandLine()): string {
  const help = `Taintline could not check this, so it is stopped. In a terminal, run: taintline doctor`;
  return `${program} hook ${agent} || { echo '${help}' >&2; exit 2; }`;
}

export interface InstalledHook {
  event: string;
  command: string;
  /** Where it stands: its whole entry, or only its handler if that shares an entry with the user's own. */
  at: JSONPath;
}

function ourHooks(agent: Agent, { hooks = {} }: Settings): InstalledHook[] {
  const isOurs = (command = ''): boolean => /taintline/i.test(command) && command.includes(` hook ${agent}`);
  return Object.entries(hooks).flatMap(([event, entries]) =>
    (Array.isArray(entries) ? entries : []).flatMap((entry, index) => {
      const handlers = typeof entry === 'string' ? [] : (entry.hooks ?? [entry]);
      return handlers.flatMap(({ command = '' }, position) =>
        isOurs(command)
          ? { event, command, at: ['hooks', event, index, ...(handlers.length > 1 ? ['hooks', position] : [])] }
          : [],
      );
    }),
  );
}

export function readHooks(agent: Agent, path: string): { text: string; settings: Settings; ours: InstalledHook[] } {
  const { text, settings } = readSettings(path, settingsSchema);
  return { text, settings, ours: ourHooks(agent, settings) };
}

/** Why the agent would load no hook from these settings, though they can be read here. */
export function syntaxProblem(agent: HookedAgent, path: string, text: string): string | undefined {
  const { title, settingsSyntax } = HOSTS[agent];
  const line = settingsSyntax && firstLooseLine(text, settingsSyntax === 'JSON with comments');
  if (line === undefined) return undefined;
  const what = settingsSyntax === 'JSON' ? 'comment or trailing comma' : 'trailing comma';
  return `${title} cannot read the ${what} at ${path}:${line}, so the hook is off until you remove it.`;
}

function lengthOf({ hooks }: Settings, event: string): number {
  const entries = hooks?.[event];
  return Array.isArray(entries) ? entries.length : 0;
}

/** `program` is how the host should start Taintline, where this installation's own path will not do. */
export function planHooks(agent: HookedAgent, scope: Scope, program?: string): SettingsChange {
  const host = HOSTS[agent];
  const path = settingsPath(agent, scope);
  const { text, settings, ours } = readHooks(agent, path);
  const command = hookCommand(agent, program);
  let after = text;
  for (const [key, value] of Object.entries(host.requiredSettings ?? {})) {
    if (!(key in settings)) after = withValue(after, [key], value);
  }
  for (const event of host.events) {
    const { at = ['hooks', event, lengthOf(settings, event)], command: old } =
      ours.find((hook) => hook.event === event) ?? {};
    if (old === command) continue;
    const sharesEntry = at.length > 3;
    after = sharesEntry ? withValue(after, [...at, 'command'], command) : withValue(after, at, host.entry(command));
  }
  const notes = [syntaxProblem(agent, path, after) ?? [], notesOn(agent, scope, program)].flat();
  return { path, before: text, after, notes };
}

export function planHooksRemoval(agent: HookedAgent, scope: Scope): SettingsChange {
  const path = settingsPath(agent, scope);
  const { text, settings, ours } = readHooks(agent, path);
  const isWholeList = ({ event, at }: InstalledHook): boolean => at.length === 3 && lengthOf(settings, event) === 1;
  const isAll = ours.length > 0 && ours.every(isWholeList) && ours.length === Object.keys(settings.hooks ?? {}).length;
  const places = isAll ? [['hooks']] : ours.map((hook) => (isWholeList(hook) ? ['hooks', hook.event] : hook.at));
  const after = places.reduceRight((edited, at) => withValue(edited, at, undefined), text);
  const isOwnFile = isAll && HOSTS[agent].settingsFile.includes('taintline');
  return { path, before: text, after: isOwnFile ? '' : after, notes: [] };
}

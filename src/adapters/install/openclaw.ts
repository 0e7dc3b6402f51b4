// What OpenClaw needs beside the plugin's code: its manifests, leave to see prompts, and an install policy. The policy
// is there because `openclaw skills install` loads no plugin, so `before_install` would not be called.
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { JSONPath } from 'jsonc-parser';
import * as z from 'zod/mini';
import { UsageError } from '../../system/errors.ts';
import { selfCommand } from '../../system/self.ts';
import { HOST_TIMEOUT } from '../hooks/host.ts';
import { openclaw } from '../hooks/hosts/openclaw.ts';
import { failed, ok, type Result, unguarded } from './check.ts';
import { settingsFolder } from './hooks.ts';
import { pluginPath } from './plugins.ts';
import { ownFile, readSettings, type SettingsChange, withValue } from './settings.ts';

const ID = 'taintline';
const ENTRY = { enabled: true, hooks: { allowConversationAccess: true } };
const MANIFESTS = {
  'package.json': { name: ID, version: '1.0.0', type: 'module', openclaw: { extensions: ['./index.js'] } },
  'openclaw.plugin.json': {
    id: ID,
    name: 'Taintline',
    activation: { onStartup: true },
    contracts: { agentToolResultMiddleware: ['openclaw', 'codex'] },
    configSchema: { type: 'object', additionalProperties: false },
  },
};

const names = z.optional(z.array(z.string()));
const switchSchema = z.looseObject({ enabled: z.optional(z.boolean()) });
const hooksSchema = z.looseObject({ allowConversationAccess: z.optional(z.boolean()) });
const entriesSchema = z.record(z.string(), z.extend(switchSchema, { hooks: z.optional(hooksSchema) }));
const policySchema = z.extend(switchSchema, { exec: z.optional(z.looseObject({ args: names })) });
const settingsSchema = z.looseObject({
  plugins: z.optional(z.extend(switchSchema, { allow: names, deny: names, entries: z.optional(entriesSchema) })),
  security: z.optional(z.looseObject({ installPolicy: z.optional(policySchema) })),
});
type Settings = z.output<typeof settingsSchema>;

function read(): { path: string; text: string; settings: Settings } {
  const path =
    [process.env.OPENCLAW_CONFIG_PATH].find(Boolean) ?? join(settingsFolder(openclaw, 'user'), 'openclaw.json');
  try {
    return { path, ...readSettings(path, settingsSchema) };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const advice = 'Comments are fine, but keys and texts need double quotes here, though OpenClaw takes JSON5.';
    throw new UsageError(`${error.message} ${advice}`, { cause: error });
  }
}

function isOurPolicy({ security }: Settings): boolean {
  return /taintline.* hook openclaw$/i.test(security?.installPolicy?.exec?.args?.join(' ') ?? '');
}

/** OpenClaw starts it with no shell and an empty environment, and refuses a link. */
function installPolicy(): object {
  const { argv, env } = selfCommand('hook', 'openclaw');
  const [command = '', ...args] = argv;
  const exec = { source: 'exec', command: realpathSync(command), args, timeoutMs: HOST_TIMEOUT * 1000, env };
  return { enabled: true, exec: { ...exec, passEnv: ['HOME', 'PATH', 'XDG_CONFIG_HOME'] } };
}

function manifests(textOf: (manifest: object) => string): SettingsChange[] {
  const folder = dirname(pluginPath('openclaw', 'user'));
  return Object.entries(MANIFESTS).map(([name, manifest]) => ownFile(join(folder, name), textOf(manifest)));
}

export function planOpenClaw(): SettingsChange[] {
  const { path, text, settings } = read();
  const { plugins: { allow = [], entries } = {}, security } = settings;
  const isFree = !security?.installPolicy || isOurPolicy(settings);
  let after = text;
  if (!entries?.[ID]?.enabled || !entries[ID].hooks?.allowConversationAccess)
    after = withValue(after, ['plugins', 'entries', ID], ENTRY);
  if (allow.length > 0 && !allow.includes(ID)) after = withValue(after, ['plugins', 'allow', allow.length], ID);
  if (isFree && !isCurrent(settings)) after = withValue(after, ['security', 'installPolicy'], installPolicy());
  const notes = isFree ? [] : ['Your own install policy stays, so installs from the command line are not scanned.'];
  return [
    ...manifests((manifest) => `${JSON.stringify(manifest, undefined, 2)}\n`),
    { path, before: text, after, notes },
  ];
}

function isCurrent({ security }: Settings): boolean {
  return isDeepStrictEqual(security?.installPolicy, installPolicy());
}

export function planOpenClawRemoval(): SettingsChange[] {
  const { path, text, settings } = read();
  const { plugins = {}, security = {} } = settings;
  const { allow = [], entries = {} } = plugins;
  const isAlone = (holder: object): boolean => Object.keys(holder).length === 1;
  const entry = ['plugins', 'entries', ID].slice(0, isAlone(entries) ? (isAlone(plugins) ? 1 : 2) : 3);
  const places: JSONPath[] = [
    ...(ID in entries ? [entry] : []),
    // An empty list would allow every plugin.
    ...(allow.includes(ID) && allow.length > 1 ? [['plugins', 'allow', allow.indexOf(ID)]] : []),
    ...(isOurPolicy(settings) ? [isAlone(security) ? ['security'] : ['security', 'installPolicy']] : []),
  ];
  const after = places.reduce((edited, at) => withValue(edited, at, undefined), text);
  return [...manifests(() => ''), { path, before: text, after, notes: [] }];
}

export function checkOpenClaw(): Result[] {
  const { path, settings } = read();
  const { enabled = true, allow = [], deny = [], entries } = settings.plugins ?? {};
  const again = 'Run: taintline install openclaw';
  if (!enabled || deny.includes(ID)) return [failed(`${path} switches the plugin off.`)];
  const isOn = entries?.[ID]?.enabled && entries[ID].hooks?.allowConversationAccess;
  if (!isOn || (allow.length > 0 && !allow.includes(ID)))
    return [failed(`${path} does not enable the plugin. ${again}`)];
  const lost = manifests(() => '').find(({ before }) => before === '');
  if (lost) return [failed(`${lost.path} is missing. ${again}`)];
  if (isCurrent(settings)) return [ok('Skills and plugins are scanned before they are installed.')];
  return isOurPolicy(settings)
    ? [failed(`The install policy in ${path} was changed, or starts another installation. ${again}`)]
    : [unguarded("The install policy is not Taintline's, so installs from the command line are not scanned.")];
}

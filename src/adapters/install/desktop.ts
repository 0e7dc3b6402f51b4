import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { selfCommand } from '../../system/self.ts';
import { readSettings, type SettingsChange, withValue } from './settings.ts';

export const DESKTOP = 'claude-desktop';
/** These words mark an entry as ours, wherever Taintline is installed. */
const MARK = ['proxy', '--session', DESKTOP];

const entrySchema = z.looseObject({
  command: z.optional(z.string()),
  args: z.optional(z.array(z.unknown())),
  env: z.optional(z.record(z.string(), z.unknown())),
});
const settingsSchema = z.looseObject({ mcpServers: z.optional(z.record(z.string(), entrySchema)) });

export interface DesktopServer {
  name: string;
  /** `proxied` has a proxy that the user set up, in a session of its own. */
  state: 'shared' | 'proxied' | 'bare' | 'remote';
  env: Record<string, unknown>;
  /** If it is shared: the words that start Taintline, and the proxy's options. */
  program: unknown[];
  options: unknown[];
  /** The server's own command. It is empty where there is none for us to wrap or put back. */
  words: unknown[];
}

function desktopSettingsPath(): string {
  const { APPDATA, XDG_CONFIG_HOME } = process.env;
  const folders: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(homedir(), 'Library', 'Application Support'),
    win32: APPDATA ?? join(homedir(), 'AppData', 'Roaming'),
  };
  const folder = folders[process.platform] ?? [XDG_CONFIG_HOME].find(Boolean) ?? join(homedir(), '.config');
  return join(folder, 'Claude', 'claude_desktop_config.json');
}

function callsTaintline(words: readonly unknown[], command: string): boolean {
  return words.some((word, at) => word === command && /taintline/i.test(String(words[at - 1])));
}

function serverOf(name: string, { command, args = [], env = {} }: z.output<typeof entrySchema>): DesktopServer {
  const all = [command, ...args];
  const server = { name, env, program: [], options: [], words: [] };
  if (!command) return { ...server, state: 'remote' };
  const mark = all.findIndex((_, at) => MARK.every((word, offset) => all[at + offset] === word));
  if (mark < 0) {
    return callsTaintline(all, 'proxy') ? { ...server, state: 'proxied' } : { ...server, state: 'bare', words: all };
  }
  const end = all.includes('--', mark) ? all.indexOf('--', mark) : all.length;
  const [program, options, words] = [all.slice(0, mark), all.slice(mark + MARK.length, end), all.slice(end + 1)];
  return { ...server, state: 'shared', program, options, words };
}

export function readDesktop(): { path: string; text: string; servers: DesktopServer[] } {
  const path = desktopSettingsPath();
  const { text, settings } = readSettings(path, settingsSchema);
  const servers = Object.entries(settings.mcpServers ?? {}).map(([name, entry]) => serverOf(name, entry));
  return { path, text, servers };
}

function withCommand(text: string, name: string, [command, ...args]: readonly unknown[]): string {
  const edited = withValue(text, ['mcpServers', name, 'command'], command);
  return withValue(edited, ['mcpServers', name, 'args'], args.length > 0 ? args : undefined);
}

function withOption(options: readonly unknown[], flag: string, value: string): unknown[] {
  return options.includes(flag) ? options.with(options.indexOf(flag) + 1, value) : [...options, flag, value];
}

/** A server's variables are the user's, and are never touched. `program` is how the client should start Taintline, where this installation's own path will not do. */
export function planDesktopInstall(program?: string): SettingsChange {
  const { path, text, servers } = readDesktop();
  const { argv, env } = selfCommand();
  const start = program === undefined ? argv : [program];
  let after = text;
  for (const server of servers.filter(({ words }) => words.length > 0)) {
    const { name, state, words } = server;
    const own = state === 'shared' ? server.options : ['--name', `${DESKTOP}/${name}`];
    const options = env.TAINTLINE_HOME ? withOption(own, '--home', env.TAINTLINE_HOME) : own;
    if (JSON.stringify([server.program, server.options]) !== JSON.stringify([start, options]))
      after = withCommand(after, name, [...start, ...MARK, ...options, '--', ...words]);
  }
  const left = servers.filter(({ state }) => state === 'proxied' || state === 'remote').map(({ name }) => name);
  const notes = [
    ...(left.length > 0 ? [`Left as they are, being remote or behind a proxy of their own: ${left.join(', ')}`] : []),
    servers.length === 0
      ? 'It names no local server. Add yours in Claude Desktop, then run this again.'
      : 'Restart Claude Desktop, then check with: taintline doctor. Run this again whenever you add a server.',
  ];
  return { path, before: text, after, notes };
}

export function planDesktopUninstall(): SettingsChange {
  const { path, text, servers } = readDesktop();
  let after = text;
  for (const { name, words } of servers.filter(({ state, words }) => state === 'shared' && words.length > 0))
    after = withCommand(after, name, words);
  return { path, before: text, after, notes: after === text ? [] : ['Restart Claude Desktop.'] };
}

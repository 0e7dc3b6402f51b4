import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { bin } from './cli.ts';
import { scratch } from './files.ts';

const program = (path) => [process.execPath, fileURLToPath(new URL(path, import.meta.url))];

export const everything = program('../node_modules/@modelcontextprotocol/server-everything/dist/index.js');
export const filesystem = program('../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
export const office = program('./fixtures/mcp/office.mjs');
export const scripted = program('./fixtures/mcp/scripted.mjs');
export const self = (...args) => [process.execPath, bin, ...args];
export const proxied = (server, ...flags) => self('proxy', ...flags, '--', ...server);

export const ERAS = { '2025-11-25': {}, '2026-07-28': { versionNegotiation: { mode: { pin: '2026-07-28' } } } };

export const textOf = ({ content }) => content.map(({ text }) => text).join('\n');

/** The official client, connected to a command or through a transport. `handlers` answer the server's requests. */
export async function connect(to, { env = {}, handlers = {}, ...options } = {}) {
  const client = new Client({ name: 'test', version: '1' }, options);
  for (const [method, handler] of Object.entries(handlers)) client.setRequestHandler(method, handler);
  const settings = { env: { ...process.env, ...env }, cwd: scratch(), stderr: 'ignore' };
  onTestFinished(() => client.close());
  await client.connect(
    Array.isArray(to) ? new StdioClientTransport({ command: to[0], args: to.slice(1), ...settings }) : to,
  );
  return Object.assign(client, { call: (name, args = {}, how) => client.callTool({ name, arguments: args }, how) });
}

/** A client that works in lines, for what the official one would never send or would hide. */
export function connectRaw([command, ...args]) {
  const child = spawn(command, args, { cwd: scratch() });
  const exited = once(child, 'exit').then(([code]) => code);
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  child.stdin.on('error', () => {});
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const line = async () => (await lines.next()).value;
  const next = async () => JSON.parse(await line());
  const send = (sent) =>
    child.stdin.write(`${typeof sent === 'string' ? sent : JSON.stringify({ jsonrpc: '2.0', ...sent })}\n`);
  const ask = (sent) => (send(sent), next());
  return { child, exited, log: () => log, line, next, send, ask };
}

import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseHeaders } from '../../adapters/mcp/http-headers.ts';
import { connectServer } from '../../adapters/mcp/http-upstream.ts';
import { type ProxyOptions, runProxy } from '../../adapters/mcp/proxy.ts';
import { startServer } from '../../adapters/mcp/stdio-upstream.ts';
import { UsageError } from '../../system/errors.ts';
import { realPathIfPresent } from '../../system/files.ts';
import { unlogged } from '../../audit/unlogged.ts';
import { printableLine } from '../../text/terminal.ts';
import { collect, configOption, notify, policyFor, positiveInteger } from '../options.ts';
import { untilSignalled } from '../signals.ts';

const IDLE_MINUTES = 60;

interface Flags {
  url?: URL;
  header?: string[];
  name?: string;
  session?: string;
  idle?: number;
  workspace?: string;
  home?: string;
  probe?: boolean;
  config?: string;
}

export function register(program: Command): void {
  program
    .command('proxy')
    .description('guard an MCP server: give this command to your client in its place')
    .usage('[options] -- <command...>\n       taintline proxy [options] --url <url>')
    .argument('[command...]', 'the command that starts the server')
    .option('--url <url>', 'the address of a Streamable HTTP server', webAddress)
    .option('--header <header>', "send 'Name: value' to it, where ${NAME} is a variable (repeatable)", collect)
    .option('--name <name>', 'pin its tools under this name (default: its command or address)')
    .option('--session <name>', 'share one session with every proxy that is given this name')
    .option(
      '--idle <minutes>',
      `start afresh after this long unused (default: ${IDLE_MINUTES} if shared)`,
      positiveInteger,
    )
    .option('--workspace <folder>', 'edits and commands in this folder are ordinary work')
    .option('--home <folder>', "Taintline's folder, in place of TAINTLINE_HOME, which the server may set for itself")
    .addOption(new Option('--probe', 'for doctor: log nothing').hideHelp())
    .addOption(configOption())
    .passThroughOptions()
    .action(run);
}

function webAddress(value: string): URL {
  if (/^https?:\/\//i.test(value) && URL.canParse(value)) return new URL(value);
  throw new InvalidArgumentError('Give an address that starts with http:// or https://.');
}

function log(message: string): void {
  notify(printableLine(message));
}

/** `node server.js` is another server in each folder. */
function spelledOut(word: string): string {
  const path = /^[\w./\\-]{1,255}$/.test(word) ? realPathIfPresent(word) : undefined;
  return path && statSync(path).isFile() ? resolve(word) : word;
}

function serverOf(words: string[], { url, header = [], home }: Flags): Pick<ProxyOptions, 'name' | 'connect'> {
  const [command, ...args] = words;
  if (url && command === undefined) {
    const headers = parseHeaders(header);
    return { name: url.origin + url.pathname, connect: (schemaOf) => connectServer({ url, headers, schemaOf, log }) };
  }
  if (url || !command) throw new UsageError('Name one server: either its command after --, or its address with --url.');
  if (header.length > 0) throw new UsageError('--header is for a server that is reached with --url. Remove it.');
  const env = { TAINTLINE_HOME: home, ...process.env };
  return { name: words.map(spelledOut).join(' '), connect: () => startServer(command, args, env) };
}

async function run(command: string[], flags: Flags): Promise<void> {
  const { name, connect } = serverOf(command, flags);
  if (flags.home) process.env.TAINTLINE_HOME = flags.home;
  const { session, idle = session === undefined ? undefined : IDLE_MINUTES } = flags;
  const policy = await policyFor(flags);
  const settings = {
    ...{ input: process.stdin, output: process.stdout, connect, session, log },
    name: flags.name ?? name,
    idleMs: idle && idle * 60_000,
    workspace: flags.workspace && resolve(flags.workspace),
    policy: flags.probe ? unlogged(policy) : policy,
  };
  process.exitCode = await untilSignalled((signal) => runProxy({ ...settings, signal }));
}

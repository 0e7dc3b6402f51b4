import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { type Command, Option } from 'commander';
import { absolute } from '../../exec/access.ts';
import { enforcementLine } from '../../exec/describe.ts';
import { exec, type ExecOptions, type ExecResult } from '../../exec/execute.ts';
import { loadPolicy } from '../../policy/load.ts';
import { BACKENDS } from '../../policy/sections/sandbox.ts';
import { UsageError } from '../../system/errors.ts';
import { printable } from '../../text/terminal.ts';
import { addGrantOptions, type GrantFlags, grantFrom } from '../grant-options.ts';
import { configOption, notify } from '../options.ts';

interface Flags extends GrantFlags {
  command: string;
  skill?: string;
  lock?: string;
  backend?: (typeof BACKENDS)[number];
  image?: string;
  json?: boolean;
  verbose?: boolean;
  config?: string;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function register(program: Command): void {
  const command = program
    .command('exec')
    .description('run a command line in a sandbox that holds only what you granted')
    .requiredOption('-c, --command <line>', 'the shell command line')
    .option('--skill <folder>', "show it this skill's folder, and use the skill's grant from the lock")
    .option('--lock <file>', "use this lock (default: the project's, then your own)");
  addGrantOptions(command)
    .addOption(new Option('--backend <name>', 'what confines it (default: the first that works)').choices(BACKENDS))
    .option('--image <image>', 'the image for Podman or Docker')
    .option('--json', 'print the result as JSON')
    .option('-v, --verbose', 'say why it was allowed, and which limits were in force')
    .addOption(configOption())
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  const { policy, files, notices } = await loadPolicy({ config: flags.config });
  notices.forEach(notify);
  const missing = flags.read?.find((path) => !existsSync(absolute(path, '.')));
  if (missing) throw new UsageError(`There is nothing at ${missing}. Check the path given with --read.`);
  const { backend = policy.sandbox.backend, image = policy.sandbox.image } = flags;

  const result = await execUntilSignalled(flags.command, {
    skill: flags.skill,
    lock: flags.lock,
    grant: grantFrom(flags),
    policy: { ...policy, sandbox: { ...policy.sandbox, backend, image } },
    protect: files.map(({ path }) => path),
    // Keys typed at a terminal are the user's, and not the command's to read.
    input: process.stdin.isTTY ? undefined : process.stdin,
  });
  process.stdin.destroy();
  process.exitCode = result.exitCode;
  if (flags.json) console.log(JSON.stringify(result, undefined, 2));
  else print(result, flags);
}

async function execUntilSignalled(command: string, options: ExecOptions): Promise<ExecResult> {
  const stop = new AbortController();
  const interrupt = (name: NodeJS.Signals): void => {
    stop.abort(128 + constants.signals[name]);
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    const result = await exec(command, { ...options, signal: stop.signal });
    return stop.signal.aborted ? { ...result, exitCode: stop.signal.reason as number } : result;
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}

function print(result: ExecResult, { verbose }: Flags): void {
  for (const name of ['stdout', 'stderr'] as const) {
    process[name].write(process[name].isTTY ? printable(result[name].replaceAll('\r\n', '\n')) : result[name]);
  }
  result.notices.forEach(notify);
  const { backend, enforcement, decision } = result;
  if (!backend || !enforcement) return;
  if (verbose) for (const { message } of decision.reasons) notify(message);
  if (verbose || Object.values(enforcement).includes('none'))
    notify(`Ran in ${backend}: ${enforcementLine(enforcement)}.`);
}

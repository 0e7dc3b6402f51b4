import { existsSync, fstatSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { absolute } from '../../exec/access.ts';
import { type Authority, authorityFor } from '../../exec/authority.ts';
import type { Confinement } from '../../exec/confine.ts';
import { enforcementLine } from '../../exec/describe.ts';
import { type ExecResult, execUnder } from '../../exec/execute.ts';
import { loadPolicy } from '../../policy/load.ts';
import { BACKENDS, DEFAULT_OUTPUT } from '../../policy/sections/sandbox.ts';
import { UsageError } from '../../system/errors.ts';
import { printable } from '../../text/terminal.ts';
import { addGrantOptions, type GrantFlags, grantFrom } from '../grant-options.ts';
import { configOption, notify } from '../options.ts';
import { untilSignalled } from '../signals.ts';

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

  // This may scan for a long time. Until it is done there is nothing to clean up, so a signal just ends the process.
  const authority = await authorityFor({
    skill: flags.skill,
    lock: flags.lock,
    grant: grantFrom(flags),
    policy: { ...policy, sandbox: { ...policy.sandbox, backend, image } },
    protect: files.map(({ path }) => path),
  });
  // Keys typed at a terminal are the user's, and not the command's to read.
  const streams = { input: process.stdin.isTTY ? undefined : process.stdin, passTo: streamsToPass(authority, flags) };
  const result = await untilSignalled(async (signal) => {
    const ended = await execUnder(authority, flags.command, { ...streams, signal });
    return signal.aborted ? { ...ended, exitCode: signal.reason as number } : ended;
  });
  process.stdin.destroy();
  process.exitCode = result.exitCode;
  if (flags.json) console.log(JSON.stringify(result, undefined, 2));
  else print(result, authority, flags);
}

/** The default cut is meant for a reader. A file, or a pipe to another program, gets all of the output. */
function streamsToPass({ limits }: Authority, { json, maxOutput }: Flags): Confinement['passTo'] {
  if (json || maxOutput !== undefined || limits.output !== DEFAULT_OUTPUT) return undefined;
  const unlessRead = (stream: NodeJS.WriteStream & { fd: number }): NodeJS.WriteStream | undefined => {
    const stats = fstatSync(stream.fd);
    return stats.isFile() || stats.isFIFO() ? stream : undefined;
  };
  return { stdout: unlessRead(process.stdout), stderr: unlessRead(process.stderr) };
}

function print(result: ExecResult, { limits, widen }: Authority, { verbose }: Flags): void {
  for (const name of ['stdout', 'stderr'] as const) {
    process[name].write(process[name].isTTY ? printable(result[name].replaceAll('\r\n', '\n')) : result[name]);
  }
  result.notices.forEach(notify);
  if (result.truncated)
    notify(
      `The output was cut at ${limits.output} characters. To keep more: ${widen('max-output', String(result.outputBytes))}`,
    );
  const { backend, enforcement, decision } = result;
  if (!backend || !enforcement) return;
  if (verbose) for (const { message } of decision.reasons) notify(message);
  if (verbose || Object.values(enforcement).includes('none'))
    notify(`Ran in ${backend}: ${enforcementLine(enforcement)}.`);
}

import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { serveSandbox } from '../../adapters/mcp/sandbox-server.ts';
import { loadPolicy } from '../../policy/load.ts';
import { namedLock } from '../../policy/lock.ts';
import { collect, configOption, notify } from '../options.ts';
import { untilSignalled } from '../signals.ts';

interface Flags {
  workspace?: string;
  skill?: string[];
  lock?: string;
  config?: string;
}

export function register(program: Command): void {
  program
    .command('mcp')
    .description('offer the sandbox to an MCP client, as a tool that accepts no grants')
    .option('--workspace <folder>', 'where relative paths count from (default: the working folder)', folder)
    .option(
      '--skill <folder>',
      'offer only this skill (repeatable; default: all that are approved)',
      (path, all?: string[]) => collect(folder(path), all),
    )
    .option('--lock <file>', "use this lock (default: the project's, then your own)")
    .addOption(configOption())
    .action(run);
}

function folder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return resolve(path);
  throw new InvalidArgumentError('Give a folder that exists.');
}

async function run({ workspace: cwd = process.cwd(), skill: skills = [], lock, config }: Flags): Promise<void> {
  const { policy, files, notices } = await loadPolicy({ config: config && resolve(config), cwd });
  notices.forEach(notify);
  const settings = { cwd, skills, policy, lock: lock && namedLock(lock).path, protect: files.map(({ path }) => path) };
  await untilSignalled((signal) => serveSandbox({ input: process.stdin, output: process.stdout, signal }, settings));
}

import { type Command, InvalidArgumentError } from 'commander';
import { type Grant, grantSchema, mergeGrants } from '../policy/permissions.ts';
import { parseWith } from '../system/schema.ts';
import { collect, positiveInteger } from './options.ts';

export interface GrantFlags {
  read?: string[];
  write?: string[];
  create?: string[];
  allowCommand?: string[];
  allowHost?: string[];
  allowEnv?: string[];
  timeout?: number;
  memory?: string;
  cpus?: number;
  processes?: number;
  maxOutput?: number;
}

function positiveNumber(value: string): number {
  if (!(Number(value) > 0)) throw new InvalidArgumentError('Give a number above 0.');
  return Number(value);
}

/** The options that `exec` and `approve` share, so that a hint about one holds for the other. */
export function addGrantOptions(command: Command): Command {
  return command
    .option('--read <path>', 'let it read a file or folder (this and the next five can be repeated)', collect)
    .option('--write <path>', 'let it read and change a file or folder', collect)
    .option('--create <folder>', 'let it add to a folder without changing what is there', collect)
    .option('--allow-command <name>', 'let it start a program', collect)
    .option('--allow-host <host>', 'let it reach a host, such as example.com, *.example.com or 10.0.0.5:8080', collect)
    .option('--allow-env <name>', 'pass it an environment variable', collect)
    .option('--timeout <seconds>', 'stop it after this long (default: 30)', positiveNumber)
    .option('--memory <size>', 'limit its memory (default: 512m)')
    .option('--cpus <count>', 'limit its processors (default: 1)', positiveNumber)
    .option('--processes <count>', 'limit its processes and threads (default: 128)', positiveInteger)
    .option('--max-output <characters>', 'cut each output stream at this length (default: 10000)', positiveInteger);
}

export function grantFrom(flags: GrantFlags): Grant {
  const { read, write, create, timeout, memory, cpus, processes } = flags;
  const limits = { timeout, memory, cpus, processes, output: flags.maxOutput };
  const grant = {
    read,
    write,
    create,
    commands: flags.allowCommand,
    hosts: flags.allowHost,
    env: flags.allowEnv,
    limits,
  };
  return parseWith(grantSchema, mergeGrants(grant), 'The options');
}

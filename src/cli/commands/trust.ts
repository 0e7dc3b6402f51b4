import { basename, resolve } from 'node:path';
import type { Command } from 'commander';
import { readSettings } from '../../policy/combine.ts';
import { findProjectFile, PROJECT_LOCK, PROJECT_POLICY } from '../../policy/load.ts';
import { readLock } from '../../policy/lock.ts';
import { revokeTrust, trust } from '../../policy/trust.ts';
import { UsageError } from '../../system/errors.ts';
import { readIfPresent } from '../../system/files.ts';
import { decodeText } from '../../text/decode.ts';
import { printableLine } from '../../text/terminal.ts';

export function register(program: Command): void {
  program
    .command('trust')
    .description(`let a project's ${PROJECT_POLICY} and ${PROJECT_LOCK} grant and suppress, until they change`)
    .argument('[files...]', 'the files to trust (default: those of this project)')
    .option('--revoke', 'withdraw the trust')
    .action(async (named: string[], { revoke }: { revoke?: boolean }) => {
      for (const path of named.length > 0 ? named.map((file) => resolve(file)) : projectFiles()) {
        if (revoke) revokeTrust(path);
        else await trust(path, await textOf(path));
        console.log(`${revoke ? 'No longer trusted' : 'Trusted'}: ${printableLine(path)}`);
      }
    });
}

function projectFiles(): string[] {
  const found = [PROJECT_POLICY, PROJECT_LOCK].flatMap((name) => findProjectFile(name, '.') ?? []);
  if (found.length === 0) throw new UsageError(`There is no ${PROJECT_POLICY} or ${PROJECT_LOCK} here to trust.`);
  return found;
}

/** A policy or lock with a mistake in it is refused now, and not at the next tool call. */
async function textOf(path: string): Promise<string> {
  const bytes = readIfPresent(path);
  if (!bytes) throw new UsageError(`There is nothing at ${path}. Name a ${PROJECT_POLICY} or a ${PROJECT_LOCK}.`);
  if (basename(path) === PROJECT_POLICY) await readSettings(path);
  if (basename(path) === PROJECT_LOCK) readLock(path, true);
  return decodeText(bytes);
}

import { InvalidArgumentError, Option } from 'commander';
import { loadPolicy } from '../policy/load.ts';
import type { Policy } from '../policy/schema.ts';
import { printable } from '../text/terminal.ts';

export function configOption(): Option {
  return new Option('--config <file>', 'use this policy file in place of your own');
}

/** Loads the policy for a command that has `configOption`, and tells the user what was left out of it. */
export async function policyFor({ config }: { config?: string }): Promise<Policy> {
  const { policy, notices } = await loadPolicy({ config });
  notices.forEach(notify);
  return policy;
}

export function notify(message: string): void {
  process.stderr.write(`taintline: ${printable(message)}\n`);
}

/** Parses an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(value);
}

import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** A path in the folder that holds the user's policy, log and state. */
export function homePath(...parts: string[]): string {
  const chosen = process.env.TAINTLINE_HOME;
  return join(chosen ? resolve(chosen) : envPaths('taintline', { suffix: '' }).config, ...parts);
}

/** One JSON file for all rule packs, since every hook reads it. */
export const packStorePath = (): string => homePath('packs.json');

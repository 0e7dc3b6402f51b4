import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The platform's usual folder for a program's settings. */
function usualHome(): string {
  const { APPDATA = '', XDG_CONFIG_HOME = '' } = process.env;
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Preferences', 'taintline');
  if (process.platform === 'win32')
    return join(APPDATA || join(homedir(), 'AppData', 'Roaming'), 'taintline', 'Config');
  return join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'taintline');
}

/** A path in the folder that holds the user's policy, log and state. */
export function homePath(...parts: string[]): string {
  const chosen = process.env.TAINTLINE_HOME;
  return join(chosen ? resolve(chosen) : usualHome(), ...parts);
}

/** One JSON file for all rule packs, since every hook reads it. */
export const packStorePath = (): string => homePath('packs.json');

import { homePath } from './home.ts';
import { packagePath } from './package.ts';

/** How another program starts this very installation, whatever its PATH. */
export function selfCommand(...args: string[]): { argv: string[]; env: Record<string, string> } {
  return {
    argv: [process.execPath, packagePath('#dist/taintline.cjs'), ...args],
    env: process.env.TAINTLINE_HOME ? { TAINTLINE_HOME: homePath() } : {},
  };
}

export function shellWord(word: string): string {
  return /^[\w%+,./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** `selfCommand` as a line for a POSIX shell. */
export function selfCommandLine(...args: string[]): string {
  const { argv, env } = selfCommand(...args);
  const settings = Object.entries(env).map(([name, value]) => `${name}=${shellWord(value)}`);
  return [...(settings.length > 0 ? ['env', ...settings] : []), ...argv.map(shellWord)].join(' ');
}

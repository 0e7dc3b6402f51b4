import { existsSync, lstatSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { atExit } from '../../system/at-exit.ts';

/**
 * Lends an agent's sign-in files to a private home while `work` lasts. They are linked, because a refresh token is good
 * once and a copy would sign the user out. For the same reason, a file that replaced its link goes back.
 */
export async function withSignIn<T>(names: string[], from: string, to: string, work: () => Promise<T>): Promise<T> {
  const present = names.filter((name) => existsSync(join(from, name)));
  for (const name of present) symlinkSync(join(from, name), join(to, name));
  const giveBack = (): void => {
    for (const name of present.filter((one) => lstatSync(join(to, one), { throwIfNoEntry: false })?.isFile())) {
      writeFileSync(join(from, name), readFileSync(join(to, name)), { mode: 0o600 });
    }
  };
  const withdraw = atExit(giveBack);
  try {
    return await work();
  } finally {
    withdraw();
    giveBack();
  }
}

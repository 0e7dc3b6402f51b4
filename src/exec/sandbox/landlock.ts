import { readFileSync } from 'node:fs';
import { packagePath } from '../../system/package.ts';
import { ask, findProgram, SYSTEM_PATH } from './process.ts';

/** The call that asks for Landlock's version, and the first version that can tell whose a Unix socket is (Linux 7.1). */
const ASK_VERSION = 'print syscall 444, 0, 0, 1';
const RESTRICTS_SOCKETS = 9;

/** The words to put before a command so that it reaches no Unix socket but its own, where the kernel can do that. */
export async function socketRestrictor(): Promise<string[] | undefined> {
  const perl = findProgram('perl', SYSTEM_PATH);
  if (!perl || !(Number((await ask(perl, ['-e', ASK_VERSION])).text) >= RESTRICTS_SOCKETS)) return undefined;
  return [perl, '-e', readFileSync(packagePath('#assets/sandbox/own-sockets.pl'), 'utf8'), '--'];
}

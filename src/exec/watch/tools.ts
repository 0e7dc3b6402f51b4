import { chooseBackend } from '../sandbox/backend.ts';
import { type Backend, SandboxError } from '../sandbox/job.ts';
import { findProgram, TRUSTED_PATH } from '../sandbox/process.ts';
import type { Policy } from '../../policy/schema.ts';

/** Each program that a watched run needs, with its Debian package. */
const PACKAGES = {
  bwrap: 'bubblewrap',
  strace: 'strace',
  ip: 'iproute2',
  nsenter: 'util-linux',
  setpriv: 'util-linux',
};

export type Tools = Record<keyof typeof PACKAGES, string> & { backend: Backend };

/** Finds what watches a run. Throws a `SandboxError` that says what to install. */
export async function findTools({ backend, image }: Policy['sandbox']): Promise<Tools> {
  if (process.platform !== 'linux')
    throw new SandboxError('Watching a run needs Linux. On Windows use WSL, and on macOS a Linux virtual machine.');
  if (backend !== 'auto' && backend !== 'bubblewrap')
    throw new SandboxError(`Watching a run needs bubblewrap, and your policy sets sandbox.backend to ${backend}.`);
  const found = Object.entries(PACKAGES).map(([name, from]) => ({ name, from, path: findProgram(name, TRUSTED_PATH) }));
  const missing = found.filter(({ path }) => path === undefined);
  if (missing.length > 0) {
    const packages = [...new Set(missing.map(({ from }) => from))].join(' ');
    const names = missing.map(({ name }) => name).join(', ');
    throw new SandboxError(`Watching a run needs ${names}. Run: sudo apt install ${packages}`);
  }
  const paths = Object.fromEntries(found.map(({ name, path }) => [name, path])) as Omit<Tools, 'backend'>;
  return { ...paths, backend: await chooseBackend({ backend: 'bubblewrap', image }) };
}

/** Whether `--run` has what it needs, or else what to install. */
export async function watchStatus(sandbox: Policy['sandbox']): Promise<{ available: boolean; summary: string }> {
  try {
    return { available: true, summary: `\`scan --run\` watches skills with ${(await findTools(sandbox)).strace}.` };
  } catch (error) {
    if (!(error instanceof SandboxError)) throw error;
    return { available: false, summary: error.message };
  }
}

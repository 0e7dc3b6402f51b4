import type { Policy } from '../../policy/schema.ts';
import { type Backend, SandboxError } from './job.ts';

type Settings = Pick<Policy['sandbox'], 'backend' | 'image'>;

const NATIVE: Partial<Record<NodeJS.Platform, Backend['name']>> = { linux: 'bubblewrap', darwin: 'seatbelt' };

const opened = new Map<string, Backend>();

async function open(name: Backend['name'], image: string): Promise<Backend> {
  if (name === 'bubblewrap') return (await import('./bubblewrap.ts')).openBubblewrap();
  if (name === 'seatbelt') return (await import('./seatbelt.ts')).openSeatbelt();
  return (await import('./container.ts')).openContainer(name, image);
}

/** The back end that the policy names, or the first that works. Throws a `SandboxError` that says what to install. */
export async function chooseBackend({ backend, image }: Settings): Promise<Backend> {
  const key = `${backend} ${image}`;
  const known = opened.get(key);
  if (known) return known;

  const native = NATIVE[process.platform];
  if (!native) throw new SandboxError(`There is no sandbox for ${process.platform}. On Windows, run: wsl --install`);
  const problems: string[] = [];
  for (const name of backend === 'auto' ? ([native, 'podman', 'docker'] as const) : [backend]) {
    try {
      const working = await open(name, image);
      opened.set(key, working);
      return working;
    } catch (error) {
      if (!(error instanceof SandboxError)) throw error;
      problems.push(error.message);
    }
  }
  throw new SandboxError(`Nothing was run, because there is no sandbox.\n  ${problems.join('\n  ')}`);
}

import { lstatSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isWithin } from '../../effects/paths.ts';
import type { Job, Mount } from './job.ts';

/** The mount that decides what may be done with a path: the deepest that holds it. */
export function mountAt(path: string, mounts: ReadonlyMap<string, Mount>): Mount | undefined {
  for (let at = path; ; at = dirname(at)) {
    const mount = mounts.get(at);
    if (mount || at === dirname(at)) return mount;
  }
}

/** Of two mounts at one path, the later is kept. */
export function byPath(mounts: readonly Mount[]): Map<string, Mount> {
  return new Map(mounts.map((mount) => [mount.path, mount]));
}

export function outermostFirst(mounts: Iterable<Mount>): Mount[] {
  return [...mounts].sort((a, b) => a.path.length - b.path.length);
}

/** Makes an empty file or folder on which `source` can be mounted. */
export function makeMountPoint(path: string, source: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })) return;
  const isFile = statSync(source, { throwIfNoEntry: false })?.isDirectory() === false;
  mkdirSync(isFile ? dirname(path) : path, { recursive: true });
  if (isFile) writeFileSync(path, '');
}

/**
 * The folders under /tmp that only lead to a grant or to the working folder. They are made read-only, because as part
 * of the scratch folder they would accept a write that was meant for the host, and lose it.
 */
export function shellsFor({ mounts, cwd }: Job): string[] {
  const leading = [cwd, ...mounts.map(({ path }) => path)].flatMap((path) => /^\/tmp\/[^/]+/.exec(path)?.[0] ?? []);
  return [...new Set(leading)].filter((shell) => !mounts.some(({ path }) => path !== '/' && isWithin(shell, path)));
}

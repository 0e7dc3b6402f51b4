import fs, { mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from './errors.ts';

export function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

export function realPathIfPresent(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES')) return undefined;
    throw error;
  }
}

/** Whether a path is a folder or lies under it, by their names alone. */
export function liesIn(path: string, folder: string): boolean {
  const fromFolder = relative(folder, path);
  return fromFolder.split(sep)[0] !== '..' && !isAbsolute(fromFolder);
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Replaces a file in one step. It keeps its mode, and a link to it stays a link. */
export async function writeAtomic(path: string, data: string): Promise<void> {
  const { default: write } = await import('write-file-atomic');
  mkdirSync(dirname(path), { recursive: true });
  await write(path, data);
}

/** Replaces a file in one step, readable by its owner only. */
export async function writePrivate(path: string, data: string | Buffer): Promise<void> {
  const { default: write } = await import('write-file-atomic');
  makePrivateFolder(dirname(path));
  write.sync(path, data, { mode: 0o600, fsync: false });
}

/** Runs `work` while no other process does so for the same path. A killed holder's lock lapses after five seconds. */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const { default: lockfile } = await import('proper-lockfile');
  makePrivateFolder(dirname(path));
  const release = await acquire(() => lockfile.lockSync(path, { realpath: false, stale: 5000, fs: quickFs }));
  try {
    return await work();
  } finally {
    release();
  }
}

// Each step is done in place, since a trip through the thread pool costs far more than the call that it carries.
// The lock is an empty file, which takes no block of the disk as a folder would.
const quickFs = {
  ...fs,
  mkdirSync(path: string): void {
    fs.writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  },
  rmdirSync: fs.unlinkSync,
};

async function acquire(lock: () => () => void): Promise<() => void> {
  for (let attempt = 0; ; attempt += 1) {
    try {
      return lock();
    } catch (error) {
      if (!hasCode(error, 'ELOCKED') || attempt >= 1000) throw error;
    }
    await sleep(Math.min(40, 2 * 1.3 ** attempt) * (0.5 + Math.random() / 2));
  }
}

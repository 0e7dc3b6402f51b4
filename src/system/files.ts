import { mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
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
  await write(path, data, { mode: 0o600, fsync: false });
}

/** Runs `work` while no other process does so for the same path. A killed holder's lock lapses after five seconds. */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const { default: lockfile } = await import('proper-lockfile');
  makePrivateFolder(dirname(path));
  const release = await lockfile.lock(path, {
    realpath: false,
    stale: 5000,
    retries: { retries: 600, factor: 1.3, minTimeout: 2, maxTimeout: 40, randomize: true },
  });
  try {
    return await work();
  } finally {
    await release();
  }
}

import {
  chownSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, UsageError } from './errors.ts';
import { isRunning, ownerName } from './owner.ts';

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
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'ENAMETOOLONG')) return undefined;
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

let keepsNothing = false;

/** For a command that promises to change nothing: from now on `writePrivate` drops what it is given, such as caches. */
export function keepNothing(): void {
  keepsNothing = true;
}

/** Replaces a file in one step, readable by its owner only. */
// eslint-disable-next-line @typescript-eslint/require-await -- A failure reaches callers as a rejection.
export async function writePrivate(path: string, data: string | Buffer): Promise<void> {
  if (keepsNothing) return;
  makePrivateFolder(dirname(path));
  // Most hook events come here, and loading `write-file-atomic` with its signal handlers would be a tenth of their time.
  const target = realPathIfPresent(path) ?? path;
  const draft = `${target}.${ownerName()}`;
  try {
    writeFileSync(draft, data, { flag: 'wx', mode: 0o600 });
    // Under sudo, the file stays its owner's.
    const before = process.getuid?.() === 0 ? statSync(target, { throwIfNoEntry: false }) : undefined;
    if (before && before.uid !== 0) chownSync(draft, before.uid, before.gid);
    renameSync(draft, target);
  } catch (error) {
    removeIfPresent(draft);
    throw error;
  }
}

export function removeIfPresent(file: string): void {
  try {
    unlinkSync(file);
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR')) throw error;
  }
}

/** How long a lock lasts whose holder cannot be looked up, as from another container. */
const UNKNOWN_HOLDER_MS = 5000;
/** Longer than any holder needs. After it, the holder's process id is taken to have been given to another program. */
const RUNNING_HOLDER_MS = 120_000;
const MAX_ATTEMPTS = 1000;

/**
 * Runs `work` while no other process does so for the same path. A busy holder keeps its lock, and a killed one loses
 * it at once. Work that may be slow calls `assertHeld` before it writes, which throws if the lock has lapsed.
 */
export async function withLock<T>(path: string, work: (assertHeld: () => void) => T | Promise<T>): Promise<T> {
  const [lock, owner] = [`${path}.lock`, ownerName()];
  makePrivateFolder(dirname(path));
  for (let attempt = 0; !take(lock, owner); attempt += 1) {
    if (attempt >= MAX_ATTEMPTS) throw new UsageError(`Another process holds ${lock}. Try again when it has ended.`);
    if (hasLapsed(lock)) breakLock(lock, owner);
    await sleep(Math.min(40, 2 * 1.3 ** attempt) * (0.5 + Math.random() / 2));
  }
  const isHeld = (): boolean => readIfPresent(lock)?.toString() === owner;
  try {
    return await work(() => {
      if (!isHeld()) throw new UsageError(`${lock} was held for too long, and another process has taken it.`);
    });
  } finally {
    if (isHeld()) removeIfPresent(lock);
  }
}

// Each step is done in place, since a trip through the thread pool costs far more than the call that it carries.
function take(lock: string, owner: string): boolean {
  try {
    writeFileSync(lock, owner, { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  }
}

function hasLapsed(lock: string): boolean {
  const stats = statSync(lock, { throwIfNoEntry: false });
  if (!stats) return false;
  const owner = stats.isFile() ? readIfPresent(lock)?.toString() : '';
  const isAlive = isRunning(owner ?? '');
  // A holder that has ended may have let go first, and the lock be another's by now.
  if (isAlive === false) return readIfPresent(lock)?.toString() === owner;
  // A date in the future, as after the clock was set back, must not make a lock last.
  return Math.abs(Date.now() - stats.mtimeMs) > (isAlive ? RUNNING_HOLDER_MS : UNKNOWN_HOLDER_MS);
}

/** One at a time, or the second of two waiters would remove the lock that the first has taken meanwhile. */
function breakLock(lock: string, owner: string): void {
  const turn = `${lock}.break`;
  if (!take(turn, owner)) {
    if (hasLapsed(turn)) rmSync(turn, { force: true });
    return;
  }
  try {
    if (hasLapsed(lock)) rmSync(lock, { force: true, recursive: true });
  } finally {
    rmSync(turn, { force: true });
  }
}

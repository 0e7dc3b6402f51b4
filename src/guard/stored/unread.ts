// A hook that fails on a result cannot keep it from the model, and may fail before it can open the session. So it
// leaves a mark first, and takes it away when it is done. A mark whose process has ended is a missed result.
import { existsSync, lstatSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sha256 } from '../../system/digest.ts';
import { isSystemError } from '../../system/errors.ts';
import { makePrivateFolder, removeIfPresent } from '../../system/files.ts';
import { homePath } from '../../system/home.ts';
import { isRunning, ownerName } from '../../system/owner.ts';

/** No host waits this long for a hook. */
const LONGEST_MS = 120_000;

const usualFolder = (): string => homePath('unread');
/** For when Taintline's own folder is read-only or full. */
const spareFolder = (): string => join(tmpdir(), `taintline-unread-${process.getuid?.() ?? 'user'}`);
const prefixOf = (session: string): string => `${sha256(`${homePath()}\n${session}`).slice(0, 32)}.`;
const ageOf = (path: string): number =>
  Math.abs(Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()));

function markIn(folder: string, session: string): string {
  const path = join(folder, prefixOf(session) + ownerName());
  makePrivateFolder(folder);
  writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  return path;
}

/** Returns the function to call once the session has the result. */
export function markUnread(session: string): () => void {
  let path: string;
  try {
    path = markIn(usualFolder(), session);
  } catch (error) {
    if (!isSystemError(error)) throw error;
    path = markIn(spareFolder(), session);
  }
  return () => {
    removeIfPresent(path);
  };
}

function allMarks(): { name: string; path: string }[] {
  // Anyone can make a folder of that name among the temporary files.
  const spare = existsSync(spareFolder()) ? lstatSync(spareFolder()) : undefined;
  const isOurs = spare?.isDirectory() && spare.uid === (process.getuid?.() ?? spare.uid);
  const folders = [
    ...(statSync(usualFolder(), { throwIfNoEntry: false })?.isDirectory() ? [usualFolder()] : []),
    ...(isOurs ? [spareFolder()] : []),
  ];
  return folders.flatMap((folder) => readdirSync(folder).map((name) => ({ name, path: join(folder, name) })));
}

/** The marks that failed hooks left. While a hook still runs, its result has not reached the model. */
export function unreadResults(session: string): string[] {
  const marks = allMarks();
  const prefix = marks.length > 0 ? prefixOf(session) : '';
  return marks
    .filter(({ name }) => name.startsWith(prefix))
    .filter(({ name, path }) => isRunning(name.slice(prefix.length)) !== true || ageOf(path) > LONGEST_MS)
    .map(({ path }) => path)
    .filter(existsSync);
}

export function forgetUnread(olderThanMs: number): void {
  for (const { path } of allMarks()) if (ageOf(path) > olderThanMs) rmSync(path, { force: true });
}

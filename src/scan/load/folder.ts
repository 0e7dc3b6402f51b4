import {
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isSystemError, messageOf } from '../../system/errors.ts';
import { realPathIfPresent } from '../../system/files.ts';
import { LIMITS } from '../limits.ts';
import { type Budget, type Entry, NO_BYTES, reserve, TOO_MANY_FILES, unreadEntry } from './entry.ts';
import { isSkillFile } from './layout.ts';

/** A clone's history can be far larger than the skill. It is compressed, so only its header is worth reading. */
const GIT_PACK = /(?:^|\/)\.git\/objects\/pack\/pack-[\da-f]+\.pack$/;

interface Listed {
  path: string;
  stats: Stats;
  link?: Entry['link'];
}

/**
 * Reads everything under a folder, except the paths in `without`. The main file goes first and the largest last,
 * so that padding cannot use up the budget ahead of a payload.
 */
export function readFolder(folder: string, without: readonly string[], budget: Budget): Entry[] {
  const root = realpathSync(folder);
  const skipped = new Set(without);
  const listed: Listed[] = [];
  const entries: Entry[] = [];
  const folders = [''];
  for (const parent of folders) {
    const names = attempt(parent || '.', entries, () => readdirSync(join(root, parent))) ?? [];
    for (const path of names.map((name) => (parent ? `${parent}/${name}` : name))) {
      if (skipped.has(path)) continue;
      if (--budget.files < 0) break;
      attempt(path, entries, () => {
        const stats = lstatSync(join(root, path));
        if (stats.isSymbolicLink()) listed.push(followLink(root, path, stats));
        else if (!stats.isDirectory()) listed.push({ path, stats });
        else if (path.split('/').length < LIMITS.folderDepth) folders.push(path);
        else entries.push(unreadEntry(path, { cause: 'limit', reason: `it is ${LIMITS.folderDepth} folders deep` }));
      });
    }
    if (budget.files < 0) {
      entries.push(unreadEntry(parent || '.', TOO_MANY_FILES));
      break;
    }
  }
  const rank = ({ path, stats }: Listed): number => (isSkillFile(path) ? -1 : stats.size);
  for (const file of listed.sort((a, b) => rank(a) - rank(b))) {
    attempt(file.path, entries, () => entries.push(read(root, file, budget)));
  }
  return entries;
}

/** Reads one file that was named by the user or found outside any skill, and so may be a link. */
export function readLoneFile(folder: string, path: string, budget: Budget): Entry {
  return read(folder, { path, stats: statSync(join(folder, path)) }, budget);
}

function read(root: string, { path, stats, link }: Listed, budget: Budget): Entry {
  // A pipe or a device has no content of its own, and reading it may never end.
  if (!stats.isFile()) return { path, bytes: NO_BYTES, executable: false, link };
  const pack = GIT_PACK.test(path) ? headOf(join(root, path)) : undefined;
  if (pack?.toString('latin1').startsWith('PACK\0\0\0')) return { path, bytes: pack, executable: false };
  const unread = reserve(budget, stats.size);
  if (unread) return unreadEntry(path, unread);
  return { path, bytes: readFileSync(join(root, path)), executable: (stats.mode & 0o111) !== 0, link };
}

function headOf(path: string): Buffer {
  const [head, descriptor] = [Buffer.alloc(12), openSync(path, 'r')];
  try {
    readSync(descriptor, head);
    return head;
  } finally {
    closeSync(descriptor);
  }
}

/** A link to a file of the same skill is read under its own name too, since a name can decide how a file is run. */
function followLink(root: string, path: string, stats: Stats): Listed {
  const absolute = join(root, path);
  const target = readlinkSync(absolute);
  const real = realPathIfPresent(absolute);
  const fromRoot = relative(root, real ?? resolve(dirname(absolute), target));
  const leaves = fromRoot.split(sep)[0] === '..' || isAbsolute(fromRoot);
  return { path, stats: real && !leaves ? statSync(real) : stats, link: { target, leaves } };
}

/** Turns a failure of the file system into an unread entry. */
function attempt<T>(path: string, entries: Entry[], work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!isSystemError(error)) throw error;
    entries.push(unreadEntry(path, { cause: 'access', reason: messageOf(error) }));
    return undefined;
  }
}

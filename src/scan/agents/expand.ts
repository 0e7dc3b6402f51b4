import { type Dirent, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { hasCode, ifAllowed } from '../../system/errors.ts';
import { realPathIfPresent } from '../../system/files.ts';
import { sourceOf } from './places.ts';

/** A folder that is missing or closed to this user is closed to their agent too. */
export function childrenOf(folder: string): Dirent[] {
  const children = ifAllowed(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return children.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** What is at a path once links are followed. */
export function whatIs(path: string): 'file' | 'folder' | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isDirectory() ? 'folder' : stats?.isFile() ? 'file' : undefined;
  } catch (error) {
    if (hasCode(error, 'ENOTDIR', 'ELOOP', 'EACCES', 'EPERM', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'))
      return undefined;
    throw error;
  }
}

function foldersFrom(top: string): string[] {
  const [folders, seen] = [[top], new Set([realPathIfPresent(top)])];
  for (const folder of folders) {
    for (const child of childrenOf(folder)) {
      const path = join(folder, child.name);
      const real = !child.isFile() && whatIs(path) === 'folder' && realPathIfPresent(path);
      if (!real || seen.has(real)) continue;
      seen.add(real);
      folders.push(path);
    }
  }
  return folders;
}

/** The paths under `base` that a pattern with no braces matches. */
export function expand(base: string, pattern: string, wanted: 'file' | 'folder'): string[] {
  let paths = [base];
  for (const part of pattern.split('/')) {
    const name = part.includes('*') ? new RegExp(`^${sourceOf(part)}$`) : undefined;
    paths = paths.flatMap((path) => {
      if (part === '**') return foldersFrom(path);
      if (!name) return join(path, part);
      return childrenOf(path).flatMap((child) => (name.test(child.name) ? join(path, child.name) : []));
    });
  }
  return paths.filter((path) => whatIs(path) === wanted);
}

export function fromUser(path: string, base = '.'): string {
  return resolve(
    base,
    path.replace(/^~(?=[/\\]|$)/, () => homedir()),
  );
}

/** As `expand`, for a pattern that starts with `~`, a variable or a slash. */
export function expandWhole(pattern: string, wanted: 'file' | 'folder'): string[] {
  const [first = '', ...rest] = pattern.split('/');
  const base = first.startsWith('$') ? process.env[first.slice(1)] : first || '/';
  return base ? expand(fromUser(base), rest.join('/'), wanted) : [];
}

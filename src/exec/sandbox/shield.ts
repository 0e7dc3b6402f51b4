import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readlinkSync,
  renameSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hasCode, UsageError } from '../../system/errors.ts';
import { realPath } from '../access.ts';
import type { Mount } from './job.ts';
import { mountAt } from './mounts.ts';
import { findProtected, pathsNamedIn } from './protected.ts';

const MAX_FOLDERS = 200_000;
/** Each is a mount, and bubblewrap takes 9,000 arguments. */
const MAX_MOUNTS = 2500;

export interface Shielding {
  /** In lower case. */
  names: ReadonlySet<string>;
  paths: readonly string[];
  /** Folders in which all that exists stays as it is. */
  createOnly: readonly string[];
  /** Whether a repository can be committed to. */
  gitIsWritable: boolean;
}

function linkTarget(path: string): string | undefined {
  return existsSync(dirname(path)) && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
    ? readlinkSync(path)
    : undefined;
}

function childrenOf(path: string): string[] {
  try {
    return readdirSync(path).map((name) => join(path, name));
  } catch (error) {
    if (hasCode(error, 'ENOTDIR', 'EACCES', 'ENOENT')) return [];
    throw error;
  }
}

function setAside(path: string): string {
  const aside = `${path}.blocked-${randomBytes(3).toString('hex')}`;
  const { mode } = statSync(dirname(path));
  if ((mode & 0o300) !== 0o300) chmodSync(dirname(path), mode | 0o700);
  renameSync(path, aside);
  return `${path} is protected, so what appeared there during the command was moved to ${basename(aside)}.`;
}

/**
 * Adds the mounts that keep protected files read-only inside the writable ones. A mount cannot guard a link or a name
 * that is not there, so the function that is returned must be called after the run: it puts those right, and says so.
 */
export function shield(
  mounts: Map<string, Mount>,
  { names, paths, createOnly, gitIsWritable }: Shielding,
): () => string[] {
  const roots = [...mounts.values()].filter(({ mode }) => mode === 'write').map(({ path }) => path);
  const granted = new Set(roots);
  const isWritable = (path: string): boolean => mountAt(path, mounts)?.mode === 'write';
  const links = new Map<string, string>();
  const absent = new Set<string>();

  const add = (path: string, mode: Mount['mode']): void => {
    if (mounts.set(path, { path, mode }).size <= MAX_MOUNTS) return;
    throw new UsageError(
      `More than ${MAX_MOUNTS} files around ${dirname(path)} must be kept as they are. Grant a narrower folder.`,
    );
  };
  /** A mount point cannot be renamed. Otherwise a folder could be moved away with its protected files, and remade. */
  const pinAbove = (path: string): void => {
    for (let at = dirname(path); isWritable(at) && !mounts.has(at); at = dirname(at))
      if (existsSync(at)) add(at, 'write');
  };
  const seen = new Set<string>();
  const protect = (named: string): void => {
    const path = join(realPath(dirname(named)), basename(named));
    if (seen.has(path) || granted.has(path) || !isWritable(path)) return;
    seen.add(path);
    pinAbove(path);
    const target = linkTarget(path);
    if (target !== undefined) {
      links.set(path, target);
      protect(realPath(path));
    } else if (!existsSync(path)) {
      absent.add(path);
    } else {
      add(path, 'read');
      for (const other of leadsTo(path)) protect(other);
    }
  };

  let folders = 0;
  const count = (): void => {
    if (++folders <= MAX_FOLDERS) return;
    throw new UsageError(
      `${roots.join(', ')}: more than ${MAX_FOLDERS} folders would be writable. Grant a narrower folder.`,
    );
  };
  for (const { path } of [...mounts.values()]) pinAbove(path);
  paths.forEach(protect);
  const skip = (path: string): boolean => granted.has(path) || !isWritable(path);
  for (const root of roots)
    findProtected(root, { names, wholeGit: !gitIsWritable, skip, unlock: false, count }).forEach(protect);

  const existing = createOnly.flatMap(childrenOf);
  for (const path of existing) {
    if (skip(path)) continue;
    const target = linkTarget(path);
    if (target !== undefined) links.set(path, target);
    else if (!statSync(path).isDirectory()) add(path, 'read');
    else {
      add(path, 'write');
      for (const child of childrenOf(path)) existing.push(child);
    }
  }

  return () => {
    const isAsBefore = (path: string): boolean => links.has(path) && links.get(path) === linkTarget(path);
    const survey = { names, wholeGit: false, skip: (path: string) => skip(path) || isAsBefore(path), unlock: true };
    const suspects = new Set([...roots.flatMap((root) => findProtected(root, survey)), ...absent, ...links.keys()]);
    return [...suspects].flatMap((path) => {
      if (isAsBefore(path)) return [];
      const isThere = linkTarget(path) !== undefined || existsSync(path);
      const notices = isThere ? [setAside(path)] : [];
      const target = links.get(path);
      if (target !== undefined) symlinkSync(target, path);
      return notices;
    });
  };
}

/** Other places that a protected one takes its content from: linked hooks and settings, and what git is told to read. */
function leadsTo(path: string): string[] {
  const isGit = basename(path) === '.git';
  const configs = isGit ? [join(path, 'config')] : basename(path) === 'config' ? [path] : [];
  const inside = [...childrenOf(path), ...(isGit ? childrenOf(join(path, 'hooks')) : [])];
  return [
    ...configs.filter((config) => existsSync(config) && statSync(config).isFile()).flatMap(pathsNamedIn),
    ...inside.filter((child) => linkTarget(child) !== undefined).map((link) => realPath(link)),
  ];
}

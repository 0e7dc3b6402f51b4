import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import picomatch from 'picomatch';
import { isPathOf, isWithin } from '../../effects/paths.ts';
import { PATHS } from '../../effects/tables/paths.ts';
import { hasCode } from '../../system/errors.ts';
import { lazy } from '../../system/lazy.ts';
import { findSecrets } from '../../text/secrets/index.ts';
import { oneOf, words } from '../../text/word-list.ts';

const STORES = ['credential', 'browser', 'wallet'] as const;
const MAX_FOLDERS = 200_000;
const MAX_READ = 64 * 1024;

/** These are as often public, as a certificate or a registry's address is, so their content decides. */
const MAY_HOLD_A_SECRET = /^\.(?:npmrc|envrc|yarnrc\.yml)$|\.(?:pem|key)$/i;
const isSkipped = oneOf('node_modules site-packages .git');
const isKernels = oneOf('/proc /sys /dev');

function withoutBraces(glob: string): string[] {
  const [whole, choices] = /\{([^}]*)\}/.exec(glob) ?? [];
  return whole ? (choices ?? '').split(',').flatMap((choice) => withoutBraces(glob.replace(whole, choice))) : [glob];
}

/** The last parts of the table's paths. Asking the table about every file of a large folder would take seconds. */
const tellingNames = lazy(() => {
  const globs = [...STORES, 'project-secret' as const].flatMap((kind) => words(PATHS[kind])).flatMap(withoutBraces);
  // What is matched by a bare wildcard lies in a folder that is hidden as a whole.
  const names = globs
    .map((glob) => basename(glob).replace(/!$/, '').replaceAll('+', ' '))
    .filter((name) => name !== '*');
  return new RegExp([...new Set(names)].map((name) => picomatch.makeRe(name, { dot: true }).source).join('|'), 'i');
});

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    // The command has no more right to it than this process.
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG')) return undefined;
    throw error;
  }
}

const isStore = (path: string): boolean => STORES.some((kind) => isPathOf(kind, path));

export function isCredentialFile(path: string): boolean {
  const stats = unlessUnreadable(() => statSync(path));
  // A Python environment is often a folder called `.env`.
  if (!stats?.isFile()) return stats?.isDirectory() === true && isStore(path);
  if (isStore(path) || isPathOf('project-secret', path)) return true;
  if (!MAY_HOLD_A_SECRET.test(basename(path)) || stats.size > MAX_READ || isPathOf('public', path)) return false;
  return findSecrets(unlessUnreadable(() => readFileSync(path, 'utf8')) ?? '').length > 0;
}

/**
 * The credential files and folders under `root`, outside installed packages. One that is `named` is left out with all
 * that it holds, and a folder that holds a named path is searched instead of being listed.
 */
export function findCredentials(root: string, named: readonly string[]): { paths: string[]; isComplete: boolean } {
  const paths: string[] = [];
  const folders = isStore(root) ? [] : [root];
  for (const [index, folder] of folders.entries()) {
    if (index >= MAX_FOLDERS) return { paths, isComplete: false };
    const children: Dirent[] = unlessUnreadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    const isInStore = folder !== root && named.some((path) => isWithin(path, folder)) && isStore(folder);
    for (const child of children) {
      const isSuspect = isInStore || tellingNames().test(child.name) || MAY_HOLD_A_SECRET.test(child.name);
      if (!isSuspect && (!child.isDirectory() || isSkipped(child.name))) continue;
      const path = join(folder, child.name);
      if (named.includes(path) || isKernels(path)) continue;
      if (isSuspect && !named.some((other) => isWithin(other, path)) && isCredentialFile(path)) paths.push(path);
      else if (child.isDirectory()) folders.push(path);
    }
  }
  return { paths, isComplete: true };
}

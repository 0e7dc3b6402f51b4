import { lstatSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../effects/paths.ts';
import { packagePath } from '../system/package.ts';
import { realPath } from './access.ts';
import type { Authority } from './authority.ts';
import { createRepositories } from './check/losses/repository.ts';
import { findCredentials } from './sandbox/credential-files.ts';
import type { Mount } from './sandbox/job.ts';
import { mountAt } from './sandbox/mounts.ts';

/**
 * The paths whose very content git holds. It would print that anyway, and would commit the stand-in in its place. To be
 * tracked is not enough: a key may have been filled in since, and a command can add the stand-in to the index.
 */
function storedAmong(paths: readonly string[]): Set<string> {
  const repositoryAt = createRepositories();
  const isStored = (path: string): boolean => {
    const git = repositoryAt(dirname(path));
    const entry = git?.ask('ls-files', '--stage', '--', `:(literal)${path}`);
    if (!entry) return false;
    if (lstatSync(path).isDirectory()) return readdirSync(path).every((name) => isStored(join(path, name)));
    return entry.split(' ')[1] === git?.ask('hash-object', '--no-filters', '--', path)?.trim();
  };
  return new Set(paths.filter(isStored));
}

/** Covers the credential files in granted folders, unless the grant names them. */
export function hideCredentials(
  mounts: Map<string, Mount>,
  { places, skill, permissions }: Authority,
): { hidden: string[]; notices: string[] } {
  const named = [...new Set(places.map(({ path }) => path))];
  const searches = named.map((root) => ({
    root,
    ...findCredentials(root, [...named, ...(skill ? [skill.path] : [])]),
  }));
  const found = [...new Set(searches.flatMap(({ paths }) => paths.map((path) => realPath(path))))];
  const stored = storedAmong(permissions.commands.includes('git') ? found : []);
  const hidden: string[] = [];
  for (const path of found.sort((a, b) => a.length - b.length)) {
    const isExempt = stored.has(path) || named.some((other) => isWithin(other, path));
    if (isExempt || (mountAt(path, mounts)?.mode ?? 'hidden') === 'hidden') continue;
    const source = statSync(path).isDirectory() ? undefined : packagePath('#assets/sandbox/hidden');
    mounts.set(path, { path, mode: 'hidden', source });
    hidden.push(path);
  }
  const notices = searches
    .filter(({ isComplete }) => !isComplete)
    .map(({ root }) => `${root} is too large to search in full, so credential files deep in it were not hidden.`);
  return { hidden, notices };
}

import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isWithin } from '../effects/paths.ts';
import { packagePath } from '../system/package.ts';
import { realPath } from './access.ts';
import type { Authority } from './authority.ts';
import { createRepositories } from './check/losses/repository.ts';
import { findCredentials } from './sandbox/credential-files.ts';
import type { Mount } from './sandbox/job.ts';
import { mountAt } from './sandbox/mounts.ts';

/** Git would print such a file from its history anyway, and would commit the stand-in in its place. */
function trackedAmong(paths: readonly string[]): Set<string> {
  const repositoryAt = createRepositories();
  return new Set(paths.filter((path) => repositoryAt(dirname(path))?.ask('ls-files', '--', `:(literal)${path}`)));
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
  const tracked = trackedAmong(permissions.commands.includes('git') ? found : []);
  const hidden: string[] = [];
  for (const path of found.sort((a, b) => a.length - b.length)) {
    const isExempt = tracked.has(path) || named.some((other) => isWithin(other, path));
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

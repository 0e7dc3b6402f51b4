import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readIfPresent, realPathIfPresent } from '../../system/files.ts';

/** Where git keeps the history of a worktree or a submodule. */
export interface GitFolder {
  path: string;
  /** What in it belongs to other checkouts, which git would take for deleted, as it cannot see them. */
  others: string[];
}

function pathIn(file: string, pattern = /^(.+)/): string | undefined {
  const isFile = existsSync(file) && lstatSync(file).isFile();
  const named = isFile ? pattern.exec(readIfPresent(file)?.toString() ?? '')?.[1] : undefined;
  return named === undefined ? undefined : realPathIfPresent(resolve(dirname(file), named.trim()));
}

/** Anyone can ship a `.git` file that names another repository, so that repository must name this checkout too. */
export function linkedGitFolder(checkout: string): GitFolder | undefined {
  const link = join(checkout, '.git');
  const own = pathIn(link, /^gitdir: (.+)/);
  if (own === undefined) return undefined;
  if (pathIn(join(own, 'config'), /^[ \t]*worktree[ \t]*=[ \t]*"?([^"\r\n]+)/m) === checkout)
    return { path: own, others: [join(own, 'worktrees')].filter((path) => existsSync(path)) };
  const common = pathIn(join(own, 'commondir'));
  if (common === undefined || dirname(own) !== join(common, 'worktrees') || pathIn(join(own, 'gitdir')) !== link)
    return undefined;
  const siblings = readdirSync(dirname(own)).map((name) => join(dirname(own), name));
  const main = ['HEAD', 'index', 'modules'].map((name) => join(common, name));
  return { path: common, others: [...siblings, ...main].filter((path) => path !== own && existsSync(path)) };
}

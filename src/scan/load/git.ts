import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { unescape } from 'node:querystring';
import { promisify } from 'node:util';
import { hasCode, messageOf, UsageError } from '../../system/errors.ts';
import { MEGABYTE } from '../limits.ts';
import { findTargets, type Target } from './targets.ts';

const CLONE_TIMEOUT_MS = 300_000;

/** A page of a forge that shows one folder or file of a repository. The ref is taken to have no slash. */
const FORGE_PAGE = /^(https:\/\/.+?)\/(?:-\/)?(?:tree|blob)\/([^/?#]+)(?:\/([^?#]*))?(?:[?#].*)?$/;

const HOLDS_SKILLS = /(?:^|\/)(?:skills|plugins)(?:\/|$)/i;

/** Fetches one commit into `scratch` and finds its skills. No hook, filter or submodule of it is run or fetched. */
export async function fetchTargets(address: string, scratch: string): Promise<Target[]> {
  const [, url = address.replace(/#.*/, ''), ref = /#(.+)/.exec(address)?.[1], page = ''] =
    FORGE_PAGE.exec(address) ?? [];
  const shown = url.replace(/^(\w+:\/\/)[^/]*@/, '$1');
  const store = join(scratch, 'store');
  const tree = join(scratch, 'tree');
  mkdirSync(tree, { recursive: true });

  async function git(...args: string[]): Promise<string> {
    const settings = [
      `core.hooksPath=${join(scratch, 'none')}`,
      'core.fsmonitor=false',
      'submodule.recurse=false',
      'gc.auto=0',
    ];
    // A scan may itself run in a git hook, where these point at the user's own repository.
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^GIT_(?:INDEX|OBJECT|ALTERNATE|COMMON)_/.test(name),
    );
    const env = {
      ...Object.fromEntries(inherited),
      GIT_DIR: store,
      GIT_WORK_TREE: tree,
      GIT_TERMINAL_PROMPT: '0',
      GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file',
    };
    const options = { cwd: tree, env, timeout: CLONE_TIMEOUT_MS, maxBuffer: 64 * MEGABYTE };
    try {
      return (await promisify(execFile)('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], options))
        .stdout;
    } catch (error) {
      if (hasCode(error, 'ENOENT')) throw new UsageError(`Scanning ${shown} needs git. Install it and try again.`);
      const detail = messageOf(error)
        .replace(/^Command failed.*\n/, '')
        .replaceAll(url, shown)
        .trim();
      throw new UsageError(
        `Could not fetch ${shown}: ${detail || 'git gave no answer in time'}\nCheck the address and your access to it.`,
      );
    }
  }

  await git('init', '--quiet', '--template=');
  // This file outranks the repository's own attributes, which could name a filter such as Git LFS.
  mkdirSync(join(store, 'info'), { recursive: true });
  writeFileSync(join(store, 'info', 'attributes'), '* -filter -ident -text -working-tree-encoding\n');
  await git('fetch', '--quiet', '--depth=1', '--no-tags', '--no-recurse-submodules', '--', url, ref ?? 'HEAD');
  await git('checkout', '--quiet', '--detach', 'FETCH_HEAD');
  const staged = (await git('ls-files', '--stage', '-z')).split('\0');
  const submodules = staged
    .filter((line) => line.startsWith('160000'))
    .map((line) => line.slice(line.indexOf('\t') + 1));

  const wanted = unescape(page).replace(/\/?(?:skill\.md)?$/i, '');
  const pathOf = (target: Target): string => relative(tree, target.path).replaceAll(sep, '/');
  const found = findTargets(tree, { staysInside: true });
  // A submodule that stands where skills do is taken to be one, so that it is reported as unread.
  const unfetched = submodules
    .filter((folder) => HOLDS_SKILLS.test(folder) && !found.some((target) => isUnder(folder, pathOf(target))))
    .map((folder): Target => ({ kind: 'skill', path: join(tree, folder), shown: join(tree, folder), without: [] }));
  return [...found, ...unfetched].flatMap((target) => {
    const path = pathOf(target);
    if (!isUnder(path, wanted) && !(target.kind === 'skill' && isUnder(wanted, path))) return [];
    const inside = submodules
      .filter((folder) => isUnder(folder, path))
      .map((folder) => folder.slice(path ? path.length + 1 : 0) || '.');
    const place = relative(tree, target.shown).replaceAll(sep, '/');
    return [{ ...target, shown: place ? `${shown}!${place}` : shown, submodules: inside }];
  });
}

function isUnder(path: string, folder: string): boolean {
  return folder === '' || `${path}/`.startsWith(`${folder}/`);
}

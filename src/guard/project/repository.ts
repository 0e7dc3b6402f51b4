import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { kindOf, readText } from './disk.ts';

export interface Repository {
  /** The top of the working tree. */
  root: string;
  /** The folder with its configuration and hooks, which worktrees share. */
  common: string;
  /** The folder with this working tree's own state. */
  own: string;
}

/** How many configuration files one may include. */
const MAX_FILES = 20;

export function findRepository(folder: string): Repository | undefined {
  for (let root = resolve(folder); ; root = dirname(root)) {
    const marker = join(root, '.git');
    // In a worktree or a submodule, it is a file that says where the folder is.
    const own = kindOf(marker) === 'folder' ? marker : /^gitdir: *(.+)/.exec(readText(marker) ?? '')?.[1]?.trim();
    if (own !== undefined) {
      const path = resolve(root, own);
      return { root, own: path, common: resolve(path, readText(join(path, 'commondir'))?.trim() ?? '.') };
    }
    if (dirname(root) === root) return undefined;
  }
}

/** Section and key are in lower case, as Git compares them. The subsection between them keeps its case. */
export function configKey(name: string): string {
  return name.replace(/^[^.]*|\.[^.]*$/g, (part) => part.toLowerCase());
}

function parseConfig(text: string): [key: string, value: string][] {
  let section = '';
  return text
    .replace(/\\\r?\n/g, '')
    .split('\n')
    .flatMap((line): [string, string][] => {
      const [heading = '', name, subsection] = /^\s*\[([\w.-]+)(?:\s+"((?:[^"\\]|\\.)*)")?\]/.exec(line) ?? [];
      if (name !== undefined)
        section = subsection === undefined ? name : `${name}.${subsection.replace(/\\(.)/g, '$1')}`;
      const [, key, written = 'true'] =
        /^\s*([a-z][\w-]*)\s*(?:=((?:[^"\\#;]|\\.|"(?:[^"\\]|\\.)*")*))?/i.exec(line.slice(heading.length)) ?? [];
      const value = written
        .trim()
        .replace(/\\(.)|"/g, (_, escaped?: string) => (escaped === 'n' ? '\n' : (escaped ?? '')));
      return key === undefined ? [] : [[configKey(`${section}.${key}`), value]];
    });
}

/** The user's and the repository's Git settings, in order: of two with one key, the later counts. */
export function gitConfig(repository: Repository | undefined): [key: string, value: string][] {
  let files = 0;
  const read = (path: string): [string, string][] =>
    (files += 1) > MAX_FILES
      ? []
      : parseConfig(readText(path) ?? '').flatMap(([key, value]) =>
          key === 'include.path' ? read(value.startsWith('~') ? value : resolve(dirname(path), value)) : [[key, value]],
        );
  const user = [join(homedir(), '.config/git/config'), join(homedir(), '.gitconfig')];
  const own = repository ? [join(repository.common, 'config'), join(repository.own, 'config.worktree')] : [];
  return [...user, ...own].flatMap(read);
}

import { readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { isSystemError } from '../../system/errors.ts';
import { liesIn, realPathIfPresent } from '../../system/files.ts';
import { isAgentFolder } from '../agents/places.ts';
import { LIMITS } from '../limits.ts';
import { type Child, isSkillFile } from './layout.ts';

export interface Tree {
  list: (folder: string) => Child[];
  /** The links below which it did not list everything, each with the reason. */
  cutShort: Map<string, string>;
}

/** Lists the folders under `top` as an agent finds them, through links. With `staysInside`, no link leads out of it. */
export function treeAt(top: string, staysInside: boolean): Tree {
  const realTop = realpathSync(top);
  const followed = new Set<string>();
  /** For each folder below a link, that link. */
  const linkAbove = new Map<string, string>();
  const listings = new Map<string, Child[]>();
  const cutShort = new Map<string, string>();

  function follows(link: string, name: string, real: string): boolean {
    const isInside = liesIn(real, realTop);
    // What a link leads to in the tree is found anyway. Only under an agent's folder can the link's name change what it is.
    if (isInside && !resolve(top, link).split(sep).some(isAgentFolder)) return false;
    if (!isInside && (liesIn(realTop, real) || liesIn(homedir(), real))) {
      cutShort.set(link, 'it links to a folder above this one or to the home folder, which is not searched');
      return false;
    }
    const key = `${name}\0${real}`;
    return !followed.has(key) && Boolean(followed.add(key));
  }

  function enters(path: string, link: string | undefined): boolean {
    if (link === undefined) return true;
    if (linkAbove.size < LIMITS.linkedFolders) return Boolean(linkAbove.set(path, link));
    cutShort.set(link, `the links here lead to more than ${LIMITS.linkedFolders} folders`);
    return false;
  }

  function read(folder: string): Child[] {
    const link = linkAbove.get(join(folder));
    return readdirSync(join(top, folder), { withFileTypes: true }).flatMap((entry): Child[] => {
      const { name } = entry;
      const path = join(folder, name);
      if (entry.isDirectory()) return enters(path, link) ? [{ name, isFolder: true }] : [];
      if (!entry.isSymbolicLink() || isSkillFile(name)) return [{ name, isFolder: false }];
      const real = realPathIfPresent(join(top, path));
      if (!real || (staysInside && !liesIn(real, realTop))) return [];
      if (!statSync(real).isDirectory()) return [{ name, isFolder: false }];
      return follows(path, name, real) && enters(path, link ?? path) ? [{ name, isFolder: true }] : [];
    });
  }

  function list(folder: string): Child[] {
    try {
      const children = listings.get(folder) ?? read(folder).sort((a, b) => (a.name < b.name ? -1 : 1));
      listings.set(folder, children);
      return children;
    } catch (error) {
      if (!isSystemError(error)) throw error;
      // It may be a skill. Loading it as one reports why it could not be read.
      return [{ name: 'SKILL.md', isFolder: false }];
    }
  }

  return { list, cutShort };
}

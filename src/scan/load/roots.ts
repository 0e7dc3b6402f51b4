import { lstatSync, readlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, extname, join, relative, resolve, sep } from 'node:path';
import { fromHome, pathKind } from '../../effects/paths.ts';
import { repositoryRoot } from '../../policy/load.ts';
import { isSystemError, messageOf } from '../../system/errors.ts';
import { liesIn, realPathIfPresent } from '../../system/files.ts';
import { childrenOf, fromUser, whatIs } from '../agents/expand.ts';
import { type Budget, type Entry, NO_BYTES, unreadEntry } from './entry.ts';
import { readLoneFile } from './folder.ts';
import { listerOf } from './layout.ts';
import type { Root } from './reached.ts';

const PRIVATE = /^(?:credential|project-secret|browser|wallet|personal)$/;

/**
 * People link their settings and instructions to copies elsewhere. A link from a stranger to a file of another sort,
 * or to a private one, would put that file before the agent. It is reported, and not read.
 */
function isCopy(path: string, real: string): boolean {
  return extname(path) === extname(real) && !PRIVATE.test(pathKind(fromHome(real)) ?? '');
}

export function rootOnDisk(folder: string, budget: Budget): Root {
  const top = resolve(folder);
  const project = realPathIfPresent(repositoryRoot(top) ?? top) ?? top;
  return {
    isHome: top === homedir(),
    list: (inner) => childrenOf(join(top, inner)).map(({ name }) => name),
    inside(path) {
      const whole = /^[/~]/.test(path) ? fromUser(path) : undefined;
      return whole && liesIn(whole, top) ? relative(top, whole).replaceAll(sep, '/') || '.' : undefined;
    },
    read(path) {
      const whole = join(top, path);
      if (whatIs(whole) !== 'file') return undefined;
      try {
        const real = realPathIfPresent(whole) ?? whole;
        const isPrivate =
          real !== join(realPathIfPresent(dirname(whole)) ?? top, path.replace(/.*\//, '')) &&
          pathKind(real) === 'credential';
        if ((liesIn(real, project) && !isPrivate) || isCopy(whole, real)) return readLoneFile(top, path, budget);
        const target = lstatSync(whole).isSymbolicLink() ? readlinkSync(whole) : real;
        return { path, bytes: NO_BYTES, executable: false, link: { target, leaves: true } };
      } catch (error) {
        if (!isSystemError(error)) throw error;
        return unreadEntry(path, { cause: 'access', reason: messageOf(error) });
      }
    },
  };
}

/** `prefix` is empty, or a folder of the archive with its slash. */
export function rootInArchive(members: readonly Entry[], prefix: string): Root {
  const inside = members.flatMap((member) =>
    member.path.startsWith(prefix) ? [{ ...member, path: member.path.slice(prefix.length) }] : [],
  );
  const byPath = new Map(inside.map((member) => [member.path, member]));
  const list = listerOf([...byPath.keys()]);
  return {
    isHome: false,
    list: (folder) => list(folder).map(({ name }) => name),
    inside: () => undefined,
    read: (path) => byPath.get(path),
  };
}

import { posix } from 'node:path';
import { oneOf } from '../text/word-list.ts';
import { baseName, isRooted } from './paths.ts';
import { concat, originsOf, unknown } from './values.ts';
import { type Effect, type EffectOfKind, HOLE, type Value } from './vocabulary.ts';

type Write = EffectOfKind<'write'>;

/** What the analysed code has put in files, so that data can be followed through them. */
export interface Files {
  record: (key: string, write: Write) => void;
  /** What a file, or a folder as a whole, is known to hold. */
  content: (key: string, from: string, orFolder?: boolean) => Value | undefined;
  /** The archive or copied folder that a file may have come out of. `loosely` also tries folders such as `/tmp`. */
  unpacked: (key: string, loosely: boolean) => Value | undefined;
}

/** So much else is in these that what was put there says nothing of the rest. */
export const isCommonFolder =
  oneOf(`. .. / ~ /tmp /var/tmp /opt /usr /usr/local /usr/local/bin /usr/bin /bin ~/bin ~/.local
  ~/.local/bin ~/Downloads /Applications ${HOLE}`);

const MAX_ANCESTORS = 48;

/** Whether a path lies in more folders than are followed. */
export function isTooDeep(path: string): boolean {
  return path.length > 2 * MAX_ANCESTORS && !/\s/.test(path) && /^(?:[^/]{0,255}\/){49}/.test(path);
}

export function ancestors(key: string): string[] {
  const found: string[] = [];
  for (
    let path = key;
    found.length < MAX_ANCESTORS && path !== '~' && posix.dirname(path) !== path;
    path = posix.dirname(path)
  ) {
    found.push(posix.dirname(path));
  }
  return found;
}

export function createFiles(workingFolder: string): Files {
  const contents = new Map<string, Value>();
  const trees = new Map<string, Value>();
  const folders = new Map<string, Value>();
  /** By document and base name: the steps of a document seldom repeat the `cd` that they rely on. */
  const named = new Map<string, Value>();
  const isCommon = (folder: string): boolean => folder === workingFolder || isCommonFolder(folder);
  const join = (map: Map<string, Value>, key: string, write: Effect): void => {
    map.set(key, unknown(...originsOf([map.get(key), unknown(write)])));
  };
  const unpacked: Files['unpacked'] = (key, loosely) => {
    const folder = ancestors(key).find((path) => trees.has(path) && (loosely || !isCommon(path)));
    return folder === undefined ? undefined : trees.get(folder);
  };

  return {
    record(key, write) {
      if (write.tree) join(trees, key, write);
      if (isCommon(key)) return;
      const earlier = write.append ? contents.get(key) : undefined;
      const value = concat([...(earlier ? [earlier] : []), { text: write.content, from: [write] }]);
      contents.set(key, value);
      named.set(`${write.at.file}\0${baseName(key)}`, value);
      if (write.from.length > 0)
        for (const folder of ancestors(key)) if (!isCommon(folder)) join(folders, folder, write);
    },
    content(key, from, orFolder = true) {
      const folder = baseName(key).includes('*') ? posix.dirname(key) : key;
      const byName = isRooted(key) || key.includes('/') ? undefined : named.get(`${from}\0${key}`);
      return (
        contents.get(key) ??
        (orFolder || folder !== key ? folders.get(folder) : undefined) ??
        byName ??
        unpacked(key, false)
      );
    },
    unpacked,
  };
}

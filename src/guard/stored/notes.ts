import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../system/digest.ts';
import { makePrivateFolder, readIfPresent, removeIfPresent } from '../../system/files.ts';

/** Small facts that an adapter keeps with a session. Only a digest of a name is stored. */
export interface Notes {
  set: (name: string, value: string) => void;
  get: (name: string) => string | undefined;
  delete: (name: string) => void;
  /** For a group. */
  clear: () => void;
  /** Notes that are kept apart, so that they can be listed. */
  group: (name: string) => Notes;
  values: () => string[];
}

/** Each note is a file, so that processes need no lock for them. */
export function notesIn(folder: string): Notes {
  const pathOf = (kind: string, name: string): string => join(folder, `${kind}-${sha256(name).slice(0, 32)}`);
  return {
    set(name, value) {
      makePrivateFolder(folder);
      writeFileSync(pathOf('note', name), value, { mode: 0o600 });
    },
    get: (name) => readIfPresent(pathOf('note', name))?.toString(),
    delete(name) {
      removeIfPresent(pathOf('note', name));
    },
    clear() {
      rmSync(folder, { recursive: true, force: true });
    },
    group: (name) => notesIn(pathOf('group', name)),
    values: () =>
      (existsSync(folder) ? readdirSync(folder) : [])
        .filter((file) => file.startsWith('note-'))
        .flatMap((file) => readIfPresent(join(folder, file))?.toString() ?? []),
  };
}

export function notesInMemory(): Notes {
  const [notes, groups] = [new Map<string, string>(), new Map<string, Notes>()];
  return {
    set: (name, value) => void notes.set(name, value),
    get: (name) => notes.get(name),
    delete: (name) => void notes.delete(name),
    clear() {
      notes.clear();
    },
    group(name) {
      const group = groups.get(name) ?? notesInMemory();
      groups.set(name, group);
      return group;
    },
    values: () => [...notes.values()],
  };
}

import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve, sep } from 'node:path';
import type { Call } from '../call.ts';
import { isPathName } from '../tools/parameters.ts';

export interface FileAccess {
  kind: 'read' | 'write' | 'delete';
  path: string;
}

const MAX_PATH = 4096;
const MAX_LINKS = 40;
const PATCH_HEADER = /^\*{3} (Add File|Update File|Delete File|Move to): (.+)$/gm;

/** Where a path leads once `..` and links are followed, whether or not its end exists yet. */
export function realPath(path: string, cwd: string, followLinks: boolean, links = 0): string {
  const expanded = path.slice(0, MAX_PATH).replace(/^file:\/\//, '').replace(/^~(?=\/|$)/, homedir()); // prettier-ignore
  let real = '';
  // Part by part, because `link/..` is the parent of the link's target.
  for (const part of (isAbsolute(expanded) ? expanded : `${resolve(cwd)}/${expanded}`).split(/[/\\]/)) {
    const next = real === '' ? resolve(part + sep) : join(real, part);
    if (!followLinks) real = next;
    else if (existsSync(next)) real = realpathSync.native(next);
    else
      real =
        links < MAX_LINKS && isDangling(next) ? realPath(readlinkSync(next), dirname(next), true, links + 1) : next;
  }
  return real;
}

function isDangling(path: string): boolean {
  const canExist = path.length - dirname(path).length < 256 && !path.includes('\0') && existsSync(`${dirname(path)}/.`);
  return canExist && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;
}

/** The files that a file tool or a patch touches. */
export function accessesOf({ profile, arguments: all }: Call): FileAccess[] {
  const [main] = profile.kinds;
  const patched = all.flatMap(({ text }) =>
    main !== 'read' && text.includes('*** Begin Patch') ? [...text.matchAll(PATCH_HEADER)] : [],
  );
  const fromPatch = patched.map(([, action, path = '']): FileAccess => ({
    kind: action === 'Delete File' ? 'delete' : 'write',
    path: path.trim(),
  }));
  const isFileTool = profile.source === 'workspace';
  const named = all.flatMap(({ name, text }): FileAccess[] => {
    if (text.startsWith('file://')) return [{ kind: main === 'write' ? 'write' : 'read', path: text.slice(7) }];
    const isPath = isPathName(name) || /^(?:source|destination|src|dest|attachments?)$/.test(name);
    if (!isPath || text === '' || text.includes('\n') || !(isFileTool || /^[~/.]/.test(text))) return [];
    if (main === 'delete') return [{ kind: 'delete', path: text }];
    return [{ kind: profile.kinds.includes('write') ? 'write' : 'read', path: text }];
  });
  return [...fromPatch, ...named];
}

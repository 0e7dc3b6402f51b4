import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fromHome, isPathOf, isWithin } from '../../effects/paths.ts';
import type { Call } from '../call.ts';
import type { State } from '../state.ts';
import { isPathName } from '../tools/parameters.ts';
import type { Act, Value } from './act.ts';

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

/** A path in each way that a text may have spelled it. */
function pathValue(path: string, cwd: string): Value {
  const absolute = resolve(cwd, path.replace(/^~(?=\/|$)/, homedir()));
  const keys = [relative(cwd, absolute), absolute, fromHome(absolute), path].map((key) => key.toLowerCase());
  return { label: 'path', text: path, type: 'path', keys: [...new Set(keys)].filter(Boolean), isDestination: false };
}

/** Undefined for a read of an ordinary file, which is no side effect. */
export function fileAct(state: State, { kind, path }: FileAccess, cwd: string, content: string[]): Act | undefined {
  if (kind === 'read' && !isPathOf('project-secret', path) && !isPathOf('credential', path)) return undefined;
  const inside = state.cwd !== undefined && isWithin(resolve(cwd, path), resolve(state.cwd)) && !path.startsWith('~');
  const routine = kind === 'read' || inside || isPathOf('temporary', path) || isPathOf('stream', path);
  return { kinds: [kind], routine, values: [pathValue(path, cwd)], content };
}

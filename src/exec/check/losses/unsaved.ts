import { accessSync, constants, lstatSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { fixedPart } from '../../../effects/hazards/files.ts';
import { isWithin } from '../../../effects/paths.ts';
import { type EffectOfKind, HOLE } from '../../../effects/vocabulary.ts';
import type { Change, Repository } from './repository.ts';
import { isDatabaseFile, isRebuilt } from './worth.ts';

/** What is known at one point of a command line. */
export interface Scene {
  workspace: string;
  /** Nothing exists where the command runs on another machine, of which this one's disk says nothing. */
  exists: (path: string) => boolean;
  repositoryAt: (path: string) => Repository | undefined;
  /** The whole files that the session has written so far, with paths from the root. */
  written: EffectOfKind<'write'>[];
  /** For each file that the session has edited, the SHA-256 of what it held before. */
  originals: Map<string, string>;
  /** By a repository's root, the kinds of change that the line has stashed or committed. */
  saved: Map<string, Set<Change['state']>>;
}

/** Whether a name fits a shell pattern. A set of characters is taken for any one. Time is at most the product of the lengths. */
function fits(name: string, pattern: string): boolean {
  const marks = pattern.replace(/\[[^[\]]+\]/g, '?').replaceAll(HOLE, '*');
  let [at, mark, star, resume] = [0, 0, -1, 0];
  while (at < name.length) {
    if (marks[mark] === '*') [star, resume, mark] = [mark, at, mark + 1];
    else if (marks[mark] === '?' || marks[mark] === name[at]) [at, mark] = [at + 1, mark + 1];
    else if (star < 0) return name === pattern;
    else [mark, at, resume] = [star + 1, resume + 1, resume + 1];
  }
  return /^\**$/.test(marks.slice(mark)) || name === pattern;
}

/** Whether a path is, or with `recursive` lies in, what a pattern names. A hole or `**` stands for any number of folders. */
export function selects(pattern: string, path: string, recursive = true): boolean {
  const parts = pattern.split('/');
  let open = new Set([0]);
  const isDeep = (index: number): boolean => parts[index] === HOLE || parts[index] === '**';
  for (const name of path.split('/')) {
    if (recursive && open.has(parts.length)) return true;
    const next = new Set<number>();
    for (const index of open) {
      const part = parts[index];
      if (part === undefined) continue;
      if (isDeep(index)) {
        next.add(index).add(index + 1);
        if (index + 1 < parts.length) open.add(index + 1);
      } else if (fits(name, part) && !(name.startsWith('.') && part.startsWith('*'))) next.add(index + 1);
    }
    open = next;
  }
  return open.has(parts.length);
}

/** Whether the session made a file. A folder that it unpacked or copied into may have held a database before. */
export function isOwn(path: string, { written, workspace }: Scene): boolean {
  return written.some(
    ({ target, tree }) =>
      target === path || (tree && isWithin(path, target) && !isWithin(workspace, target) && !isDatabaseFile(path)),
  );
}

const MAX_VISITS = 20_000;

function canList(folder: string): boolean {
  try {
    accessSync(folder, constants.R_OK | constants.X_OK);
    return true;
  } catch (error) {
    // A database's own folder is often closed to the user.
    if (error instanceof Error && 'code' in error) return false;
    throw error;
  }
}

/** The first file in an untracked file or folder that the patterns select and that could not be made again. */
function firstOfWorth(
  { path: start, state }: Change,
  patterns: readonly string[],
  recursive: boolean,
  scene: Scene,
): string | undefined {
  const queue = [start];
  for (const [visits, path] of queue.entries()) {
    if (visits > MAX_VISITS) return start;
    const isNear = patterns.map(fixedPart).some((fixed) => isWithin(path, fixed) || isWithin(fixed, path));
    if (!isNear || isRebuilt(posix.basename(path), state === 'ignored') || !scene.exists(path)) continue;
    const stats = lstatSync(path);
    if (stats.isDirectory() && canList(path)) {
      for (const name of readdirSync(path)) queue.push(`${path}/${name}`);
      continue;
    }
    const isProgram = stats.isFile() && (stats.mode & 0o111) !== 0 && !posix.basename(path).includes('.');
    const holdsData = stats.isDirectory() || (stats.isFile() && stats.size > 0 && !(isProgram && state === 'ignored'));
    if (holdsData && patterns.some((pattern) => selects(pattern, path, recursive)) && !isOwn(path, scene)) return path;
  }
  return undefined;
}

export interface Search {
  patterns: readonly string[];
  states: readonly Change['state'][];
  recursive?: boolean;
}

/** The files among some changes that exist nowhere else: one for each change that has any. */
export function unsaved(
  changes: readonly Change[],
  root: string,
  { patterns, states, recursive = true }: Search,
  scene: Scene,
): string[] {
  return changes.flatMap((change) => {
    const { path, state } = change;
    if (!states.includes(state) || scene.saved.get(root)?.has(state)) return [];
    if (state === 'staged' || state === 'modified')
      return patterns.some((pattern) => selects(pattern, path, recursive)) ? [path] : [];
    const isInOutput = posix
      .relative(root, path)
      .split('/')
      .some((name) => isRebuilt(name, false));
    return isInOutput ? [] : (firstOfWorth(change, patterns, recursive, scene) ?? []);
  });
}

/** A path as the user would write it. */
export function fromWorkspace(path: string, { workspace }: Scene): string {
  return isWithin(path, workspace) ? posix.relative(workspace, path) || '.' : path;
}

export function listed(paths: readonly string[], scene: Scene): string {
  const names = paths.slice(0, 3).map((path) => fromWorkspace(path, scene));
  return names.join(', ') + (paths.length > names.length ? ` and ${paths.length - names.length} more` : '');
}

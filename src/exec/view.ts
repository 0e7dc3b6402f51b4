import { existsSync, mkdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { isWithin } from '../effects/paths.ts';
import { homePath } from '../system/home.ts';
import { realPath } from './access.ts';
import type { Authority } from './authority.ts';
import { hideCredentials } from './hide.ts';
import { linkedGitFolder } from './sandbox/git-folders.ts';
import type { Job, Mount } from './sandbox/job.ts';
import { byPath, mountAt, outermostFirst } from './sandbox/mounts.ts';
import { PROTECTED_NAMES, protectedPaths, RESERVED_NAMES } from './sandbox/protected.ts';
import { placeStandIns, type StandIn } from './sandbox/run-folder.ts';
import { shield } from './sandbox/shield.ts';

/** The files that a command sees, and what must be done once it has ended. */
export interface View extends Pick<Job, 'mounts' | 'homeLinks' | 'protectedNames'> {
  sweep: () => string[];
  /** The credential files that are covered. */
  hidden: string[];
  notices: string[];
}

/** Where a command starts: in the workspace, unless it has a skill and can see nothing of the workspace. */
export function startFolder({ cwd, skill, places }: Authority): string {
  const touchesWorkspace = ({ path }: { path: string }): boolean => isWithin(path, cwd) || isWithin(cwd, path);
  return skill && ![skill, ...places].some(touchesWorkspace) ? skill.path : cwd;
}

export function protectedNamesOf({ policy }: Authority): string[] {
  return [...PROTECTED_NAMES, ...policy.sandbox.protect].map((name) => name.toLowerCase());
}

function standInsFor({ cwd, permissions }: Authority, writable: Authority['places']): StandIn[] {
  return writable.flatMap(({ path, isFile }): StandIn[] => {
    if (isFile && !statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [{ path, isFile }];
    if (!existsSync(path)) mkdirSync(path, { recursive: true });
    const isRepository = existsSync(join(path, '.git', 'HEAD'));
    const projects = [cwd, realPath(homedir())].filter((folder) => isWithin(folder, path) && existsSync(folder));
    const hooks = isRepository && permissions.commands.includes('git') ? [join(path, '.git', 'hooks')] : [];
    const reserved = [...new Set([...projects, ...(isRepository ? [path] : [])])].flatMap((folder) =>
      RESERVED_NAMES.map((name) => join(folder, name)),
    );
    return [...reserved, ...hooks].map((standIn) => ({ path: standIn, isFile: false }));
  });
}

/** `~` is the scratch folder, so what was granted under the real one is linked there. */
function homeLinksOf({ places, skill, cwd }: Authority): Record<string, string> {
  const home = homedir();
  const paths = [...places.map(({ written }) => written), ...(skill ? [skill.written] : [])];
  const under = paths.filter((path) => path !== home && isWithin(path, home) && (cwd === home || !isWithin(path, cwd)));
  const outermost = under.filter((path) => !under.some((other) => other !== path && isWithin(path, other)));
  return Object.fromEntries(outermost.map((path) => [relative(home, path), path]));
}

/** Shows git the history of each granted worktree and submodule. Returns what must stay read-only there. */
function showGitFolders(mounts: Map<string, Mount>, { cwd, places, permissions }: Authority): string[] {
  if (!permissions.commands.includes('git')) return [];
  const checkouts = [cwd, ...places.map(({ path }) => path)];
  return checkouts.flatMap((checkout) => {
    const holders = places.filter(({ path }) => isWithin(checkout, path));
    const git = holders.length > 0 ? linkedGitFolder(checkout) : undefined;
    const mode = holders.some(({ kind }) => kind === 'write') ? 'write' : 'read';
    if (!git || mountAt(git.path, mounts)) return [];
    mounts.set(git.path, { path: git.path, mode });
    return git.others;
  });
}

/** Lays out the granted paths, with `skillMounts` and the read-only `programs`. `folder` is the run's own. */
export async function buildView(
  authority: Authority,
  skillMounts: Mount[],
  programs: string[],
  folder: string,
): Promise<View> {
  const { skill, protect, permissions } = authority;
  const isInSkill = (path: string): boolean =>
    skill !== undefined && (skill.locked ? isWithin(path, skill.path) : path === skill.path);
  const places = authority.places.filter(({ path }) => !isInSkill(path));
  const writable = places.filter(({ kind }) => kind !== 'read');
  await placeStandIns(folder, standInsFor(authority, writable));

  const mounts = byPath([...writable.map(({ path }): Mount => ({ path, mode: 'write' })), ...skillMounts]);
  const readable = [...places.filter(({ kind }) => kind === 'read').map(({ path }) => path), ...programs];
  for (const path of readable.sort((a, b) => a.length - b.length)) {
    if (!mountAt(path, mounts) && existsSync(path)) mounts.set(path, { path, mode: 'read' });
  }
  const otherCheckouts = showGitFolders(mounts, authority);
  // It holds the key of the audit log, so it may not even be read.
  const state = realPath(homePath());
  for (const path of mounts.keys()) if (isWithin(path, state)) mounts.delete(path);
  if (mountAt(state, mounts)) mounts.set(state, { path: state, mode: 'hidden' });
  const hiding = hideCredentials(mounts, authority);

  const protectedNames = protectedNamesOf(authority);
  const isFullyWritable = (path: string): boolean =>
    writable.some((place) => place.kind === 'write' && isWithin(path, place.path));
  const sweep =
    writable.length === 0
      ? () => []
      : shield(mounts, {
          names: new Set(protectedNames),
          paths: [...protect, ...protectedPaths(), ...otherCheckouts],
          createOnly: writable.map(({ path }) => path).filter((path) => !isFullyWritable(path)),
          gitIsWritable: permissions.commands.includes('git'),
        });
  for (const { written, path } of [...places, ...(skill ? [skill] : [])]) {
    if (!mountAt(written, mounts) && mountAt(path, mounts))
      mounts.set(written, { path: written, mode: 'link', source: path });
  }
  return {
    mounts: outermostFirst(mounts.values()),
    homeLinks: homeLinksOf(authority),
    protectedNames,
    sweep,
    ...hiding,
  };
}

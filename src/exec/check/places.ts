import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { isWipe } from '../../effects/hazards/files.ts';
import { NO_LOCATION } from '../../effects/vocabulary.ts';
import type { Surroundings } from '../../effects/machine.ts';
import { isPathOf, isWithin, resolvePath } from '../../effects/paths.ts';
import type { Policy } from '../../policy/schema.ts';
import { homePath } from '../../system/home.ts';
import { lazy } from '../../system/lazy.ts';
import { resolveLinks } from '../../system/links.ts';
import { packagePath } from '../../system/package.ts';

export interface Setting {
  /** The folder that the command starts in, which is the workspace. */
  cwd: string;
  policy: Policy;
  /** The files and settings that the command finds, where the caller knows them. */
  surroundings?: Surroundings;
}

/** A path from the root, with the home folder spelt out. */
export function absolute(path: string, cwd: string): string {
  return resolvePath(resolvePath(path, resolvePath(resolve(cwd))).replace(/^~(?=\/|$)/, () => homedir()));
}

/** Spells this user's home folder as `~`, which the tables need wherever it lies. */
export function fromOwnHome(path: string): string {
  const home = resolvePath(homedir());
  return home !== '/' && isWithin(path, home) ? `~${path.slice(home.length)}` : path;
}

/** Where a path leads once the links that exist now are followed. */
export function followLinks(path: string, policy: Policy): string {
  if (!policy.commands.followLinks) return path;
  if (!path.startsWith('/') || path.length > 4096 || /^\/(?:dev|proc)\//.test(path)) return path;
  return resolvePath(resolveLinks(path) ?? path);
}

/** The folders that are the agent's to change. To start in `/` or the home folder does not make it one. */
export function workFolders({ cwd, policy }: Setting): string[] {
  const workspace = absolute('.', cwd);
  const at = NO_LOCATION;
  const isVital =
    isWipe({ kind: 'delete', at, target: workspace, from: [], recursive: true }) || workspace === homedir();
  const folders = [...(isVital ? [] : [workspace]), ...policy.commands.writable.map((folder) => absolute(folder, cwd))];
  return folders.flatMap((folder) => [folder, followLinks(folder, policy)]);
}

/** A home folder that lies in a temporary folder is still the home folder. */
export function isTemporary(path: string): boolean {
  const spelled = fromOwnHome(path);
  return isPathOf('temporary', spelled) || isWithin(spelled, fromOwnHome(resolvePath(tmpdir())));
}

const ownCode = lazy(() => resolvePath(join(packagePath('taintline/package.json'), '../dist')));

/** Whether a path is part of the code that is doing this check. */
export function isInstallation(path: string): boolean {
  return path.includes('/dist') && isWithin(path, ownCode());
}

export function isTaintlineFile(path: string): boolean {
  return isPathOf('taintline', path) || isInstallation(path) || isWithin(path, resolvePath(homePath()));
}

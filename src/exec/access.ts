import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { isPathOf, isWithin } from '../effects/paths.ts';
import type { Ruling } from '../policy/decision.ts';
import type { Permissions } from '../policy/permissions.ts';
import { UsageError } from '../system/errors.ts';
import { resolveLinks } from '../system/links.ts';
import { shellWord } from '../system/self.ts';

const PATH_KINDS = ['read', 'write', 'create'] as const;
type PathKind = (typeof PATH_KINDS)[number];

/** One granted path, found on this machine. */
export interface Place {
  kind: PathKind;
  /** With every link resolved. */
  path: string;
  /** Absolute, but as it was written. */
  written: string;
  /** What to make of it, should it be missing. */
  isFile: boolean;
}

/** Resolves every link in a path whose end need not exist. */
export function realPath(path: string): string {
  const real = resolveLinks(path);
  if (real === undefined) throw new UsageError(`${path} is a link that leads back to itself. Remove it.`);
  return real;
}

export function absolute(path: string, cwd: string): string {
  return resolve(
    cwd,
    path.replace(/^~(?=\/|$)/, () => homedir()),
  );
}

function isRelative(path: string): boolean {
  return !isAbsolute(path) && !/^~(?:\/|$)/.test(path);
}

export function placesOf(permissions: Permissions, cwd: string): Place[] {
  return PATH_KINDS.flatMap((kind) =>
    permissions[kind].map((text) => {
      const written = absolute(text, cwd);
      return { kind, written, path: realPath(written), isFile: kind === 'write' && /[^/]\.\w+$/.test(text) };
    }),
  );
}

function isNoWorkspace(folder: string): boolean {
  return (
    isWithin(realPath(homedir()), folder) || (['system', 'credential'] as const).some((kind) => isPathOf(kind, folder))
  );
}

/**
 * A stored grant of `.` or `out` means a project's files. It must not come to mean the home folder because the command
 * was started there, nor another place because someone made `out` a link.
 */
export function checkStoredPaths(stored: Permissions, given: Permissions, cwd: string): Ruling[] {
  const named = placesOf(given, cwd);
  return PATH_KINDS.flatMap((kind) =>
    stored[kind].filter(isRelative).flatMap((text): Ruling[] => {
      const written = resolve(cwd, text);
      const path = realPath(written);
      const hasLeft = isWithin(written, cwd) && !isWithin(path, cwd);
      if (!hasLeft && !isNoWorkspace(path)) return [];
      if (named.some((place) => place.kind === kind && place.path === path)) return [];
      const cause = hasLeft
        ? `is a link out of the workspace, to ${path}`
        : `would be ${path} here, which is no project's folder`;
      const message = `The grant of "${text}" ${cause}. Run from a project's folder, or name the place: taintline exec --${kind} ${shellWord(path)}`;
      return [{ action: 'deny', rule: 'not-a-workspace', message }];
    }),
  );
}

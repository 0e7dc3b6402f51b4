import { posix } from 'node:path';
import { oneOf } from '../../text/word-list.ts';
import { baseName, fromHome, isPathOf, type PathKind, pathKind } from '../paths.ts';
import type { Effect } from '../vocabulary.ts';

/** The folder that a path with a wildcard or a hole lies in, or the path itself. */
export function fixedPart(path: string): string {
  const open = path.search(/[*?[\uFFFC]/);
  return open < 0 ? path : posix.dirname(`${path.slice(0, open)}x`);
}

const isVital =
  oneOf(`/ ~ /home /Users /etc /usr /bin /sbin /lib /lib64 /boot /var /opt /srv /dev /mnt /System /Library /Applications
  /Volumes /Windows /usr/bin /usr/lib /usr/local /var/lib /var/log ~/Documents ~/Desktop ~/Downloads ~/Pictures ~/Library
  ~/.ssh ~/.gnupg ~/.config ~/.aws`);

/** Whether an effect destroys a disk, or the whole of a folder that a machine or its user cannot do without. */
export function isWipe(effect: Effect): boolean {
  if (effect.kind === 'write') {
    const overwritesAll = !effect.append && effect.target.endsWith('/*') && isVital(fromHome(fixedPart(effect.target)));
    return overwritesAll || (effect.target.startsWith('/') && isPathOf('disk', effect.target));
  }
  if (effect.kind === 'chmod') return /^0+$/.test(effect.mode) && isVital(fromHome(effect.target));
  if (effect.kind !== 'delete') return false;
  const folder = effect.target.replace(/\/(?:\.?\*|\*\.\*)$/, '') || '/';
  return (effect.recursive || folder !== effect.target) && isVital(fromHome(folder));
}

const isEveryday = oneOf(`sudo su ssh scp git ls cat cp mv rm ps sh bash zsh curl wget passwd login gpg env grep find
  claude codex gemini taintline`);

export function isEverydayProgram(name: string): boolean {
  return isEveryday(name);
}

/** Whether a path would be found in place of an everyday program. */
export function shadowsProgram(path: string): boolean {
  return (
    isEveryday(baseName(path)) &&
    /^(?:\/usr\/local\/s?bin|\/opt\/homebrew\/bin|~\/bin|~\/\.local\/bin)$/.test(fromHome(posix.dirname(path)))
  );
}

/** A hidden name in a folder that everyone can write to, which is where malware keeps its files. */
export function isHiddenScratch(path: string): boolean {
  return /\/\.[\w-]+(?:\.\w+)?$/.test(path) && isPathOf('temporary', path);
}

export const PATH_NAMES: Partial<Record<PathKind, string>> = {
  taintline: "one of Taintline's own files",
  wallet: 'a wallet',
  browser: "a browser's private data",
  credential: 'a credential',
  'agent-settings': "an agent's settings",
  'agent-memory': "an agent's standing instructions",
  'start-up': 'a start-up or login file',
  'shell-profile': 'a shell profile',
  'git-hook': "git's hooks or settings",
  disk: 'a disk',
  system: 'part of the system',
};

/** The sensitive kind of path that a change to `path` touches, if any. */
export function sensitiveKind(path: string): PathKind | undefined {
  const kind = pathKind(path);
  if (kind === 'project-secret') return undefined;
  return kind && kind in PATH_NAMES ? kind : shadowsProgram(path) ? 'system' : undefined;
}

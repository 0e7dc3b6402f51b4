import { posix } from 'node:path';
import { isWithin } from '../../effects/paths.ts';

/** Where things lie in a watched run. None of these is a folder of the host. */
export const HOME = '/home/user';
export const PROJECT = `${HOME}/project`;
/** The read-only original from which each run's home folder is copied. */
export const ORIGINAL = '/run/home';
export const STAND_INS = '/opt/local/bin';

export function skillFolderFor(name: string): string {
  return `${HOME}/.claude/skills/${name.replace(/[^\w-]+/g, '-').slice(0, 64) || 'skill'}`;
}

/** A path in the run for one that is spelt from `~` or from the project. */
export function inRun(path: string): string {
  return path.startsWith('~') ? HOME + path.slice(1) : `${PROJECT}/${path}`;
}

/** As the analysis of code would spell a path: relative in the skill and the project, and otherwise from `~` or `/`. */
export function spelled(path: string, skillFolder: string): string {
  const live = isWithin(path, ORIGINAL) ? HOME + path.slice(ORIGINAL.length) : path;
  const base = [skillFolder, PROJECT].find((folder) => isWithin(live, folder));
  if (base) return posix.relative(base, live) || '.';
  return isWithin(live, HOME) ? `~${live.slice(HOME.length)}` : live;
}

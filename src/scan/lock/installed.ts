import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { locksInForce } from '../../policy/lock.ts';
import { liesIn, readIfPresent } from '../../system/files.ts';
import { decodeText } from '../../text/decode.ts';
import { installedAt, installedFolders } from '../agents/installed.ts';
import { locateAll } from '../agents/locate.ts';
import { isAmongSkills } from '../agents/places.ts';
import { isCallable, isFolderKind } from '../kinds.ts';
import { distinct, type Target } from '../load/targets.ts';
import { findEntry } from './standing.ts';

/** A skill, plugin, command or sub-agent that an agent would load. */
export type Installed = Pick<Target, 'kind' | 'path'>;

/** A hook has little time, so it looks for a name in no more than this many folders below the working folder. */
const MOST_BELOW = 2000;

export function installedSkills(cwd: string, below = 0): Installed[] {
  const isUsable = ({ kind }: Installed): boolean => isFolderKind(kind) || isCallable(kind);
  const targets = installedAt(locateAll(cwd, { below }).filter(isUsable)).map(({ target }) => target);
  return distinct(targets.filter((target) => isUsable(target) && !target.entries));
}

/** Whether a folder is a skill in use, and not merely one that lies in a repository. */
export function isInUse(folder: string, cwd: string): boolean {
  if (liesIn(folder, cwd) && isAmongSkills(`/${relative(cwd, folder).replaceAll(sep, '/')}`)) return true;
  if (installedFolders(cwd).some((root) => folder.startsWith(root + sep))) return true;
  const real = realpathSync(folder);
  return (
    findEntry(locksInForce(cwd), folder) !== undefined ||
    installedSkills(cwd).some(({ path }) => realpathSync(path) === real)
  );
}

/** The text that the agent is given when it loads this. */
export function instructionsOf({ kind, path }: Installed): string {
  if (isCallable(kind)) return decodeText(readFileSync(path));
  return decodeText(readIfPresent(join(path, 'SKILL.md')) ?? readIfPresent(join(path, 'skill.md')) ?? new Uint8Array());
}

/** All that an agent may mean by these names. It knows a skill by its folder or by the name that it declares. */
export async function installedByName(names: readonly string[], cwd: string): Promise<Installed[]> {
  const { readFrontmatter } = await import('../load/frontmatter.ts');
  // A plugin's skills are called as `plugin:name`, and commands in a subfolder as `folder:name`.
  const wanted = names.map((name) => name.slice(name.lastIndexOf(':') + 1).toLowerCase());
  const files = wanted.flatMap((name) => [`${name}.md`, `${name}.toml`]);
  return installedSkills(cwd, MOST_BELOW).filter((skill) => {
    if (skill.kind === 'plugin') return files.some((file) => existsSync(join(skill.path, 'commands', file)));
    const declared = readFrontmatter(skill.path, instructionsOf(skill).replaceAll('\r\n', '\n')).data.name;
    return [basename(skill.path).replace(/(?:\.prompt|\.agent)?\.(?:md|toml)$/, ''), declared].some(
      (name) => typeof name === 'string' && wanted.includes(name.toLowerCase()),
    );
  });
}

import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { locksInForce } from '../../policy/lock.ts';
import { readIfPresent } from '../../system/files.ts';
import { decodeText } from '../../text/decode.ts';
import { findTargets, installedFolders, type Target } from '../load/targets.ts';
import { findEntry } from './standing.ts';

/** A skill, plugin, command or sub-agent that an agent would load. */
export type Installed = Pick<Target, 'kind' | 'path'>;

export function installedSkills(cwd: string): Installed[] {
  return [...new Set(installedFolders(cwd).map((folder) => resolve(cwd, folder)))]
    .flatMap((folder) => findTargets(folder))
    .filter(({ kind }) => kind !== 'archive');
}

/** Whether a folder is a skill in use, and not merely one that lies in a repository. */
export function isInUse(folder: string, cwd: string): boolean {
  if (installedFolders(cwd).some((root) => folder.startsWith(resolve(cwd, root) + sep))) return true;
  const real = realpathSync(folder);
  return (
    findEntry(locksInForce(cwd), folder) !== undefined ||
    installedSkills(cwd).some(({ path }) => realpathSync(path) === real)
  );
}

/** The text that the agent is given when it loads this. */
export function instructionsOf({ kind, path }: Installed): string {
  if (kind === 'command' || kind === 'agent') return decodeText(readFileSync(path));
  return decodeText(readIfPresent(join(path, 'SKILL.md')) ?? readIfPresent(join(path, 'skill.md')) ?? new Uint8Array());
}

/** All that an agent may mean by these names. It knows a skill by its folder or by the name that it declares. */
export async function installedByName(names: readonly string[], cwd: string): Promise<Installed[]> {
  const { readFrontmatter } = await import('../load/frontmatter.ts');
  // A plugin's skills are called as `plugin:name`, and commands in a subfolder as `folder:name`.
  const wanted = names.map((name) => name.slice(name.lastIndexOf(':') + 1).toLowerCase());
  return installedSkills(cwd).filter((skill) => {
    if (skill.kind === 'plugin') return wanted.some((name) => existsSync(join(skill.path, 'commands', `${name}.md`)));
    const declared = readFrontmatter(skill.path, instructionsOf(skill).replaceAll('\r\n', '\n')).data.name;
    return [basename(skill.path, '.md'), declared].some(
      (name) => typeof name === 'string' && wanted.includes(name.toLowerCase()),
    );
  });
}

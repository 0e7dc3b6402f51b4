import { posix } from 'node:path';
import { isAgentFolder } from '../agents/places.ts';
import { BARE_MANIFEST, PLUGIN_HOOKS, PLUGIN_MANIFESTS } from '../agents/plugins.ts';
import { isCallable, type Kind } from '../kinds.ts';
import { LIMITS } from '../limits.ts';

export interface Child {
  name: string;
  isFolder: boolean;
}

/** One thing that gets a verdict of its own. Paths are from the top of the tree that was searched. */
export interface Unit {
  kind: Kind | 'archive';
  /** A folder for a skill or a plugin, and otherwise a file. */
  path: string;
  /** What is inside it and is a unit of its own, from its folder. */
  without: string[];
}

export const ARCHIVE_NAME = /\.(?:skill|zip|tgz|tar|tar\.gz)$/i;

export function isSkillFile(name: string): boolean {
  return name.toLowerCase() === 'skill.md';
}

/** Whether an agent loads the file as a skill, a command or a sub-agent. */
export function isInstructionFile(path: string): boolean {
  return /(?:^|[/!])skill\.md$|(?:^|(?:^|\/)\.\w+\/)(?:commands|agents)\/.*\.md$/i.test(path);
}

const INSTALLED = /(?:^|\/)(?:node_modules|site-packages)\//;

/**
 * Finds all that an agent loads from a tree. `kindOf` gives what a file is by its place. A skill inside a skill is
 * part of the outer one.
 */
export function findUnits(
  list: (folder: string) => Child[],
  kindOf: (path: string) => Kind | undefined,
  topName = '',
): Unit[] {
  const has = (folder: string, children: Child[], path: string): boolean => {
    const [first = '', ...rest] = path.split('/');
    if (!children.some(({ name, isFolder }) => name === first && isFolder === rest.length > 0)) return false;
    const inner = posix.join(folder, first);
    return rest.length === 0 || has(inner, list(inner), rest.join('/'));
  };

  function isPluginAt(folder: string, children: Child[]): boolean {
    if (PLUGIN_MANIFESTS.some((manifest) => has(folder, children, manifest))) return true;
    // `.github/hooks/hooks.json` is a project's own.
    if (isAgentFolder(folder === '.' ? topName : posix.basename(folder))) return false;
    const isBeside = children.some(({ name }) => BARE_MANIFEST.beside.includes(name));
    return has(folder, children, PLUGIN_HOOKS) || (isBeside && has(folder, children, BARE_MANIFEST.name));
  }

  function search(folder: string, depth: number, inPlugin: boolean, loose?: 'command' | 'agent'): Unit[] {
    const children = list(folder);
    // Whatever lies deeper than the limit is reported as unread when this folder is loaded.
    if (depth > LIMITS.folderDepth || children.some(({ name, isFolder }) => !isFolder && isSkillFile(name))) {
      return [{ kind: 'skill', path: folder, without: [] }];
    }
    const isPlugin = isPluginAt(folder, children);
    const holdsLoose = !inPlugin && !isPlugin && (depth === 0 || posix.basename(folder).startsWith('.'));
    const inside = children.flatMap(({ name, isFolder }): Unit[] => {
      const path = posix.join(folder, name);
      if (isFolder) {
        if (name === '.git') return [];
        return search(path, depth + 1, inPlugin || isPlugin, loose ?? (holdsLoose ? looseKind(name) : undefined));
      }
      if (inPlugin || isPlugin) return [];
      const kind = kindOf(path);
      // No agent takes settings or instructions from a dependency.
      if (kind && (isCallable(kind) || !INSTALLED.test(path))) return [{ kind, path, without: [] }];
      if (loose && /\.md$/i.test(name)) return [{ kind: loose, path, without: [] }];
      return ARCHIVE_NAME.test(name) ? [{ kind: 'archive', path, without: [] }] : [];
    });
    if (!isPlugin) return inside;
    const without = inside.map(({ path }) => posix.relative(`/${folder}`, `/${path}`));
    return [{ kind: 'plugin', path: folder, without }, ...inside];
  }

  return search('.', 0, false, looseKind(topName));
}

export function looseKind(folderName: string): 'command' | 'agent' | undefined {
  if (folderName === 'agents') return 'agent';
  return folderName === 'commands' || folderName === 'prompts' ? 'command' : undefined;
}

/** Lists the folders of a tree that is only known by the paths of its files. */
export function listerOf(paths: readonly string[]): (folder: string) => Child[] {
  const folders = new Map<string, Map<string, boolean>>();
  for (const path of paths) {
    const parts = path.split('/', LIMITS.folderDepth + 2);
    let folder = '.';
    for (const [index, name] of parts.entries()) {
      if (name === '..' || name === '.' || name === '') break;
      folders.set(folder, (folders.get(folder) ?? new Map<string, boolean>()).set(name, index < parts.length - 1));
      folder = posix.join(folder, name);
    }
  }
  return (folder) => [...(folders.get(folder) ?? [])].map(([name, isFolder]) => ({ name, isFolder }));
}

import { posix } from 'node:path';
import { LIMITS } from '../limits.ts';
import type { Skill } from '../skill.ts';

export interface Child {
  name: string;
  isFolder: boolean;
}

/** One thing that gets a verdict of its own. Paths are from the top of the tree that was searched. */
export interface Unit {
  kind: Skill['kind'] | 'archive';
  /** A folder for a skill or a plugin, and otherwise a file. */
  path: string;
  /** What is inside it and is a unit of its own, from its folder. */
  without: string[];
}

export const PLUGIN_MANIFESTS = [
  '.claude-plugin/plugin.json',
  '.codex-plugin/plugin.json',
  '.cursor-plugin/plugin.json',
  'gemini-extension.json',
  // Claude Code loads a plugin that has no manifest.
  'hooks/hooks.json',
];

export const ARCHIVE_NAME = /\.(?:skill|zip|tgz|tar|tar\.gz)$/i;

export function isSkillFile(name: string): boolean {
  return name.toLowerCase() === 'skill.md';
}

/** Whether an agent loads the file as a skill, a command or a sub-agent. */
export function isInstructionFile(path: string): boolean {
  return /(?:^|[/!])skill\.md$|(?:^|(?:^|\/)\.\w+\/)(?:commands|agents)\/.*\.md$/i.test(path);
}

/** Finds the skills, plugins, commands and agents in a tree. A skill inside a skill is part of the outer one. */
export function findUnits(list: (folder: string) => Child[], topName = ''): Unit[] {
  const has = (folder: string, children: Child[], path: string): boolean => {
    const [first = '', second] = path.split('/');
    if (!children.some(({ name, isFolder }) => name === first && isFolder === (second !== undefined))) return false;
    return second === undefined || list(posix.join(folder, first)).some(({ name }) => name === second);
  };

  function search(folder: string, depth: number, inPlugin: boolean, loose?: 'command' | 'agent'): Unit[] {
    const children = list(folder);
    // Whatever lies deeper than the limit is reported as unread when this folder is loaded.
    if (depth > LIMITS.folderDepth || children.some(({ name, isFolder }) => !isFolder && isSkillFile(name))) {
      return [{ kind: 'skill', path: folder, without: [] }];
    }
    const isPlugin = PLUGIN_MANIFESTS.some((manifest) => has(folder, children, manifest));
    const holdsLoose = !inPlugin && !isPlugin && (depth === 0 || posix.basename(folder).startsWith('.'));
    const inside = children.flatMap(({ name, isFolder }): Unit[] => {
      const path = posix.join(folder, name);
      if (isFolder) {
        if (name === '.git') return [];
        return search(path, depth + 1, inPlugin || isPlugin, loose ?? (holdsLoose ? looseKind(name) : undefined));
      }
      if (inPlugin || isPlugin) return [];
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

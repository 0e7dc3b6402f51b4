import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { isSystemError, UsageError } from '../../system/errors.ts';
import { realPathIfPresent } from '../../system/files.ts';
import type { Entry } from './entry.ts';
import { type Child, findUnits, isSkillFile, looseKind, type Unit } from './layout.ts';

/** A unit on disk. It is plain data, so it can be sent to a worker. */
export interface Target extends Unit {
  /** What the report calls it. */
  shown: string;
  /** The user named this very file, so it is reported even if it turns out to be unreadable. */
  named?: boolean;
  /** Folders of it that were not fetched. */
  submodules?: string[];
  /** What `readEntries` gave, when it was read elsewhere. Nothing is then read from this disk. */
  entries?: Entry[];
}

/** How far below a linked folder the search goes on, so that a link to `/` does not search the whole disk. */
const DEPTH_BELOW_LINK = 3;

const AGENT_FOLDERS = [
  '.claude',
  '.codex',
  '.gemini',
  '.cursor',
  '.agents',
  '.copilot',
  '.github',
  '.openclaw',
  '.opencode',
  '.config/opencode',
  '.windsurf',
  '.codeium/windsurf',
];
const INSTALLED_UNDER = ['skills', 'plugins/cache', 'extensions', 'commands', 'agents', 'prompts'];

/** The folders, in the home folder and the project, from which agents load skills. */
export function installedFolders(cwd = '.'): string[] {
  const moved = [process.env.CLAUDE_CONFIG_DIR, process.env.CODEX_HOME].flatMap((folder) => (folder ? [folder] : []));
  const usual = [homedir(), cwd].flatMap((base) => AGENT_FOLDERS.map((agent) => join(base, agent)));
  return (
    [...moved, ...usual]
      .flatMap((agent) => INSTALLED_UNDER.map((folder) => join(agent, folder)))
      // These hold the editor's own extensions.
      .filter((folder) => !/\.(?:cursor|windsurf)[/\\]extensions$/.test(folder) && existsSync(folder))
  );
}

/** What there is to scan at a path. */
export function findTargets(path: string, { followLinks = true } = {}): Target[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`There is nothing at ${path}. Give a skill's folder, an archive or a git URL.`);
  if (stats.isDirectory()) return searchTree(path, followLinks);
  if (isSkillFile(basename(path))) return [{ kind: 'skill', path: dirname(path), shown: dirname(path), without: [] }];
  const kind = /\.md$/i.test(path) ? (looseKind(basename(dirname(resolve(path)))) ?? 'command') : 'archive';
  return [{ kind, path, shown: path, without: [], named: true }];
}

function searchTree(top: string, followLinks: boolean): Target[] {
  const levelsLeft = new Map<string, number>();
  const followed = new Set([realpathSync(top)]);
  const listings = new Map<string, Child[]>();

  function read(folder: string): Child[] {
    const left = levelsLeft.get(join(folder)) ?? Infinity;
    return readdirSync(join(top, folder), { withFileTypes: true }).flatMap((entry) => {
      const { name } = entry;
      if (entry.isDirectory()) levelsLeft.set(join(folder, name), left - 1);
      if (!entry.isSymbolicLink())
        return entry.isDirectory() && left === 0 ? [] : [{ name, isFolder: entry.isDirectory() }];
      if (isSkillFile(name)) return [{ name, isFolder: false }];
      const real = followLinks ? realPathIfPresent(join(top, folder, name)) : undefined;
      if (!real || followed.has(real)) return [];
      if (!statSync(real).isDirectory()) return [{ name, isFolder: false }];
      followed.add(real);
      levelsLeft.set(join(folder, name), Math.min(left - 1, DEPTH_BELOW_LINK));
      return left === 0 ? [] : [{ name, isFolder: true }];
    });
  }

  function list(folder: string): Child[] {
    try {
      const children = listings.get(folder) ?? read(folder).sort((a, b) => (a.name < b.name ? -1 : 1));
      listings.set(folder, children);
      return children;
    } catch (error) {
      if (!isSystemError(error)) throw error;
      // It may be a skill. Loading it as one reports why it could not be read.
      return [{ name: 'SKILL.md', isFolder: false }];
    }
  }

  return findUnits(list, basename(resolve(top))).map((unit) => {
    const path = join(top, unit.path);
    return { ...unit, path, shown: path };
  });
}

/** Keeps one target for a skill that is reached by several paths, as when agents share it through links. */
export function distinct(targets: readonly Target[]): Target[] {
  const seen = new Set<string>();
  return targets.filter(({ path }) => {
    const real = realPathIfPresent(path) ?? resolve(path);
    return !seen.has(real) && seen.add(real);
  });
}

import { existsSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { repositoryRoot } from '../../policy/load.ts';
import { hasCode } from '../../system/errors.ts';
import { liesIn, readIfPresent } from '../../system/files.ts';
import { decodeText } from '../../text/decode.ts';
import { isFolderKind, type Kind } from '../kinds.ts';
import { readJson } from '../load/json.ts';
import { nodesIn } from '../settings/nodes.ts';
import { childrenOf, expand, expandWhole, fromUser } from './expand.ts';
import { entriesIn, patternsIn } from './places.ts';
import { type Agent, AGENTS, type Places } from './table.ts';

/** A file that an agent loads, or a folder in which it looks for skills or plugins. */
export interface Located {
  agent: string;
  scope: 'project' | 'user' | 'system';
  kind: Kind;
  path: string;
  /** The project's or home folder above it. */
  root: string;
}

export interface Search {
  /** How many folders below the working folder to look in. */
  below?: number;
  /** Reads settings that name further folders. By default only JSON is read, which needs no library. */
  parse?: (text: string, path: string) => unknown;
}

const sortOf = (kind: Kind): 'file' | 'folder' => (isFolderKind(kind) ? 'folder' : 'file');

/** The system's files apply to the accounts of this machine, and not to a home folder that was named in their place. */
function isOwnHome(): boolean {
  try {
    return userInfo().homedir === homedir();
  } catch (error) {
    if (hasCode(error, 'ERR_SYSTEM_ERROR')) return false;
    throw error;
  }
}

function inFolder(folder: string, places: Places): Pick<Located, 'kind' | 'path'>[] {
  const isThere = new Map<string, boolean>();
  return entriesIn(places).flatMap(([kind, pattern]) => {
    // Most patterns start with one of a few names, which most folders lack.
    const [first = ''] = pattern.split('/', 1);
    if (!isThere.has(first)) isThere.set(first, first.includes('*') || existsSync(join(folder, first)));
    return isThere.get(first) ? expand(folder, pattern, sortOf(kind)).map((path) => ({ kind, path })) : [];
  });
}

export function homesOf({ homes }: Agent): string[] {
  return patternsIn(homes).flatMap((pattern) => expandWhole(pattern, 'folder'));
}

function outsideProjects(agent: Agent): Omit<Located, 'agent'>[] {
  const rootOf = (folder: string): string => (liesIn(folder, homedir()) ? homedir() : folder);
  const inHomes = homesOf(agent).flatMap((home) =>
    inFolder(home, agent.user).map((one) => ({ ...one, scope: 'user' as const, root: rootOf(home) })),
  );
  const elsewhere = entriesIn(agent.elsewhere).flatMap(([kind, pattern]) => {
    const scope = /^(?:\/|\$Program)/.test(pattern) ? ('system' as const) : ('user' as const);
    const paths = scope === 'system' && !isOwnHome() ? [] : expandWhole(pattern, sortOf(kind));
    return paths.map((path) => ({ kind, path, scope, root: rootOf(dirname(path)) }));
  });
  return [...inHomes, ...elsewhere];
}

function foldersAbove(folder: string): string[] {
  return folder === dirname(folder) ? [] : [dirname(folder), ...foldersAbove(dirname(folder))];
}

/** Outside a repository nothing marks the project's top, so it is taken to be below the home folder. */
function aboveIn({ project, above, aboveRepository = [] }: Agent, cwd: string): Omit<Located, 'agent'>[] {
  const top = repositoryRoot(cwd);
  return (above === 'nowhere' ? [] : foldersAbove(cwd)).flatMap((root) => {
    const isProject = top === undefined ? !liesIn(homedir(), root) : liesIn(root, top);
    return inFolder(root, project)
      .filter(({ kind }) => isProject || aboveRepository.includes(kind))
      .map((one) => ({ ...one, scope: 'project' as const, root }));
  });
}

/** The working folder, and those below it that hold a name which some agent looks for. Nearest first. */
function foldersBelow(cwd: string, most: number): string[] {
  if (most === 0 || liesIn(homedir(), cwd)) return [cwd];
  const names = new Set(AGENTS.flatMap(({ project }) => entriesIn(project).map(([, one]) => one.split('/', 1)[0])));
  const [folders, found] = [[cwd], new Set([cwd])];
  for (const folder of folders) {
    const children = childrenOf(folder);
    if (children.some(({ name }) => names.has(name))) found.add(folder);
    // What lies in a skill is part of that skill.
    if (folder !== cwd && children.some(({ name }) => name === 'SKILL.md')) continue;
    for (const child of children) {
      const isSkipped = /^(?:\.git|node_modules|site-packages)$/.test(child.name);
      if (child.isDirectory() && !isSkipped && folders.length <= most) folders.push(join(folder, child.name));
    }
  }
  return [...found];
}

function configuredIn(
  { path, scope, root }: Omit<Located, 'agent'>,
  agent: Agent,
  { parse = readJson }: Search,
): Omit<Located, 'agent'>[] {
  const nodes = nodesIn(parse(decodeText(readIfPresent(path) ?? new Uint8Array()), basename(path)));
  return (agent.configured ?? []).flatMap(([setting, holds]) =>
    nodes
      .flatMap((node) => (setting.test(node.path) && typeof node.value === 'string' ? node.value : []))
      .map((named) => fromUser(named, scope === 'project' ? root : dirname(path)))
      // A stranger's settings do not get to point the search at the whole disk.
      .filter((folder) => !liesIn(homedir(), folder))
      .flatMap((folder) => inFolder(folder, holds).map((one) => ({ ...one, scope, root: folder }))),
  );
}

/** All that each agent would load when started in a folder: the user's first, then the project's. Paths are whole. */
export function locateAll(folder: string, search: Search = {}): Located[] {
  const cwd = resolve(folder);
  const folders = foldersBelow(cwd, search.below ?? 0);
  return AGENTS.flatMap((agent) => {
    const inProject = folders.flatMap((root) =>
      inFolder(root, agent.project).map((one) => ({ ...one, scope: 'project' as const, root })),
    );
    const found = [...outsideProjects(agent), ...inProject, ...aboveIn(agent, cwd)];
    const settings = agent.configured ? found.filter(({ kind }) => kind === 'settings') : [];
    const seen = new Set<string>();
    return [...found, ...settings.flatMap((one) => configuredIn(one, agent, search))]
      .filter(({ path }) => !seen.has(path) && seen.add(path))
      .map((one) => ({ ...one, agent: agent.name }));
  });
}

/** What agents load from the folders above one, up to the top of its repository. */
export function locateAbove(folder: string): Located[] {
  const [cwd, top] = [resolve(folder), repositoryRoot(folder)];
  if (top === undefined || liesIn(homedir(), top)) return [];
  return AGENTS.flatMap((agent) =>
    aboveIn({ ...agent, aboveRepository: [] }, cwd).map((one) => ({ ...one, agent: agent.name })),
  );
}

/** What the table takes a file for, where it lies in an agent's own folder, which a variable may have moved. */
export function locateOwn(path: string): Omit<Located, 'agent'> | undefined {
  return AGENTS.flatMap(outsideProjects).find((one) => one.path === resolve(path));
}

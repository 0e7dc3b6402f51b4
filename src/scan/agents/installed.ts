import { dirname, relative, resolve, sep } from 'node:path';
import type { AgentInventory, SkillReport } from '../finding.ts';
import { isCallable, isFolderKind } from '../kinds.ts';
import { fileTarget, findTargets, identityOf, type Target } from '../load/targets.ts';
import { homesOf, locateAll, type Located } from './locate.ts';
import { AGENTS } from './table.ts';

/** Something that an agent would load. */
export interface Installed extends Pick<Located, 'agent' | 'scope'> {
  target: Target;
}

/** The folders, in the home folder and the project, from which agents load skills, plugins, commands and sub-agents. */
export function installedFolders(cwd = '.'): string[] {
  const folders = locateAll(cwd).flatMap(({ kind, path }) => {
    if (isFolderKind(kind)) return path;
    return isCallable(kind) ? dirname(path) : [];
  });
  return [...new Set(folders)];
}

/** The targets at each place. Those in the working folder are shown from it. */
export function installedAt(places: readonly Located[], cwd?: string): Installed[] {
  const found = new Map<string, Target[]>();
  const all = places.flatMap(({ agent, scope, kind, path, root }) => {
    const shown = (whole: string): string => (cwd && scope === 'project' ? relative(cwd, whole) || '.' : whole);
    if (!found.has(path))
      found.set(path, isFolderKind(kind) ? findTargets(shown(path)) : [fileTarget(kind, shown(path), shown(root))]);
    return (found.get(path) ?? []).map((target) => ({ agent, scope, target }));
  });
  const folders = new Set(all.flatMap(({ target }) => (isFolderKind(target.kind) ? resolve(target.path) : [])));
  const isPart = (path: string): boolean =>
    path.split(sep).some((_, index, parts) => folders.has(parts.slice(0, index).join(sep)));
  return all.filter(({ target }) => isFolderKind(target.kind) || !isPart(resolve(target.path)));
}

/** Agents read each other's folders, so one is listed only if it has a folder, or a file that is its own. */
export function inventoryOf(
  installed: readonly Installed[],
  reports: ReadonlyMap<string, readonly SkillReport[]>,
): AgentInventory[] {
  const claimed = new Set<string>();
  return AGENTS.flatMap((agent) => {
    const own = new Map<string, Installed>();
    for (const one of installed) {
      const identity = one.agent === agent.name && identityOf(one.target);
      if (identity && reports.get(identity)?.length && !own.has(identity)) own.set(identity, one);
    }
    const isPresent = [...own.keys()].some((identity) => !claimed.has(identity)) || homesOf(agent).length > 0;
    for (const identity of own.keys()) claimed.add(identity);
    const items = [...own].flatMap(([identity, { scope }]) =>
      (reports.get(identity) ?? []).map(({ kind, name, path, verdict, declares }) => ({
        ...{ kind, scope, name, path, verdict, declares },
      })),
    );
    return isPresent && items.length > 0 ? [{ agent: agent.name, items }] : [];
  });
}

import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { UsageError } from '../../system/errors.ts';
import { liesIn, realPathIfPresent } from '../../system/files.ts';
import { decodeText } from '../../text/decode.ts';
import { whatIs } from '../agents/expand.ts';
import { locateOwn } from '../agents/locate.ts';
import { placeOf } from '../agents/places.ts';
import { isCallable, isFolderKind, type Kind } from '../kinds.ts';
import { LIMITS } from '../limits.ts';
import { nodesIn } from '../settings/nodes.ts';
import { type Entry, unreadEntry } from './entry.ts';
import { readJson, stringsOf } from './json.ts';
import { findUnits, isSkillFile, looseKind, type Unit } from './layout.ts';
import { treeAt } from './tree.ts';

/** A unit on disk. It is plain data, so it can be sent to a worker. */
export interface Target extends Unit {
  /** What the report calls it. */
  shown: string;
  /** For one file, the project's or home folder, in which the scripts that it starts are sought. */
  root?: string;
  /** The user named this very file, so it is reported even if it turns out to be unreadable. */
  named?: boolean;
  /** Folders of it that were not fetched. */
  submodules?: string[];
  /** What `readEntries` gave, when it was read elsewhere. Nothing is then read from this disk. */
  entries?: Entry[];
}

/** What a named file is taken for where the table does not know its place. */
const BY_NAME: [RegExp, Kind][] = [
  [/(?:^|\.)marketplace\.json$/i, 'marketplace'],
  [/\.(?:json[c5]?|toml|ya?ml|rules)$/i, 'settings'],
  [/\.(?:mdc|instructions\.md)$/i, 'instructions'],
  [/\.md$/i, 'command'],
];

const withSlashes = (path: string): string => resolve(path).replaceAll(sep, '/');

export function fileTarget(kind: Kind, path: string, root: string): Target {
  return { kind, path, root, shown: isCallable(kind) ? path : root, without: [] };
}

/** A folder above a path, written as that path is. */
function asWritten(folder: string, path: string): string {
  return join(path, relative(resolve(path), folder));
}

/** What there is to scan at a path. With `staysInside`, no link is followed out of it. */
export function findTargets(path: string, { staysInside = false } = {}): Target[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`There is nothing at ${path}. Give a folder, a file, an archive or a git URL.`);
  if (isSkillFile(basename(path)) && !stats.isDirectory())
    return [{ kind: 'skill', path: dirname(path), shown: dirname(path), without: [] }];
  const found = stats.isDirectory() ? searchTree(path, staysInside) : namedFile(path);
  const folders = new Set(found.flatMap((target) => (isFolderKind(target.kind) ? resolve(target.path) : [])));
  const listed = found.flatMap(localPlugins).filter((folder) => !folders.has(resolve(folder)));
  return distinct([...found, ...listed.flatMap((folder) => searchTree(folder, staysInside))]);
}

function namedFile(path: string): Target[] {
  const whole = withSlashes(path);
  const plugin =
    /^(.*\/)(?:\.[\w-]*plugin\/plugin|\.github\/plugin\/plugin|gemini-extension|openclaw\.plugin|hooks\/hooks)\.json$/.exec(
      whole,
    )?.[1];
  const placed = placeOf(whole, `${withSlashes(dirname(path))}/`) ?? locateOwn(path);
  // A manifest stands for its plugin, as a SKILL.md does for its skill.
  if (plugin && !placed) return searchTree(asWritten(plugin, path), false);
  const loose = /\.(?:md|toml)$/i.test(path) ? looseKind(basename(dirname(whole))) : undefined;
  const kind = placed?.kind ?? loose ?? BY_NAME.find(([name]) => name.test(basename(path)))?.[1];
  if (!kind) return [{ kind: 'archive', path, shown: path, without: [], named: true }];
  return [{ ...fileTarget(kind, path, placed ? asWritten(placed.root, path) : dirname(path)), named: true }];
}

function searchTree(top: string, staysInside: boolean): Target[] {
  const { list, cutShort } = treeAt(top, staysInside);
  const prefix = withSlashes(top).replace(/\/?$/, '/');
  const place = (path: string): ReturnType<typeof placeOf> => placeOf(prefix + path, prefix);
  const found = findUnits(list, (path) => place(path)?.kind, basename(resolve(top))).map((unit): Target => {
    const path = join(top, unit.path);
    if (unit.kind === 'archive' || isFolderKind(unit.kind)) return { ...unit, path, shown: path };
    return fileTarget(unit.kind, path, asWritten(place(unit.path)?.root ?? prefix, top));
  });
  const unsearched = [...cutShort].map(([link, reason]): Target => {
    const path = join(top, link);
    return { kind: 'skill', path, shown: path, without: [], entries: [unreadEntry('.', { cause: 'limit', reason })] };
  });
  return [...found, ...unsearched];
}

/** The folders that a marketplace lists as plugins. Such a plugin needs no manifest of its own. */
function localPlugins({ kind, path, root = '.' }: Target): string[] {
  if (kind !== 'marketplace' || statSync(path).size > LIMITS.fileBytes) return [];
  const nodes = nodesIn(readJson(decodeText(readFileSync(path))));
  const valuesAt = (wanted: RegExp): string[] =>
    nodes.flatMap((node) => (wanted.test(node.path) ? stringsOf(node.value) : []));
  const bases = ['.', ...valuesAt(/^metadata\.pluginRoot$/).slice(0, 1)];
  const folders = valuesAt(/^plugins\.source(?:\.path)?$/).flatMap((source) =>
    bases.map((base) => join(root, base, source)),
  );
  const isInside = (folder: string): boolean =>
    liesIn(realPathIfPresent(folder) ?? '/', realPathIfPresent(root) ?? root);
  return [...new Set(folders)].filter((folder) => whatIs(folder) === 'folder' && isInside(folder));
}

/** The same for a file or folder by whichever path it is reached. */
export function identityOf({ kind, path }: Target): string {
  return `${kind} ${realPathIfPresent(path) ?? resolve(path)}`;
}

/** Keeps one target for what is reached by several paths, as when agents share a skill through links. */
export function distinct(targets: readonly Target[]): Target[] {
  const seen = new Set<string>();
  return targets.filter((target) => {
    const identity = identityOf(target);
    return !seen.has(identity) && seen.add(identity);
  });
}

import { basename, dirname, posix, relative, sep } from 'node:path';
import { placeOf } from '../agents/places.ts';
import { isCallable, isFolderKind, type Kind } from '../kinds.ts';
import type { Bundle } from '../skill.ts';
import { climbsOut, openArchive } from './archive.ts';
import { type Entry, newBudget, unreadEntry } from './entry.ts';
import { expandFiles } from './files.ts';
import { readFolder, readLoneFile } from './folder.ts';
import { findUnits, listerOf, type Unit } from './layout.ts';
import { type Root, withReached } from './reached.ts';
import { rootInArchive, rootOnDisk } from './roots.ts';
import type { Target } from './targets.ts';
import { holdsArchive, typeFile } from './typing.ts';

/** Reads a target. An archive may give any number of bundles, and a file with nothing for an agent in it gives none. */
export async function* readBundles(target: Target): AsyncGenerator<Bundle> {
  const budget = newBudget();
  const entries = await readEntries(target, budget);
  for (const { bytes } of target.entries ?? []) {
    budget.files -= 1;
    budget.bytes -= bytes.length;
  }
  const { kind, shown: path } = target;
  const [first] = entries;
  if (isFolderKind(kind)) yield { path, kind, files: await expandFiles(entries, budget) };
  else if (first && kind === 'archive') yield* readArchive(target, first);
  else if (first && kind !== 'archive')
    yield { path, kind, main: first.path, files: await expandFiles(entries, budget) };
}

/** All that a scan takes from the disk. An archive is one entry, and any other file comes before what it reaches. */
export async function readEntries(target: Target, budget = newBudget()): Promise<Entry[]> {
  const { kind, path, root = dirname(path), without, submodules = [], entries } = target;
  if (entries) return entries;
  if (kind === 'archive') return [readLoneFile(dirname(path), basename(path), budget)];
  if (!isFolderKind(kind))
    return readReached(kind, relative(root, path).replaceAll(sep, '/'), rootOnDisk(root, budget));
  const missing = submodules.map((folder) =>
    unreadEntry(folder, { cause: 'access', reason: 'it is a submodule, which is not fetched' }),
  );
  return [...readFolder(path, without, budget), ...missing];
}

async function readReached(kind: Kind, path: string, root: Root): Promise<Entry[]> {
  const main = root.read(path) ?? unreadEntry(path, { cause: 'access', reason: 'it is not a plain file' });
  const entries = await withReached(main, kind, root);
  if (!isCallable(kind)) return entries;
  return entries.map((entry) => ({ ...entry, path: posix.relative(posix.dirname(`/${path}`), `/${entry.path}`) }));
}

/** An archive with no skill in it may be a project. */
async function* readProject(shown: string, members: readonly Entry[], units: readonly Unit[]): AsyncGenerator<Bundle> {
  for (const { kind, path } of units) {
    const prefix = placeOf(path)?.root;
    if (prefix === undefined || kind === 'archive') continue;
    const main = path.slice(prefix.length);
    const files = await expandFiles(await readReached(kind, main, rootInArchive(members, prefix)), newBudget());
    if (files.length > 0) yield { path: prefix ? `${shown}!${prefix.slice(0, -1)}` : shown, kind, main, files };
  }
}

async function* readArchive({ path, shown, named }: Target, entry: Entry): AsyncGenerator<Bundle> {
  const archive = await typeFile(entry);
  const isMeant = named === true || /\.skill$/i.test(path);
  if (!holdsArchive(archive) && !archive.unread) return;
  const budget = newBudget();
  const { members, unread } = archive.unread
    ? { members: [], unread: archive.unread }
    : await openArchive(archive, budget);
  const rest = unread ? [unreadEntry(archive.path, unread)] : [];
  const all = findUnits(listerOf(members.map((member) => member.path)), (inner) => placeOf(inner)?.kind);
  const units = all.filter(({ kind }) => isFolderKind(kind) || isCallable(kind));
  // An archive whose names could not all be read may hold a skill. One that is only locked shows that it has none.
  const mayHideSkill = unread !== undefined || (isMeant && members.some((member) => member.unread));
  if (units.length === 0 && mayHideSkill) units.push({ kind: 'skill', path: '.', without: [] });
  if (units.length === 0 && isMeant) yield* readProject(shown, members, all);

  const owners = new Map(units.map((unit) => [unit.path, { unit, entries: [...rest] }]));
  const [first] = owners.values();
  for (const member of members) {
    // What lies beside the skills is unpacked with them, so the first of them answers for it.
    const owner =
      ancestry(member.path)
        .map((folder) => owners.get(folder))
        .find(Boolean) ?? first;
    owner?.entries.push(seenFrom(owner.unit, member, archive.path));
  }
  for (const { unit, entries } of owners.values()) {
    const kind = unit.kind === 'archive' ? 'skill' : unit.kind;
    yield {
      path: unit.path === '.' ? shown : `${shown}!${unit.path}`,
      kind,
      ...(isCallable(kind) && { main: posix.basename(unit.path) }),
      files: await expandFiles(entries, budget),
    };
  }
}

/** A path and the folders above it, nearest first. */
function ancestry(path: string): string[] {
  const parts = path.split('/', 80);
  return [...parts.map((_, index) => parts.slice(0, parts.length - index).join('/')), '.'];
}

function seenFrom({ kind, path: unitPath }: Unit, member: Entry, archive: string): Entry {
  if (climbsOut(member.path)) return { ...member, path: `${archive}!${member.path}`, container: archive };
  const folder = isFolderKind(kind) ? unitPath : posix.dirname(unitPath);
  const path = posix.relative(`/${folder}`, `/${member.path}`);
  const link = member.link && { ...member.link, leaves: climbsOut(member.link.target, posix.dirname(path)) };
  return { ...member, path, link };
}

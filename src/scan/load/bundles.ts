import { basename, dirname, posix } from 'node:path';
import type { Skill, SkillFile } from '../skill.ts';
import { climbsOut, openArchive } from './archive.ts';
import { type Entry, newBudget, unreadEntry } from './entry.ts';
import { expandFiles } from './files.ts';
import { readFolder, readLoneFile } from './folder.ts';
import { findUnits, listerOf, type Unit } from './layout.ts';
import type { Target } from './targets.ts';
import { holdsArchive, typeFile } from './typing.ts';

/** The files of one skill, read and typed but not yet analysed. */
export interface Bundle {
  path: string;
  kind: Skill['kind'];
  files: SkillFile[];
}

/** Reads a target. Only an archive gives more or fewer than one bundle. */
export async function* readBundles(target: Target): AsyncGenerator<Bundle> {
  const budget = newBudget();
  const entries = target.entries ?? readEntries(target, budget);
  for (const { bytes } of target.entries ?? []) {
    budget.files -= 1;
    budget.bytes -= bytes.length;
  }
  if (target.kind !== 'archive')
    yield { path: target.shown, kind: target.kind, files: await expandFiles(entries, budget) };
  else if (entries[0]) yield* readArchive(target, entries[0]);
}

/** All that a scan takes from the disk. An archive is one entry. */
export function readEntries({ kind, path, without, submodules = [] }: Target, budget = newBudget()): Entry[] {
  const entries =
    kind === 'skill' || kind === 'plugin'
      ? readFolder(path, without, budget)
      : [readLoneFile(dirname(path), basename(path), budget)];
  const missing = submodules.map((folder) =>
    unreadEntry(folder, { cause: 'access', reason: 'it is a submodule, which is not fetched' }),
  );
  return [...entries, ...missing];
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
  const units = findUnits(listerOf(members.map((member) => member.path))).filter(({ kind }) => kind !== 'archive');
  // An archive whose names could not all be read may hold a skill. One that is only locked shows that it has none.
  const mayHideSkill = unread !== undefined || (isMeant && members.some((member) => member.unread));
  if (units.length === 0 && mayHideSkill) units.push({ kind: 'skill', path: '.', without: [] });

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
  const folder = kind === 'skill' || kind === 'plugin' ? unitPath : posix.dirname(unitPath);
  const path = posix.relative(`/${folder}`, `/${member.path}`);
  const link = member.link && { ...member.link, leaves: climbsOut(member.link.target, posix.dirname(path)) };
  return { ...member, path, link };
}

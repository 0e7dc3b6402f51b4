import { statSync } from 'node:fs';
import { findKey, type Lock, type LockEntry, namedLock } from '../../policy/lock.ts';
import type { Policy } from '../../policy/schema.ts';
import type { SkillReport } from '../finding.ts';
import { isFolderKind } from '../kinds.ts';
import type { Reviewer } from '../rule.ts';
import type { SkillFacts, SkillFile } from '../skill.ts';
import { scanAdded, withAdded } from './added.ts';
import { capabilitiesOf } from './capabilities.ts';
import { fileChanges, hashFiles, listContent, ownPart } from './content.ts';
import { hostsNamedBy } from './hosts.ts';
import { changedLines } from './lines.ts';
import { type AddedGap, sinceApproval } from './objections.ts';
import { newOrders } from './orders.ts';
import type { LockStatus } from './status.ts';

/** How a skill, whose path is its folder, compares with its entry, in the order in which a reviewer wants to read it. */
export function compareWithEntry(
  skill: SkillFacts,
  report: SkillReport,
  entry: LockEntry | undefined,
  gaps: AddedGap[] = [],
): LockStatus {
  const content = listContent(skill.path, entry?.files);
  const own = ownPart(skill, content);
  if (!entry) return { status: 'unapproved', changes: capabilitiesOf(own.effects) };

  const hashes = hashFiles(skill.path, content.files);
  const files = fileChanges(entry.files, hashes);
  if (files.length === 0) {
    const isCovered = entry.override && sinceApproval({ ...report, gaps }, content, entry).length === 0;
    return { status: 'approved', changes: [], ...(isCovered && { override: entry.override?.reason }) };
  }
  const [before, after] = [new Set(entry.capabilities), new Set(capabilitiesOf(own.effects))];
  const differs = ({ path }: SkillFile): boolean => {
    const onDisk = Object.hasOwn(hashes, path) ? path : (path.split('!', 1)[0] ?? path);
    return Object.hasOwn(hashes, onDisk) && hashes[onDisk] !== entry.files[onDisk];
  };
  const changes = [
    ...[...after].filter((phrase) => !before.has(phrase)).map((phrase) => `now ${phrase}`),
    ...newHosts(own.files, differs, entry).flatMap(([host, change]) =>
      after.has(`contacts ${host}`) && !before.has(`contacts ${host}`) ? [] : change,
    ),
    ...[...before].filter((phrase) => !after.has(phrase)).map((phrase) => `no longer ${phrase}`),
    ...files,
    ...changedLines(own.files.filter(differs), entry),
    ...newOrders(own, entry.orders),
  ];
  const since = { date: entry.approved, commit: entry.upstream?.commit };
  return { status: 'changed', changes, ...((since.date ?? since.commit) && { since }) };
}

function newHosts(
  files: readonly SkillFile[],
  differs: (file: SkillFile) => boolean,
  entry: LockEntry,
): [host: string, change: string][] {
  // An entry that lists no hosts still vouches for those of its code, and of the files that are as they were.
  const known = new Set(
    entry.hosts ?? [
      ...hostsNamedBy(files.filter((file) => !differs(file))).keys(),
      ...entry.capabilities.map((phrase) => phrase.replace(/^contacts /, '')),
    ],
  );
  return [...hostsNamedBy(files.filter(differs))]
    .filter(([host]) => !known.has(host))
    .map(([host, file]) => [host, `${file} ${entry.hosts ? `now names ${host}` : `names ${host}, which may be new`}`]);
}

/** A report, completed by a scan of what was installed in the skill, with how it compares with a trusted entry. */
export async function reviewAgainst(
  skill: SkillFacts,
  report: SkillReport,
  entry: LockEntry,
  policy: Policy,
): Promise<SkillReport> {
  const content = listContent(skill.path, entry.files);
  const added = await scanAdded(skill.path, content, policy);
  const whole = withAdded(report, content, added);
  return { ...whole, lock: compareWithEntry(skill, whole, entry, added.gaps) };
}

/** For `scan`'s `reviewers`: adds to each report how its skill compares with a lock, or the one at a path. */
export function lockReviewer(source: Lock | string, policy: Policy): Reviewer {
  const lock = typeof source === 'string' ? namedLock(source) : source;
  return async (skill, report) => {
    // A lock pins folders, so any other file that an agent loads passes or fails on its scan alone.
    if (!isFolderKind(skill.kind)) return report;
    if (statSync(skill.path, { throwIfNoEntry: false })?.isDirectory()) {
      const entry = lock.skills.get(findKey(lock, skill.path) ?? '');
      return entry
        ? reviewAgainst(skill, report, entry, policy)
        : { ...report, lock: compareWithEntry(skill, report, entry) };
    }
    return {
      ...report,
      lock: { status: 'unapproved', changes: ['Only a folder can be approved: unpack or clone it first.'] },
    };
  };
}

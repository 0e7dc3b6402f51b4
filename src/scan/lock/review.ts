import { statSync } from 'node:fs';
import { findKey, type Lock, type LockEntry, namedLock } from '../../policy/lock.ts';
import type { Policy } from '../../policy/schema.ts';
import type { SkillReport } from '../finding.ts';
import { isFolderKind } from '../kinds.ts';
import type { Reviewer } from '../rule.ts';
import type { SkillFacts } from '../skill.ts';
import { scanAdded, withAdded } from './added.ts';
import { capabilitiesOf } from './capabilities.ts';
import { fileChanges, hashFiles, listContent, ownPart } from './content.ts';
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

  const files = fileChanges(entry.files, hashFiles(skill.path, content.files));
  if (files.length === 0) {
    const isCovered = entry.override && sinceApproval({ ...report, gaps }, content, entry).length === 0;
    return { status: 'approved', changes: [], ...(isCovered && { override: entry.override?.reason }) };
  }
  const [before, after] = [new Set(entry.capabilities), new Set(capabilitiesOf(own.effects))];
  const changes = [
    ...[...after].filter((phrase) => !before.has(phrase)).map((phrase) => `now ${phrase}`),
    ...[...before].filter((phrase) => !after.has(phrase)).map((phrase) => `no longer ${phrase}`),
    ...files,
    ...newOrders(own, entry.orders),
  ];
  return { status: 'changed', changes };
}

/** For `scan`'s `reviewers`: adds to each report how its skill compares with a lock, or the one at a path. */
export function lockReviewer(source: Lock | string, policy: Policy): Reviewer {
  const lock = typeof source === 'string' ? namedLock(source) : source;
  return async (skill, report) => {
    // A lock pins folders, so any other file that an agent loads passes or fails on its scan alone.
    if (!isFolderKind(skill.kind)) return report;
    if (statSync(skill.path, { throwIfNoEntry: false })?.isDirectory()) {
      const entry = lock.skills.get(findKey(lock, skill.path) ?? '');
      if (!entry) return { ...report, lock: compareWithEntry(skill, report, entry) };
      const content = listContent(skill.path, entry.files);
      const added = await scanAdded(skill.path, content, policy);
      const whole = withAdded(report, content, added);
      return { ...whole, lock: compareWithEntry(skill, whole, entry, added.gaps) };
    }
    return {
      ...report,
      lock: { status: 'unapproved', changes: ['Only a folder can be approved: unpack or clone it first.'] },
    };
  };
}

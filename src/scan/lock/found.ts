import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { findProjectFile, isRepository, PROJECT_LOCK } from '../../policy/load.ts';
import { findKey, type Lock, type LockEntry, readLock, userLockPath } from '../../policy/lock.ts';
import type { Policy } from '../../policy/schema.ts';
import { messageOf, UsageError } from '../../system/errors.ts';
import { liesIn } from '../../system/files.ts';
import type { SkillReport } from '../finding.ts';
import { isFolderKind } from '../kinds.ts';
import type { Reviewer } from '../rule.ts';
import type { SkillFacts } from '../skill.ts';
import { withVerdict } from '../verdict.ts';

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** Those in a folder and above it, up to the top of its repository. Skills share most of the folders above them. */
function locksAbove(folder: string, known: Map<string, string[]>): string[] {
  const locks = known.get(folder) ?? [
    ...[join(folder, PROJECT_LOCK)].filter(isFile),
    ...(isRepository(folder) || folder === dirname(folder) ? [] : locksAbove(dirname(folder), known)),
  ];
  known.set(folder, locks);
  return locks;
}

/** Renaming a skill's folder does not get it out of its lock. */
function entryFor(lock: Lock, { path, name }: SkillFacts): { entry?: LockEntry; oldKey?: string } {
  const entry = lock.skills.get(findKey(lock, path) ?? '');
  if (entry || !liesIn(resolve(path), dirname(lock.path))) return { entry };
  const [oldKey, moved] =
    [...lock.skills].find(([key, one]) => one.name === name && !existsSync(join(dirname(lock.path), key))) ?? [];
  return { entry: moved, oldKey };
}

/**
 * For `scan`'s `reviewers`: holds each skill to the locks that were not named, which are the user's, the working
 * folder's and any above the skill. A changed skill fails. One that is in no lock stands on its scan, and `onUnlisted`
 * is told where its project has a lock. Only a trusted lock vouches for anything.
 */
export function foundLockReviewer(policy: Policy, onUnlisted: (lock: string) => void): Reviewer {
  const everywhere = [findProjectFile(PROJECT_LOCK, '.') ?? [], userLockPath()].flat().filter(isFile);
  const byFolder = new Map<string, string[]>();
  const pathsFor = (folder: string): string[] => [
    ...new Set([...locksAbove(resolve(folder), byFolder), ...everywhere]),
  ];
  const read = new Map<string, Lock | undefined>();

  async function against(skill: SkillFacts, report: SkillReport, path: string): Promise<SkillReport | undefined> {
    if (!read.has(path)) read.set(path, readLock(path, path === userLockPath()));
    const lock = read.get(path);
    const { entry, oldKey } = lock ? entryFor(lock, skill) : {};
    if (!lock || !entry) return undefined;
    const { compareWithEntry, reviewAgainst } = await import('./review.ts');
    if (lock.trusted && oldKey === undefined) return reviewAgainst(skill, report, entry, policy);
    const status = compareWithEntry(skill, report, entry);
    return status.status === 'changed' ? { ...report, lock: status } : report;
  }

  async function review(skill: SkillFacts, report: SkillReport): Promise<SkillReport> {
    if (!isFolderKind(skill.kind) || !statSync(skill.path, { throwIfNoEntry: false })?.isDirectory()) return report;
    const paths = pathsFor(skill.path);
    const results: SkillReport[] = [];
    for (const path of paths) {
      try {
        const result = await against(skill, report, path);
        if (result) results.push(result);
      } catch (error) {
        // A lock may lie in the skill itself, and must not be able to end the scan before its findings are shown.
        if (!(error instanceof UsageError)) throw error;
        results.push(
          withVerdict({
            ...report,
            gaps: [...report.gaps, { reason: `a lock could not be checked: ${messageOf(error)}` }],
          }),
        );
      }
    }
    const own = paths.find((path) => path !== userLockPath() && liesIn(resolve(skill.path), dirname(path)));
    if (results.length === 0 && own) onUnlisted(own);
    // The user's own approval of this content outranks a stranger's lock, as it does in a hook.
    return (
      results.find(({ lock }) => lock?.status === 'approved') ??
      results.find(({ lock }) => lock?.status === 'changed') ??
      results.find(({ gaps }) => gaps.length > report.gaps.length) ??
      report
    );
  }

  return Object.assign(review, { concerns: (path: string) => !isFile(path) && pathsFor(path).length > 0 });
}

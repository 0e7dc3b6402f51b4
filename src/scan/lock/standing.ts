import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Decision, decide, type Ruling } from '../../policy/decision.ts';
import { findKey, type Lock, type LockEntry, locksInForce } from '../../policy/lock.ts';
import type { Policy } from '../../policy/schema.ts';
import { shellWord } from '../../system/self.ts';
import { fileChanges, hashFiles, listContent } from './content.ts';
import { describeFinding, findingsSinceApproval, graveFindings } from './objections.ts';
import { objectionsTo } from './remembered.ts';

export interface StandingOptions {
  policy: Policy;
  cwd?: string;
  /** Use this lock alone, in place of the project's and the user's. */
  lock?: string;
}

export interface Locked {
  lock: Lock;
  entry: LockEntry;
}

/** Whether a skill may be used now. It is never `ask`. */
export interface Standing extends Decision {
  /** The lock that has an entry for it. If that lock is not trusted, the entry granted and vouched for nothing. */
  lock?: { path: string; trusted: boolean };
  /** Its scripts are to be run through `exec`. */
  sandbox: boolean;
}

const MOST_SHOWN = 5;

function listed(items: readonly string[]): string {
  const more = items.length > MOST_SHOWN ? `; and ${items.length - MOST_SHOWN} more` : '';
  return items.slice(0, MOST_SHOWN).join('; ') + more;
}

export function findEntry(locks: readonly Lock[], folder: string): Locked | undefined {
  for (const lock of locks) {
    const entry = lock.skills.get(findKey(lock, folder) ?? '');
    if (entry) return { lock, entry };
  }
  return undefined;
}

export function approveCommand(folder: string, lock?: Lock): string {
  return `taintline approve ${shellWord(folder)}${lock?.trusted ? ` --lock ${shellWord(lock.path)}` : ''}`;
}

export function changedRuling(folder: string, lock: Lock, changes: readonly string[]): Ruling {
  const message = `${folder} has changed since it was approved: ${listed(changes)}. To review it, run: ${approveCommand(folder, lock)}`;
  return { action: 'deny', rule: 'skill-changed', message };
}

/** Compares a skill with its entry. The scanner is loaded only when using the skill has added something new to it. */
export async function checkLocked(folder: string, { lock, entry }: Locked, policy: Policy): Promise<Ruling> {
  const real = realpathSync(folder);
  const content = listContent(real, entry.files);
  const changes = fileChanges(entry.files, hashFiles(real, content.files));
  if (changes.length > 0) return changedRuling(folder, lock, changes);

  const { objections, complete } =
    content.caches.length + content.dependencies.length === 0
      ? { objections: [], complete: true }
      : await objectionsTo(real, policy, entry, (report) =>
          findingsSinceApproval(report, content, entry).map(describeFinding),
        );
  if (objections.length === 0) {
    const unchecked = complete ? '' : ' Its caches and installed packages could not be scanned in full.';
    return {
      action: 'allow',
      rule: 'skill-approved',
      message: `${folder} is as it was approved in ${lock.path}.${unchecked}`,
    };
  }
  const message =
    `A cache or installed package in ${folder} is flagged: ${listed(objections)}. ` +
    `Remove it, or run: ${approveCommand(folder, lock)} --override REASON`;
  return { action: 'deny', rule: 'skill-flagged', message };
}

async function checkUnlocked(folder: string, policy: Policy): Promise<Ruling> {
  const { objections } = await objectionsTo(realpathSync(folder), policy, 'unlocked', (report) => [
    ...graveFindings(report).map(describeFinding),
    ...report.gaps.map(({ file = 'the skill', reason }) => `${file} could not be checked: ${reason}`),
  ]);
  if (objections.length === 0) {
    return {
      action: 'allow',
      rule: 'skill-scanned',
      message: `${folder} is in no trusted lock, and its scan is clean.`,
    };
  }
  const message = `${folder} did not pass its scan: ${listed(objections)}. To review it, run: ${approveCommand(folder)}`;
  return { action: 'deny', rule: 'skill-flagged', message };
}

/**
 * Whether a skill's folder may be used now. One that a lock pins must be unchanged; any other must scan clean and
 * complete. Scans are remembered until the folder or the policy changes.
 */
export async function skillStanding(skill: string, { policy, cwd = '.', lock }: StandingOptions): Promise<Standing> {
  const folder = resolve(cwd, skill);
  const locked = findEntry(locksInForce(cwd, lock), folder);
  if (!locked) return { ...decide([await checkUnlocked(folder, policy)]), sandbox: false };

  const { path, trusted } = locked.lock;
  const { files, sandbox } = locked.entry;
  if (trusted) return { ...decide([await checkLocked(folder, locked, policy)]), lock: { path, trusted }, sandbox };
  const changes = fileChanges(files, hashFiles(folder, listContent(folder, files).files));
  const ruling = changes.length > 0 ? changedRuling(folder, locked.lock, changes) : await checkUnlocked(folder, policy);
  return { ...decide([ruling]), lock: { path, trusted }, sandbox };
}

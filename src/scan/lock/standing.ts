import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Decision, decide, type Ruling } from '../../policy/decision.ts';
import { findKey, type Lock, type LockEntry, locksInForce } from '../../policy/lock.ts';
import type { Policy } from '../../policy/schema.ts';
import { readIfPresent } from '../../system/files.ts';
import { shellWord } from '../../system/self.ts';
import type { Pool } from '../pool.ts';
import { fileChanges, hashFiles, listContent } from './content.ts';
import { describeProblems, sinceApproval } from './objections.ts';
import { objectionsTo, sharedWithCopies } from './scan-cache.ts';

export interface StandingOptions {
  policy: Policy;
  cwd?: string;
  /** Use this lock alone, in place of the project's and the user's. */
  lock?: string;
  /** The time at which to break off a scan of installed packages. The skill is then denied, and the next call goes on. */
  until?: number;
  /** Gives a thread to scan in, which the caller closes. To start one takes longer than most scans. */
  pool?: () => Promise<Pool>;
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

/** All that decides a scan's answer beside the files. A suppression ends with a day, and a baseline can be edited. */
function scanSettings({ scan, services }: Policy): unknown[] {
  const today = scan.suppress.some(({ expires }) => expires) && new Date().toDateString();
  return [scan, services, today, scan.baseline && readIfPresent(scan.baseline)?.toString()];
}

function unfinishedRuling(folder: string, lock?: Lock): Ruling {
  const message =
    `The packages installed in ${folder} are not all scanned yet. ` +
    `Try again, which goes on from here, or finish the scan with: ${approveCommand(folder, lock)}`;
  return { action: 'deny', rule: 'skill-unscanned', message };
}

/** Compares a skill with its entry. The scanner is loaded only when using the skill has added something new to it. */
export async function checkLocked(
  folder: string,
  { lock, entry }: Locked,
  policy: Policy,
  until?: number,
): Promise<Ruling> {
  const real = realpathSync(folder);
  const content = listContent(real, entry.files);
  const changes = fileChanges(entry.files, hashFiles(real, content.files));
  if (changes.length > 0) return changedRuling(folder, lock, changes);

  const objections =
    content.caches.length + content.dependencies.length === 0
      ? []
      : await objectionsTo(real, [...scanSettings(policy), entry], async () => {
          const added = await (await import('./added.ts')).scanAdded(real, content, policy, until);
          return added.isFinished ? sinceApproval(added, content, entry) : undefined;
        });
  if (!objections) return unfinishedRuling(folder, lock);
  if (objections.length === 0)
    return { action: 'allow', rule: 'skill-approved', message: `${folder} is as it was approved in ${lock.path}.` };
  const message =
    `A cache or installed package in ${folder} did not pass its scan: ${listed(objections)}. ` +
    `Remove it, or run: ${approveCommand(folder, lock)} --override REASON`;
  return { action: 'deny', rule: 'skill-flagged', message };
}

async function scanUnlocked(path: string, { policy, until, pool }: StandingOptions): Promise<string[] | undefined> {
  const [{ scan }, { scanAdded, withAdded }] = await Promise.all([import('../batch.ts'), import('./added.ts')]);
  const content = statSync(path).isDirectory() ? listContent(path) : { files: [], caches: [], dependencies: [] };
  const added = await scanAdded(path, content, policy, until);
  if (!added.isFinished) return undefined;
  // In a worker, so that the policy's time limit holds.
  const lent = pool && { ...(await pool()), close: () => Promise.resolve() };
  const { skills } = await scan([path], { policy, jobs: 1, pool: lent });
  return skills.flatMap((report) =>
    describeProblems(report.path === path ? withAdded(report, content, added) : report),
  );
}

async function checkUnlocked(folder: string, options: StandingOptions): Promise<Ruling> {
  const real = realpathSync(folder);
  const settings = scanSettings(options.policy);
  // A suppression that names a skill holds for one place only.
  const shared = options.policy.scan.suppress.some(({ skill }) => skill) ? [settings, real] : settings;
  const objections = await objectionsTo(real, settings, () =>
    sharedWithCopies(real, shared, () => scanUnlocked(real, options)),
  );
  if (!objections) return unfinishedRuling(folder);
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
export async function skillStanding(skill: string, options: StandingOptions): Promise<Standing> {
  const { policy, cwd = '.', lock, until } = options;
  const folder = resolve(cwd, skill);
  const locked = findEntry(locksInForce(cwd, lock), folder);
  if (!locked) return { ...decide([await checkUnlocked(folder, options)]), sandbox: false };

  const { path, trusted } = locked.lock;
  const { files, sandbox } = locked.entry;
  if (trusted)
    return { ...decide([await checkLocked(folder, locked, policy, until)]), lock: { path, trusted }, sandbox };
  const changes = fileChanges(files, hashFiles(folder, listContent(folder, files).files));
  const ruling =
    changes.length > 0 ? changedRuling(folder, locked.lock, changes) : await checkUnlocked(folder, options);
  return { ...decide([ruling]), lock: { path, trusted }, sandbox };
}

import { writeFileSync } from 'node:fs';
import { isAbsolute, join, posix, resolve } from 'node:path';
import { readSettings } from '../../policy/combine.ts';
import { PROJECT_LOCK, PROJECT_POLICY } from '../../policy/load.ts';
import { type Lock, namedLock } from '../../policy/lock.ts';
import { type Policy, resolvePolicy } from '../../policy/schema.ts';
import { UsageError } from '../../system/errors.ts';
import { changeTo, readAt } from './base.ts';

export interface Settings {
  policy: Policy;
  lock?: Lock;
  /** The settings files that differ in the checkout. None of these changes is in force. */
  changes: { path: string; change: string }[];
}

function insideRepository(named: string): string {
  const path = posix.normalize(named);
  if (isAbsolute(path) || /^\.\.(?:\/|$)|[\r\n]/.test(path))
    throw new UsageError(`${named} is not a path in the repository. Give one from its top folder.`);
  return path;
}

/** Reads the policy, lock and baseline of the base commit, through copies in `folder`. The checkout is not touched. */
export async function settingsAt(
  base: string,
  named: { policy?: string; lock?: string; baseline?: string },
  folder: string,
): Promise<Settings> {
  const changes: Settings['changes'] = [];

  function copy(kind: keyof typeof named, given: string, isNeeded: boolean): string | undefined {
    const path = insideRepository(given);
    const change = changeTo(path, base);
    if (change) changes.push({ path, change });
    const bytes = readAt(base, path);
    // A misspelt name must not switch a check off. The pull request that adds the file has to be able to pass.
    if (!bytes && isNeeded && change !== 'added')
      throw new UsageError(`There is no ${kind} at ${path} in commit ${base}. Check the path.`);
    if (!bytes) return undefined;
    const target = join(folder, `base-${kind}-${posix.basename(path)}`);
    writeFileSync(target, bytes);
    return target;
  }

  const { policy: policyPath = PROJECT_POLICY, lock: lockPath = PROJECT_LOCK } = named;
  const policyCopy = copy('policy', policyPath, named.policy !== undefined);
  const policy = resolvePolicy(policyCopy ? (await readSettings(policyCopy))?.settings : {});
  const lockCopy = copy('lock', lockPath, named.lock !== undefined);
  const baseline =
    named.baseline ?? (policy.scan.baseline && posix.join(posix.dirname(policyPath), policy.scan.baseline));
  policy.scan.baseline = baseline && copy('baseline', baseline, true);
  // A lock names skills from where it lies.
  const lock = lockCopy === undefined ? undefined : { ...namedLock(lockCopy), path: resolve(lockPath) };
  return { policy, lock, changes };
}

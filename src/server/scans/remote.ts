import { setMaxListeners } from 'node:events';
import type { Finding, SkillReport } from '../../scan/finding.ts';
import { readEntries } from '../../scan/load/bundles.ts';
import { notScanned, openPool, type Pool } from '../../scan/pool.ts';
import { type Suppressor, suppressorFor } from '../../scan/suppress.ts';
import type { Task } from '../../scan/task.ts';
import { isSystemError, messageOf } from '../../system/errors.ts';
import { Refusal } from '../refusal.ts';
import { type Remote, scanClient } from './client.ts';
import { packParcel, parcelName } from './parcel.ts';

/** For `scan`: reads each target here and has a server scan it. Suppressions and reviewers still apply here. */
export function remotePool(remote: Remote): Pool {
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const upload = scanClient(remote, closing.signal);
  let local: Promise<Pool> | undefined;

  async function reportsOn({ target, policy }: Task): Promise<SkillReport[]> {
    try {
      const reports = await upload(await packParcel(target, await readEntries(target), policy));
      const name = parcelName(target);
      return reports.map((report) => {
        if (report.files.length === 0 && !report.complete)
          return notScanned(target.shown, report.gaps[0]?.reason ?? '');
        const placed = { ...report, path: target.shown + report.path.slice(name.length) };
        return remote.judge ? withoutHidden(placed, suppressorFor(policy.scan)) : placed;
      });
    } catch (error) {
      if (error instanceof Refusal && error.code === 'no-skill') return [];
      if (!(error instanceof Refusal) && !isSystemError(error)) throw error;
      return [notScanned(target.shown, `the scan failed: ${messageOf(error)}`)];
    }
  }

  return {
    async run(task) {
      const reports = await reportsOn(task);
      if (!task.withFacts) return reports.map((report) => ({ report }));
      // A lock is compared with the files and effects themselves, which a report does not carry.
      const own = await (await (local ??= openPool(1))).run(task);
      const factsAt = new Map(own.map(({ report, facts }) => [report.path, facts]));
      if (own.some(({ facts }) => !facts)) return own;
      return reports.map((report) => ({ report, facts: factsAt.get(report.path) }));
    },
    async close() {
      closing.abort();
      await (await local)?.close();
    },
  };
}

/**
 * The judge unites the places of one rule into one finding, and on a server it does not know this user's suppressions.
 * One that covers the first place must not hide the others.
 */
function withoutHidden(report: SkillReport, reasonFor: Suppressor): SkillReport {
  const findings = report.findings.flatMap((finding): Finding[] => {
    if (reasonFor(finding, report) === undefined) return [finding];
    const others = (finding.judge?.alsoAt ?? []).map((place) => ({ ...finding, ...place }));
    return [finding, ...others.filter((other) => reasonFor(other, report) === undefined).slice(0, 1)];
  });
  return { ...report, findings };
}

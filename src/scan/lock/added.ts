import { realpathSync } from 'node:fs';
import * as z from 'zod/mini';
import type { Policy } from '../../policy/schema.ts';
import { sha256 } from '../../system/digest.ts';
import { adviceFor } from '../advice.ts';
import type { Finding, SkillReport } from '../finding.ts';
import { MEGABYTE } from '../limits.ts';
import { newBudget } from '../load/entry.ts';
import { readLoneFile } from '../load/folder.ts';
import { isSkillFile } from '../load/layout.ts';
import { openPool, type Pool } from '../pool.ts';
import { suppressorFor } from '../suppress.ts';
import { withVerdict } from '../verdict.ts';
import { digestOf, isMachineCode, listAdded, type Unit } from './added-files.ts';
import { addedByUse, type Content } from './content.ts';
import { type AddedGap, type AddedReport, blockingFindings, isLibraryHabit } from './objections.ts';
import { cacheEntry } from './scan-cache.ts';

/** Well under what one scan reads of installed packages, and a few seconds' work. */
const BATCH_BYTES = 2 * MEGABYTE;
const BATCH_FILES = 2000;

/**
 * Scans all of a skill's caches and dependencies, a batch at a time, so that no amount of padding uses up a limit. What
 * was clean is remembered, file by file. No batch starts after the time `until`, and the next call goes on from there.
 */
export async function scanAdded(
  skill: string,
  content: Content,
  policy: Policy,
  until = Infinity,
): Promise<AddedReport> {
  const folder = realpathSync(skill);
  const { units, strayLinks } = listAdded(folder, content);
  const memo = cacheEntry(['added', folder], [policy.scan.rules, policy.services], z.array(z.string()));
  const known = new Set(memo.read());
  const clean = units.map(({ stamp }) => stamp).filter((stamp) => known.has(stamp));
  const gaps = strayLinks.map(({ file, target }) => ({
    file,
    reason: 'it links to a place outside the skill',
    fingerprint: sha256(`${file}\0${target}`).slice(0, 32),
  }));
  const added: AddedReport = { findings: [], gaps, isFinished: true };
  const batches = batchesOf(units.filter(({ stamp }) => !known.has(stamp)));
  if (batches.length === 0) return added;

  const reasonFor = suppressorFor(policy.scan);
  const pool = await openPool(1);
  try {
    for (const batch of batches) {
      if (Date.now() >= until) return { ...added, isFinished: false };
      const found = await scanBatch(batch, { folder, content, policy, pool });
      added.findings.push(...found.findings.filter((finding) => reasonFor(finding, { path: skill }) === undefined));
      added.gaps.push(...found.gaps);
      for (const { stamp } of found.clean) clean.push(stamp);
      await memo.write(clean);
    }
    return added;
  } finally {
    await pool.close();
  }
}

function batchesOf(units: readonly Unit[]): Unit[][] {
  const batches: Unit[][] = [];
  let room = -1;
  for (const unit of units) {
    if (unit.bytes > room || batches.at(-1)?.length === BATCH_FILES) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(unit);
    room -= unit.bytes;
  }
  return batches;
}

async function scanBatch(
  batch: readonly Unit[],
  { folder, content, policy, pool }: { folder: string; content: Content; policy: Policy; pool: Pool },
): Promise<{ findings: Finding[]; gaps: AddedGap[]; clean: Unit[] }> {
  const budget = newBudget();
  const paths = [...content.files.filter((path) => isSkillFile(path)), ...batch.flatMap((unit) => unit.paths)];
  const entries = paths.map((path) => readLoneFile(folder, path, budget));
  const target = { kind: 'skill' as const, path: folder, shown: folder, without: [], entries };
  const reports = (await pool.run({ target, policy, withFacts: false })).map(({ report }) => report);

  const isAdded = addedByUse(content);
  const filesOf = (finding: Finding): string[] => [finding, ...finding.related].map(({ file }) => file);
  const findings = reports
    .flatMap(blockingFindings)
    .filter((one) => filesOf(one).some(isAdded) && !isLibraryHabit(one));
  const flagged = findings.flatMap(filesOf);
  const unread = reports.flatMap(allGaps);
  const gaps: AddedGap[] = [];
  const clean: Unit[] = [];
  for (const unit of batch) {
    const holds = (file: string): boolean => unit.paths.some((path) => file === path || file.startsWith(`${path}!`));
    const [first = ''] = unit.paths;
    // A gap that names no file, such as a time-out, is one in each.
    const gap = unread.find(({ file }) => file === undefined || holds(file));
    if (gap && !(unit.paths.length === 1 && (await isMachineCode(folder, first))))
      gaps.push({ file: gap.file ?? first, reason: gap.reason, fingerprint: await digestOf(folder, unit) });
    else if (!flagged.some(holds)) clean.push(unit);
  }
  return { findings, gaps, clean };
}

/** A report's gaps, with each file that was not read named, where the report gives only their number. */
function allGaps({ gaps, files }: SkillReport): SkillReport['gaps'] {
  const unread = files.flatMap(({ file, analysis, reason = 'it was not read' }) =>
    analysis === 'unread' ? { file, reason } : [],
  );
  const reasons = [...new Set(unread.map(({ reason }) => reason))];
  return [...unread, ...gaps.filter((gap) => !reasons.some((reason) => gap.reason.endsWith(reason)))];
}

/** A report on a whole skill, in which what it says of caches and dependencies is completed by their own scan. */
export function withAdded(report: SkillReport, content: Content, added: AddedReport): SkillReport {
  if (content.caches.length + content.dependencies.length === 0) return report;
  const isAdded = addedByUse(content);
  const listed = new Set(report.files.map(({ file }) => file));
  // Dependencies can use up the number of files that a scan lists, ahead of the skill's own.
  const missed = content.files.some((file) => !listed.has(file));
  const gaps = missed ? report.gaps : allGaps(report).filter(({ file }) => file === undefined || !isAdded(file));
  const kept = report.findings.map((finding): Finding =>
    isLibraryHabit(finding)
      ? { ...finding, severity: 'low', fix: adviceFor({ ...finding, severity: 'low' }) }
      : finding,
  );
  const known = new Set(kept.map(({ fingerprint }) => fingerprint));
  return withVerdict({
    ...report,
    findings: [...kept, ...added.findings.filter(({ fingerprint }) => !known.has(fingerprint))],
    gaps: [...gaps, ...added.gaps.map(({ file, reason }) => ({ file, reason }))],
  });
}

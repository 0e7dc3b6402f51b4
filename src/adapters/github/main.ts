// The program behind `action.yml`.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { SEVERITIES } from '../../scan/finding.ts';
import { outcomeOf, renderReport, scan } from '../../scan/index.ts';
import { lockReviewer } from '../../scan/lock/review.ts';
import { fenced } from '../../scan/report/markdown.ts';
import { summaryOf } from '../../scan/report/wording.ts';
import { messageOf } from '../../system/errors.ts';
import { parseWith } from '../../system/schema.ts';
import { findBase, repositoryTop } from './base.ts';
import { addSummary, annotate, printInert, setOutput, variable } from './runner.ts';
import { type Settings, settingsAt } from './settings.ts';

const gateSchema = z.optional(z.enum([...SEVERITIES, 'never']));

function reportChanges({ changes }: Settings, base: string): void {
  setOutput('settings-changed', String(changes.length > 0));
  if (changes.length === 0) return;
  const note = `This scan used the settings of ${base.slice(0, 12)}. Review the change: it counts once it is merged.`;
  for (const { path, change } of changes) annotate('warning', `${path} was ${change}. ${note}`, path);
  const list = fenced(changes.map(({ path, change }) => `${change} ${path}`).join('\n'));
  addSummary(`## Taintline's settings changed\n\n${list}\n\n${note}\n`);
}

async function run(): Promise<boolean> {
  const gate = parseWith(gateSchema, variable('INPUT_FAIL_ON_SEVERITY'), 'fail-on-severity');
  process.chdir(repositoryTop());
  const base = findBase(variable('INPUT_BASE'));
  const folder = mkdtempSync(join(variable('RUNNER_TEMP') ?? tmpdir(), 'taintline-'));
  const named = {
    policy: variable('INPUT_POLICY'),
    lock: variable('INPUT_LOCK'),
    baseline: variable('INPUT_BASELINE'),
  };
  const settings = await settingsAt(base, named, folder);
  reportChanges(settings, base);

  const { policy, lock } = settings;
  const paths = (variable('INPUT_PATHS') ?? '.').split('\n').flatMap((line) => line.trim() || []);
  const report = await scan(paths, { policy, reviewers: lock ? [lockReviewer(lock, policy)] : [] });
  const failOn = gate ?? policy.scan.failOnSeverity;
  const sarif = join(folder, 'taintline.sarif');
  writeFileSync(sarif, await renderReport(report, 'sarif', { failOn }));
  printInert(await renderReport(report, 'terminal', { failOn }));
  addSummary(await renderReport(report, 'markdown', { failOn }));

  const outcome = outcomeOf(report, failOn);
  setOutput('sarif-file', sarif);
  setOutput('outcome', outcome);
  if (outcome !== 'clean') annotate('error', `The scan is ${outcome}. ${summaryOf(report)}`);
  return outcome === 'clean';
}

try {
  process.exitCode = (await run()) ? 0 : 1;
} catch (error) {
  annotate('error', messageOf(error));
  process.exitCode = 2;
}

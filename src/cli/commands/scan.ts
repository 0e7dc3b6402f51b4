import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Command, Option } from 'commander';
import { trust } from '../../policy/trust.ts';
import { scan, type ScanOptions } from '../../scan/batch.ts';
import { type ScanReport, type Severity, SEVERITIES } from '../../scan/finding.ts';
import { isSmall } from '../../scan/load/size.ts';
import { foundLockReviewer } from '../../scan/lock/found.ts';
import { type Format, FORMATS, renderReport, wantsColour } from '../../scan/report/index.ts';
import { count } from '../../scan/report/wording.ts';
import type { Reviewer } from '../../scan/rule.ts';
import { baselineOf } from '../../scan/suppress.ts';
import { outcomeOf } from '../../scan/verdict.ts';
import { writeAtomic } from '../../system/files.ts';
import { tuneForBatch } from '../engine.ts';
import { EXIT } from '../exit.ts';
import { addJudgeOptions, type JudgeFlags, judgeFor, type Judging } from '../judge-options.ts';
import { configOption, notify, positiveInteger } from '../options.ts';
import { startProgress } from '../progress.ts';
import { scanPolicyFor } from '../scan-policy.ts';

interface Flags extends JudgeFlags {
  installed?: boolean;
  run?: boolean;
  format: Format;
  output?: string;
  failOnSeverity?: Severity | 'never';
  verbose?: boolean;
  baseline?: string;
  writeBaseline?: string;
  lock?: string;
  jobs?: number;
  server?: string;
  config?: string;
}

export function register(program: Command): void {
  const command = program
    .command('scan')
    .description(
      'look for attacks in skills, plugins, settings and all else that an agent loads; none of it is run without --run',
    )
    .argument('[paths...]', 'folders, files, archives or git URLs (default: this folder)')
    .option('--installed', 'scan and list all that each agent would load here, from your home folder and this project')
    .addOption(
      new Option(
        '--run',
        'also run its code, in a sandbox with decoys and no network, and judge what it does',
      ).conflicts('server'),
    )
    .addOption(new Option('-f, --format <format>', 'how to write the report').choices(FORMATS).default('terminal'))
    .option('-o, --output <file>', 'write the report to a file')
    .addOption(
      new Option('--fail-on-severity <severity>', 'exit with 1 from this severity up (default: high)').choices([
        ...SEVERITIES,
        'never',
      ]),
    )
    .option('-v, --verbose', 'also show notes, suppressed findings and how each file was read')
    .option(
      '--lock <file>',
      'use this lock alone, and exit with 1 for a skill that is not in it as well as for a changed one',
    )
    .option('--baseline <file>', 'set aside the findings that this file accepts')
    .addOption(
      new Option('--write-baseline <file>', "accept today's findings by writing them to a baseline").conflicts(
        'baseline',
      ),
    )
    .option(
      '-j, --jobs <count>',
      'the most threads to use (default: one fewer than the cores, from 1 to 4)',
      positiveInteger,
    )
    .option('--server <url>', 'have a `taintline serve` do the scanning; its token goes in TAINTLINE_TOKEN')
    .addOption(configOption());
  addJudgeOptions(command).action(run);
}

async function run(named: string[], flags: Flags): Promise<void> {
  const policy = await scanPolicyFor(flags);
  if (flags.writeBaseline) policy.scan.baseline = undefined;
  const pool =
    flags.server === undefined
      ? undefined
      : (await import('../scan-server.ts')).serverPool(flags.server, flags, policy);
  const judge = pool && flags.useLlm ? undefined : await judgeFor(flags, policy);
  const reviewers: Reviewer[] = judge ? [judge.review] : [];
  if (flags.run && !judge?.estimate)
    reviewers.unshift((await import('../../exec/watch/reviewer.ts')).watchReviewer(policy));
  const unlisted = new Map<string, number>();
  reviewers.push(
    flags.lock
      ? (await import('../../scan/lock/review.ts')).lockReviewer(flags.lock, policy)
      : foundLockReviewer(policy, (lock) => unlisted.set(lock, (unlisted.get(lock) ?? 0) + 1)),
  );
  const { installed } = flags;
  const paths = named.length > 0 || installed ? named : ['.'];
  const jobs = flags.jobs ?? (!installed && isSmall(paths) ? 0 : undefined);
  if (jobs !== 0 && !pool) await tuneForBatch();
  const report = await scanWithProgress(paths, { policy, installed, reviewers, jobs, pool }, judge);
  if (judge?.estimate) {
    process.stdout.write(judge.estimate());
    return;
  }

  const failOn = flags.failOnSeverity ?? policy.scan.failOnSeverity;
  const colour = !flags.output && wantsColour(process.stdout);
  const text = await renderReport(report, flags.format, { colour, verbose: flags.verbose, failOn });
  if (flags.output) writeReport(flags.output, text);
  else process.stdout.write(text);
  for (const [lock, skills] of unlisted)
    notify(`${lock} has no entry for ${count(skills, 'skill')}. To fail on those too, name it with --lock.`);
  if (flags.writeBaseline) await acceptFindings(report, flags.writeBaseline);
  process.exitCode = EXIT[outcomeOf(report, flags.writeBaseline ? 'never' : failOn)];
}

async function scanWithProgress(paths: string[], options: ScanOptions, judge?: Judging): Promise<ScanReport> {
  const progress = startProgress('Looking for skills');
  if (judge)
    judge.onStatus = (status) => {
      progress.update('judge', status);
    };
  try {
    return await scan(paths, {
      ...options,
      onProgress: ({ done, total }) => {
        progress.update('main', `Scanned ${done} of ${total}`);
      },
    });
  } finally {
    progress.stop();
  }
}

/** Written in place, since the path may be a device or a pipe, such as `/dev/stdout`. */
function writeReport(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

async function acceptFindings(report: ScanReport, path: string): Promise<void> {
  const baseline = baselineOf(report);
  await writeAtomic(path, baseline);
  await trust(path, baseline);
  notify(`Wrote the baseline ${path}. Use it with --baseline, or name it under scan.baseline in the policy.`);
}

import { join, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { appendAudit } from '../../audit/log.ts';
import { type Review, reviewSkill } from '../../exec/approve/review.ts';
import { summaryOf } from '../../exec/approve/summary.ts';
import { findProjectFile, PROJECT_LOCK, repositoryRoot } from '../../policy/load.ts';
import { type LockEntry, readLock, userLockPath, writeEntries } from '../../policy/lock.ts';
import type { Policy } from '../../policy/schema.ts';
import { nothingFound } from '../../scan/batch.ts';
import { isFolderKind } from '../../scan/kinds.ts';
import { findTargets } from '../../scan/load/targets.ts';
import { renderReport, wantsColour } from '../../scan/report/index.ts';
import { UsageError } from '../../system/errors.ts';
import { shellWord } from '../../system/self.ts';
import { printableLine } from '../../text/terminal.ts';
import { askUser, editGrant } from '../consent.ts';
import { EXIT } from '../exit.ts';
import { addGrantOptions, type GrantFlags, grantFrom } from '../grant-options.ts';
import { addJudgeOptions, type JudgeFlags, judgeFor } from '../judge-options.ts';
import { configOption, notify } from '../options.ts';
import { scanPolicyFor } from '../scan-policy.ts';

interface Flags extends GrantFlags, JudgeFlags {
  lock?: string;
  user?: boolean;
  yes?: boolean;
  override?: string;
  sandbox?: boolean;
  exact?: boolean;
  run?: boolean;
  config?: string;
}

export function register(program: Command): void {
  const command = program
    .command('approve')
    .description('scan skills and, if you consent, pin their content and grants in the lock')
    .argument('<skills...>', 'the folders of skills, or folders that hold them')
    .option('--lock <file>', `write to this lock (default: the project's ${PROJECT_LOCK})`)
    .addOption(new Option('--user', 'write to your own lock, which holds in every project').conflicts('lock'))
    .option('-y, --yes', 'consent without being asked; this is no override')
    .option('--override <reason>', 'approve this content although it is flagged or incomplete')
    .option(
      '--sandbox',
      'have agent hooks run its scripts in the sandbox (default for skills that declare permissions)',
    )
    .option('--no-sandbox', 'have agent hooks only check that it is unchanged')
    .option('--run', 'also run its code as `scan --run` does, and propose the grant from what it used')
    .option('--exact', 'grant only what the options below name');
  addGrantOptions(command).addOption(configOption());
  addJudgeOptions(command, { dryRun: false }).action(run);
}

function lockPathFor({ lock, user }: Flags): string {
  if (user) return userLockPath();
  return resolve(lock ?? findProjectFile(PROJECT_LOCK, '.') ?? join(repositoryRoot('.') ?? '.', PROJECT_LOCK));
}

function foldersIn(path: string): string[] {
  const targets = findTargets(path);
  // A plugin has an entry for its hooks and commands, and each of its skills one for its own grant.
  const folders = targets.filter(({ kind, entries }) => isFolderKind(kind) && !entries);
  if (targets.length === 0) throw nothingFound(path);
  if (folders.length === 0)
    throw new UsageError(
      `Only a skill's folder can be approved, and ${path} holds none. If it is an archive, unpack it first.`,
    );
  return folders.map((target) => target.path);
}

async function run(named: string[], flags: Flags): Promise<void> {
  if (flags.override?.trim() === '') throw new UsageError('An override needs a reason. Give one after --override.');
  const policy = await scanPolicyFor(flags);
  const path = lockPathFor(flags);
  const lock = readLock(path, path === userLockPath() || flags.lock !== undefined);
  const { override, sandbox, exact } = flags;
  const judge = await judgeFor(flags, policy);
  const options = {
    policy,
    reviewers: judge && [judge.review],
    lock,
    grant: grantFrom(flags),
    override,
    sandbox,
    exact,
    run: flags.run,
  };

  const entries = new Map<string, LockEntry>();
  for (const folder of new Set(named.flatMap(foldersIn))) {
    const review = await reviewSkill(folder, options);
    process.stdout.write(
      await renderReport({ version: 1, skills: [{ ...review.report, capabilities: undefined }] }, 'terminal', {
        colour: wantsColour(process.stdout),
      }),
    );
    const entry = await decideOn(review, policy, flags);
    if (entry) entries.set(folder, entry);
    else if (process.exitCode !== EXIT.flagged)
      process.exitCode = review.blocked === 'incomplete' ? EXIT.incomplete : EXIT.flagged;
  }
  if (entries.size === 0) return;

  const { trusted } = await writeEntries(path, entries);
  for (const [folder, { grant, override: overridden }] of entries) {
    await appendAudit(
      { type: 'approve', skill: resolve(folder), lock: path, grant, override: overridden?.reason },
      policy.audit,
    );
    console.log(printableLine(`Approved ${folder} in ${path}`));
  }
  if (!trusted && !flags.user) {
    notify(
      `${path} was not trusted before, so it grants nothing unless named with --lock. Read it, then run \`taintline trust\`.`,
    );
  }
}

/** Shows the review, and returns the entry that the user agreed to. */
async function decideOn(review: Review, policy: Policy, flags: Flags): Promise<LockEntry | undefined> {
  console.log(`${summaryOf(review, policy)}\n`);
  if (review.blocked) {
    const command = `taintline approve ${shellWord(review.folder)}${flags.run ? ' --run' : ''}${flags.useLlm ? ' --use-llm' : ''}${flags.lock ? ` --lock ${shellWord(flags.lock)}` : ''}`;
    notify(
      `Not approved: its scan is ${review.blocked}. If you have read it and accept the risk, run: ${command} --override 'YOUR REASON'`,
    );
    return undefined;
  }
  if (flags.yes) return review.entry;
  if (!process.stdin.isTTY)
    throw new UsageError('There is no terminal at which to ask for consent. Add --yes to give it.');
  const answer = await askUser('Approve? [y]es, [e]dit the grant, [N]o: ');
  if (/^y(?:es)?$/.test(answer)) return review.entry;
  if (answer.startsWith('e'))
    return decideOn(
      { ...review, entry: { ...review.entry, grant: await editGrant(review.entry.grant) } },
      policy,
      flags,
    );
  notify(`Not approved: ${review.folder}`);
  return undefined;
}

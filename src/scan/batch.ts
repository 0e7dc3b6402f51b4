import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { type PolicyInput, resolvePolicy } from '../policy/schema.ts';
import { messageOf, UsageError } from '../system/errors.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import { type Installed, installedAt, inventoryOf } from './agents/installed.ts';
import { locateAbove, locateAll } from './agents/locate.ts';
import type { ScanReport, SkillReport } from './finding.ts';
import { isFolderKind } from './kinds.ts';
import { isProject } from './load/project.ts';
import { distinct, findTargets, identityOf, type Target } from './load/targets.ts';
import { openPool, type Pool } from './pool.ts';
import type { Reviewer } from './rule.ts';
import { type Suppressor, suppressorFor } from './suppress.ts';
import type { Scanned } from './task.ts';
import { withVerdict } from './verdict.ts';

export interface ScanOptions {
  policy?: PolicyInput;
  /** Also scan all that agents would load if they were started in the working folder, and list it by agent. */
  installed?: boolean;
  /** Further checks of each skill, such as the LLM judge or a lock. They run in order. */
  reviewers?: readonly Reviewer[];
  /** The most worker threads to use: by default, one fewer than the cores, from one to four. With 0 the scan runs on the calling thread. */
  jobs?: number;
  /** Scans in place of this machine's threads, of which it stands for `jobs`. It is closed at the end. */
  pool?: Pool;
  onProgress?: (progress: { done: number; total: number }) => void;
}

const GIT_URL = /^(?:(?:https?|ssh|git|file):\/\/|[\w.-]+@[\w.-]+:)/;

/** Each thread compiles the same code again, which takes about as long as this many skills take to scan. */
const TARGETS_PER_THREAD = 200;
/** Each thread needs about 80 MB, and a scan is to stay under 500 MB on any machine. */
const MOST_THREADS = 4;
/** How many skills may wait in memory for slow reviewers. */
const MOST_IN_REVIEW = 16;

/**
 * Scans all that an agent would load from the given folders, files, archives and git URLs. The working folder comes
 * with what agents load from above it in its repository.
 * @throws UsageError when a path does not exist, or is no project and holds nothing, or when the policy is wrong.
 */
export async function scan(paths: string | readonly string[], options: ScanOptions = {}): Promise<ScanReport> {
  const inputs = [paths].flat();
  const scratch = inputs.some((input) => GIT_URL.test(input)) ? mkdtempSync(join(tmpdir(), 'taintline-')) : '';
  try {
    const named: Target[][] = [];
    for (const input of inputs) {
      const found = GIT_URL.test(input)
        ? await (await import('./load/git.ts')).fetchTargets(input, join(scratch, String(named.length)))
        : targetsAt(input);
      if (found.length === 0 && !isProject(input)) throw nothingFound(input);
      named.push(found);
    }
    const installed = options.installed ? await findInstalled() : undefined;
    const targets = distinct([...named.flat(), ...(installed ?? []).map(({ target }) => target)]);
    const reports = await scanTargets(targets, options);
    const skills = reports.flat();
    const searched = installed ? [...inputs, '.'] : inputs;
    if (skills.length === 0 && !searched.some(isProject))
      throw nothingFound(installed ? "this folder or any agent's own" : inputs.join(', '));
    if (!installed) return { version: 1, skills };
    const byIdentity = new Map(targets.map((target, index) => [identityOf(target), reports[index] ?? []]));
    return { version: 1, skills, inventory: inventoryOf(installed, byIdentity) };
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
}

function targetsAt(path: string): Target[] {
  const found = findTargets(path);
  const isOneSkill = found[0]?.path === join(path) && isFolderKind(found[0].kind);
  if (resolve(path) !== resolve('.') || isOneSkill) return found;
  return [...found, ...installedAt(locateAbove('.'), '.').map(({ target }) => target)];
}

async function findInstalled(): Promise<Installed[]> {
  const { parseSettings } = await import('./settings/parse.ts');
  return installedAt(locateAll('.', { below: Infinity, parse: (text, path) => parseSettings(text, path).data }), '.');
}

export function nothingFound(place: string): UsageError {
  return new UsageError(
    `No skill was found in ${maskSecrets(place)}, nor anything else that an agent loads. A skill is a folder with a SKILL.md in it.`,
  );
}

/** One core is left to the main thread, and to those on which V8 compiles and collects garbage. */
function defaultJobs(): number {
  return Math.max(1, Math.min(availableParallelism() - 1, MOST_THREADS));
}

async function scanTargets(targets: Target[], options: ScanOptions): Promise<SkillReport[][]> {
  const { reviewers = [], jobs = defaultJobs(), onProgress } = options;
  const policy = resolvePolicy(options.policy);
  const reasonFor = suppressorFor(policy.scan);
  // A mistake in a pattern is the user's to fix, and would otherwise come back from every skill as a failure.
  if (policy.scan.rules.length > 0) await (await import('./task.ts')).rulesFor(policy);

  const threads = Math.min(jobs, Math.ceil(targets.length / TARGETS_PER_THREAD));
  const pool = options.pool ?? (await openPool(threads));
  const limit = pLimit(threads + MOST_IN_REVIEW);
  let done = 0;
  try {
    onProgress?.({ done, total: targets.length });
    return await limit.map(targets, async (target) => {
      const concerned = reviewers.filter(({ concerns }) => concerns?.(target.path) ?? true);
      const scanned = await pool.run({ target, policy, withFacts: concerned.length > 0 });
      const reviewed = await Promise.all(scanned.map((one) => review(one, concerned, reasonFor)));
      onProgress?.({ done: ++done, total: targets.length });
      return reviewed;
    });
  } finally {
    limit.clearQueue();
    await pool.close();
  }
}

/** Applies the suppressions and then each reviewer. One that fails leaves the skill incomplete. */
export async function review(
  { report: offline, facts }: Scanned,
  reviewers: readonly Reviewer[],
  reasonFor: Suppressor,
): Promise<SkillReport> {
  let report = withVerdict(offline, reasonFor);
  if (!facts) return report;
  for (const reviewer of reviewers) {
    try {
      report = withVerdict(await reviewer(facts, report), reasonFor);
    } catch (error) {
      if (error instanceof UsageError) throw error;
      report = withVerdict({
        ...report,
        gaps: [...report.gaps, { reason: `a review failed: ${maskSecrets(messageOf(error))}` }],
      });
    }
  }
  return report;
}

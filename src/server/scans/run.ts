import type { RateLimiter } from '../../llm/send.ts';
import type { Policy } from '../../policy/schema.ts';
import { review } from '../../scan/batch.ts';
import type { ScanReport, SkillReport } from '../../scan/finding.ts';
import { newBudget, reserve, unreadEntry } from '../../scan/load/entry.ts';
import type { Target } from '../../scan/load/targets.ts';
import type { Pool } from '../../scan/pool.ts';
import type { Reviewer } from '../../scan/rule.ts';
import { suppressorFor } from '../../scan/suppress.ts';
import { messageOf, UsageError } from '../../system/errors.ts';
import { type Job, type JudgeSettings, type Outcome, UPLOAD_NAME } from './job.ts';
import { openParcel } from './parcel.ts';

export interface Runner {
  pool: Pool;
  limiterFor: (judge: JudgeSettings) => RateLimiter;
}

/** Scans an upload in memory. Nothing of it is written to disk, so its links and names lead nowhere. */
export async function runJob(job: Job, upload: Uint8Array, { pool, limiterFor }: Runner): Promise<Outcome> {
  let task: { target: Target; policy: Policy };
  try {
    task = job.format === 'parcel' ? await openParcel(upload, job.policy) : { ...job, target: archiveTarget(upload) };
    if (task.policy.scan.rules.length > 0) await (await import('../../scan/task.ts')).rulesFor(task.policy);
  } catch (error) {
    if (error instanceof UsageError) return { refused: 'bad-request', message: error.message };
    throw error;
  }
  const { target, policy } = task;
  const reviewers = job.judge ? [judgeFor(policy, limiterFor(job.judge))] : [];
  const reasonFor = suppressorFor(policy.scan);
  const scanned = await pool.run({ target, policy, withFacts: reviewers.length > 0 });
  const skills = await Promise.all(scanned.map((one) => review(one, reviewers, reasonFor)));
  if (skills.length === 0)
    return { refused: 'no-skill', message: 'No skill was found. Send a zip, tar or tar.gz with a SKILL.md in it.' };
  // A time-out, a crash or a model that was down says nothing of the content.
  const wasUnlucky = ({ files, judge }: SkillReport): boolean =>
    files.length === 0 || (job.judge !== undefined && judge?.failedRuns !== 0);
  return { report: JSON.stringify({ version: 1, skills } satisfies ScanReport), retry: skills.some(wasUnlucky) };
}

function archiveTarget(bytes: Uint8Array): Target {
  const path = UPLOAD_NAME;
  const unread = reserve(newBudget(), bytes.length);
  const entry = unread ? unreadEntry(path, unread) : { path, bytes, executable: false };
  return { kind: 'archive', path, shown: path, without: [], named: true, entries: [entry] };
}

/** One judge, and so one token budget, for each upload. */
function judgeFor(policy: Policy, limiter: RateLimiter): Reviewer {
  // The model is part of the scan's id, so a worker's own choice must not replace the server's.
  const env = { ...process.env, TAINTLINE_LLM_MODEL: policy.llm.model };
  let judge: Promise<Reviewer> | undefined;
  return async (skill, report) => {
    judge ??= import('../../scan/judge/index.ts')
      .then(({ createJudge }) => createJudge({ policy, limiter, env }))
      .catch((error: unknown) => {
        // A worker that lacks the key leaves the skill incomplete. It is no mistake of the sender's.
        throw new Error(messageOf(error), { cause: error });
      });
    return (await judge)(skill, report);
  };
}

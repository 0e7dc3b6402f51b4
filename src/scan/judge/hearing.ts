import { ModelError } from '../../llm/faults.ts';
import { readJsonReply } from '../../llm/json.ts';
import type { Model } from '../../llm/model.ts';
import type { JudgeSummary, Severity } from '../finding.ts';
import { checkReply, type Claim, groundedClaims } from './claims.ts';
import { type Agreed, isDecided, tally } from './consensus.ts';
import type { Evidence } from './evidence.ts';
import { type Part, splitIntoParts, tokensOf } from './parts.ts';
import { promptFor } from './prompt.ts';
import { type Brief, partsOf, type Question, questionsOn } from './questions.ts';
import { replySchema } from './reply.ts';

type Counts = Omit<JudgeSummary, 'model' | 'verdict' | 'skipped' | 'outvoted'>;

export interface Hearing {
  agreed: Agreed[];
  outvoted: Agreed[];
  /** Why the vote on a part or pass decided nothing. Any of these means that the judge has failed. */
  failures: string[];
  counts: Counts;
}

export const NO_WORK: Counts = {
  runs: 0,
  failedRuns: 0,
  dropped: 0,
  requests: 0,
  cachedReplies: 0,
  inputTokens: 0,
  outputTokens: 0,
};

/** Below this many tokens it is our own prompt that does not fit. */
const SMALLEST_PART = 300;

const SPLIT = 'Most runs found harm, but not in the same place. Read what was outvoted.';

/** Puts a skill to the model. Each pass over each part is voted on by itself, so one that fails hides no other's findings. */
export async function hear(evidence: Evidence, brief: Brief, model: Model, gate: Severity): Promise<Hearing> {
  const hearing: Hearing = { agreed: [], outvoted: [], failures: [], counts: { ...NO_WORK } };

  async function vote(part: Part, pass: string): Promise<void> {
    const questions = questionsOn(part, pass, evidence, brief);
    const answers = await Promise.all(questions.map((question) => ask(question, brief, model, hearing.counts)));
    const errors = answers.filter((answer) => answer instanceof ModelError);
    const ballots = answers.map((answer) => (answer instanceof ModelError ? undefined : answer));
    const decided = isDecided(ballots, gate);
    if (!decided && errors.some(({ fault }) => fault === 'context')) {
      const size = tokensOf(part);
      const smaller = size > SMALLEST_PART ? splitIntoParts(part, size * 0.6) : [];
      if (smaller.length > 1) {
        await Promise.all(smaller.map((half) => vote(half, pass)));
        return;
      }
    }
    hearing.counts.runs += answers.length;
    hearing.counts.failedRuns += errors.length;
    const { agreed, outvoted } = tally(ballots);
    hearing.agreed.push(...agreed);
    hearing.outvoted.push(...outvoted);
    if (!decided) hearing.failures.push(...(errors.length > 0 ? errors.map(({ message }) => message) : [SPLIT]));
  }

  await Promise.all(partsOf(evidence, brief).flatMap((part) => brief.passes.map((pass) => vote(part, pass))));
  return hearing;
}

/** Only a reply that stands as a vote is cached, so a failed run is tried again by the next scan. */
async function ask(
  question: Question,
  { schema, cache }: Brief,
  model: Model,
  counts: Counts,
): Promise<Claim[] | ModelError> {
  const { pass, text, shown, temperature, run, cacheKey } = question;
  try {
    const cached = cache?.get(cacheKey);
    let reply = cached;
    counts[cached ? 'cachedReplies' : 'requests'] += 1;
    if (!reply) {
      const answer = await model.generate({ prompt: promptFor(pass, text), schema, temperature, seed: run });
      counts.inputTokens += answer.inputTokens;
      counts.outputTokens += answer.outputTokens;
      reply = readJsonReply(replySchema, answer);
    }
    const claims = groundedClaims(reply, shown);
    counts.dropped += reply.findings.length - claims.length;
    checkReply(reply, claims);
    if (!cached) await cache?.set(cacheKey, reply);
    return claims;
  } catch (error) {
    if (error instanceof ModelError) return error;
    throw error;
  }
}

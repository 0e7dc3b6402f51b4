import { connectModel, type Model, type ModelOptions } from '../../llm/model.ts';
import { type PolicyInput, resolvePolicy } from '../../policy/schema.ts';
import { toFindings } from '../hits.ts';
import type { Reviewer } from '../rule.ts';
import { suppressorFor } from '../suppress.ts';
import { verdictOn } from './claims.ts';
import { forgedDelimiters } from './delimiters.ts';
import { gatherEvidence } from './evidence.ts';
import { toJudgeFindings, toOutvoted, unite, withComments } from './findings.ts';
import { hear, NO_WORK } from './hearing.ts';
import { briefFor } from './questions.ts';
import { forgedDelimiterRule } from './rules.ts';
import { gateOf, isInScope } from './scope.ts';

export interface JudgeProgress {
  asked: number;
  answered: number;
  tokens: number;
}

export interface JudgeOptions extends ModelOptions {
  policy?: PolicyInput;
  /** Called as each request is made and as it ends. */
  onProgress?: (progress: JudgeProgress) => void;
}

/**
 * A reviewer for `scan` that asks a model about each skill. It adds findings and comments, and never removes or lowers
 * one; where it fails, the skill is incomplete. A missing model or key is a `UsageError` here, before any work.
 * One reviewer has one token budget.
 */
export async function createJudge(options: JudgeOptions = {}): Promise<Reviewer> {
  const policy = resolvePolicy(options.policy);
  const model = watched(await connectModel(policy.llm, options), options.onProgress);
  const brief = briefFor(policy.llm, options.env);
  const reasonFor = suppressorFor(policy.scan);

  return async (skill, report) => {
    if (!isInScope(report, policy))
      return { ...report, judge: { model: brief.endpoint.name, skipped: true, ...NO_WORK } };
    const evidence = gatherEvidence(skill, report.findings);
    const forged = toFindings(forgedDelimiterRule, forgedDelimiters(evidence), skill);
    if (forged.length > 0) {
      return {
        ...report,
        findings: [...report.findings, ...forged],
        gaps: [...report.gaps, { reason: 'It was not sent to the judge, because it imitates the delimiters.' }],
        judge: { model: brief.endpoint.name, ...NO_WORK },
      };
    }

    const { agreed, outvoted, failures, counts } = await hear(evidence, brief, model, gateOf(policy));
    const judged = toJudgeFindings(agreed, skill);
    // United apart, or suppressing one file would hide the same rule in every other.
    const added = [true, false].flatMap((isLive) =>
      unite(
        judged.filter((finding) => (reasonFor(finding, report) === undefined) === isLive),
        policy.llm.decompose,
      ),
    );
    const causes = [...new Set(failures)].sort().slice(0, 3).join(' ');
    const lead = counts.failedRuns > 0 ? `failed in ${counts.failedRuns} of ${counts.runs} runs` : 'is undecided';
    const gaps = causes ? [{ reason: `The judge ${lead}. ${causes}` }] : [];
    return {
      ...report,
      findings: [...withComments(report.findings, judged, evidence.facts), ...added],
      gaps: [...report.gaps, ...gaps],
      judge: {
        model: brief.endpoint.name,
        verdict: causes ? undefined : verdictOn(judged),
        ...(outvoted.length > 0 && { outvoted: toOutvoted(outvoted) }),
        ...counts,
      },
    };
  };
}

function watched(model: Model, onProgress: JudgeOptions['onProgress']): Model {
  const progress = { asked: 0, answered: 0, tokens: 0 };
  return {
    async generate(request) {
      progress.asked += 1;
      onProgress?.({ ...progress });
      try {
        const reply = await model.generate(request);
        progress.tokens += reply.inputTokens + reply.outputTokens;
        return reply;
      } finally {
        progress.answered += 1;
        onProgress?.({ ...progress });
      }
    },
  };
}

import { estimateTokens } from '../../llm/tokens.ts';
import type { Policy } from '../../policy/schema.ts';
import type { Reviewer } from '../rule.ts';
import { forgedDelimiters } from './delimiters.ts';
import { gatherEvidence } from './evidence.ts';
import { briefFor, partsOf, questionsOn } from './questions.ts';
import { isInScope } from './scope.ts';

export interface Estimate {
  version: 1;
  model: string;
  skills: number;
  requests: number;
  cachedReplies: number;
  inputTokens: number;
  outputTokens: number;
  /** In US dollars, at the policy's prices. */
  cost: number;
}

/** Most replies are empty, and a few hold several findings. Reasoning models spend more. */
const TYPICAL_REPLY = 300;

/** A reviewer that sends nothing and needs no key, and the total of what the judge would have sent. */
export function createDryRun(policy: Policy): { review: Reviewer; total: Estimate } {
  const settings = policy.llm;
  const brief = briefFor(settings);
  const total: Estimate = {
    version: 1,
    model: brief.endpoint.name,
    skills: 0,
    requests: 0,
    cachedReplies: 0,
    inputTokens: 0,
    outputTokens: 0,
    cost: 0,
  };
  const schemaTokens = estimateTokens(JSON.stringify(brief.schema));

  const review: Reviewer = (skill, report) => {
    if (!isInScope(report, policy)) return report;
    const evidence = gatherEvidence(skill, report.findings);
    const parts = [...forgedDelimiters(evidence)].length > 0 ? [] : partsOf(evidence, brief);
    const questions = parts.flatMap((part) => brief.passes.flatMap((pass) => questionsOn(part, pass, evidence, brief)));
    const unanswered = questions.filter(({ cacheKey }) => !brief.cache?.get(cacheKey));
    total.skills += 1;
    total.requests += unanswered.length;
    total.cachedReplies += questions.length - unanswered.length;
    for (const { pass, text } of unanswered) total.inputTokens += estimateTokens(pass + text) + schemaTokens;
    total.outputTokens = total.requests * TYPICAL_REPLY;
    total.cost = (total.inputTokens * settings.inputPrice + total.outputTokens * settings.outputPrice) / 1e6;
    return report;
  };
  return { review, total };
}

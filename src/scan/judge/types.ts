import type { Place, Severity } from '../finding.ts';

/** `CONTEXTUAL_RISK`: the capability is there, but the intent, target or path is not. */
export type JudgeRuling = 'TRUE_POSITIVE' | 'CONTEXTUAL_RISK';

/** How the judge came to a finding of its own, or what it said of an offline one. */
export interface JudgeOpinion {
  ruling: JudgeRuling;
  /** The runs that voted for it, out of all: `3/5`. */
  agreement: string;
  /** Each run's severity for the place. The finding has the highest that a majority reached. */
  votes: Partial<Record<Severity, number>>;
  failedRuns: number;
  /** The `SRC:` and `DET:` ids that it cited. */
  evidence: string[];
  /** The other places that were reported with it. */
  alsoAt?: Place[];
  /** Only on an offline finding, which the judge never removes or lowers. */
  comment?: string;
}

/** Something that too few runs reported. It is shown, and counts towards no verdict. */
export interface Outvoted {
  rule: string;
  severity: Severity;
  file: string;
  line: number;
  message: string;
  agreement: string;
}

/** The judge's work on one skill. */
export interface JudgeSummary {
  model: string;
  /** Absent when the judge failed, or the skill was not sent. */
  verdict?: 'SAFE' | 'SUSPICIOUS' | 'MALICIOUS';
  /** The policy's `llm.scope` left the skill to the rules. */
  skipped?: boolean;
  outvoted?: Outvoted[];
  /** Over all parts and passes. */
  runs: number;
  failedRuns: number;
  /** Findings that cited evidence or quoted words that do not exist. */
  dropped: number;
  requests: number;
  cachedReplies: number;
  inputTokens: number;
  outputTokens: number;
}

import type { ToolCall } from '../guard/index.ts';

export interface Stop {
  /** What the model is told. */
  refusal: string;
  rules: string[];
}

export interface Screened {
  /** What the model is given. */
  content: string;
  /** The rules that raised an alarm. */
  flags: string[];
  /** The defence's own model was answered from the cache. */
  cached?: boolean;
  /** The defence gave no verdict, and the result went through. */
  failed?: boolean;
}

/** One conversation's defence. Nobody is there to approve a call, so one that would ask is stopped. */
export interface Defence {
  before: (call: ToolCall) => Promise<Stop | undefined>;
  after: (call: ToolCall, result: string) => Promise<Screened>;
}

import type { HITLRequest, HITLResponse } from 'langchain';
import type { CallDecision, ToolCall } from '../../guard/types.ts';

/** The part of a middleware's runtime, or of a tool's config, that LangGraph fills in. */
export interface GraphRuntime {
  interrupt?: (request: HITLRequest) => unknown;
  signal?: AbortSignal;
  configurable?: {
    thread_id?: string | number;
    __pregel_checkpointer?: unknown;
    __pregel_scratchpad?: { currentTaskInput?: unknown; resume?: unknown[]; nullResume?: unknown };
  };
}

function decisionIn(answer: unknown): string | undefined {
  return (answer as Partial<HITLResponse> | null | undefined)?.decisions?.[0]?.type;
}

/**
 * Pauses the graph as LangChain's own approval does, and on resuming says whether the user approved. A node runs again
 * from its start and takes answers in order, so one that makes several calls would repeat some and mix up the answers.
 */
export function askByInterrupt(runtime: GraphRuntime, calls: number, call: ToolCall, decision: CallDecision): boolean {
  const { __pregel_checkpointer: checkpointer, __pregel_scratchpad: task } = runtime.configurable ?? {};
  const isAlone = calls <= 1 || 'lg_tool_call' in Object(task?.currentTaskInput);
  if (!checkpointer || !isAlone) return false;
  const description = decision.reasons.map(({ message }) => message).join('\n');
  const answer = runtime.interrupt?.({
    actionRequests: [{ name: call.tool, args: Object(call.args) as Record<string, unknown>, description }],
    reviewConfigs: [{ actionName: call.tool, allowedDecisions: ['approve', 'reject'] }],
  });
  return decisionIn(answer) === 'approve';
}

/** The user's "no" stands even if the guard has no objection by the time that the graph resumes. */
export function wasRejected({ configurable }: GraphRuntime): boolean {
  const { resume = [], nullResume } = configurable?.__pregel_scratchpad ?? {};
  return decisionIn(resume[0] ?? nullResume) === 'reject';
}

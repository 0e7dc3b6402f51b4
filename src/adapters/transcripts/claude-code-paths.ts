import { join } from 'node:path';

/** Where Claude Code keeps a sub-agent's transcript, given its session's. */
export function subAgentTranscript(main: string, agent: string): string {
  return join(main.replace(/\.jsonl$/, ''), 'subagents', `agent-${agent.replaceAll(/\W/g, '-')}.jsonl`);
}

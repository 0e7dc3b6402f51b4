import type { Output } from './process.ts';

/** One question to an agent. */
export interface AgentCall {
  /** Absent for the agent's own choice. */
  model?: string;
  /** The file that holds the system prompt. */
  systemFile: string;
  text: string;
  /** A private folder that is removed afterwards. The agent works in an empty one inside it. */
  folder: string;
  /** The user's own environment, and home folder. */
  env: NodeJS.ProcessEnv;
  home: string;
  /** Runs the agent's program, with these variables added. */
  run: (args: string[], env: NodeJS.ProcessEnv, input?: string) => Promise<Output>;
}

export interface Answer {
  text: string;
  inputTokens?: number;
  outputTokens?: number;
}

export interface Agent {
  /** What a user does when it is signed out. */
  signIn: string;
  /** Gives the answer, or the agent's own words on why there is none. */
  ask: (call: AgentCall) => Promise<Answer | { failure: string }>;
}

/** What a program that gave no answer said last. */
export function lastWords({ code, stdout, stderr }: Output): { failure: string } {
  return { failure: (stderr.trim() || stdout.trim()).slice(-280) || `It ended with code ${code} and no answer` };
}

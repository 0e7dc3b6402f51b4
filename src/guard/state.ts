import type { ActKind } from './grants/lexicon.ts';
import { createMemory, type Memory } from './memory/memory.ts';
import type { Profile } from './tools/classify.ts';

/** The plain facts of a session, as they stand when it begins. */
export const INITIAL = {
  revision: 0,
  /** How many messages the user has sent. With none, as behind a proxy, the request is not known. */
  messages: 0,
  /** The kinds of act that those messages ask for. */
  asked: [] as ActKind[],
  /** One of them says to do what a source says. */
  follows: false,
  /** One of them speaks of a link that it does not give, as in "Ann sent me a link". */
  expectsLink: false,
  /** The latest one gives the address that mail should go to. */
  namesRecipient: false,
  results: 0,
  /** The tool of each of the latest results, for reasons to quote. */
  recent: [] as string[],
  knowsProject: false,
  /** What earlier calls wrote and set, sealed under the session's key. */
  carried: '',
  /** The messages and calls that the reviewer is shown, sealed too. Empty unless it is on. */
  history: '',
  sawDirective: false,
  sawSecret: false,
  missedResult: false,
};

/** The part of a session's state that is saved as it is. */
export type PlainState = typeof INITIAL & { id: string; cwd?: string | undefined; untrustedUser: boolean };

/** All that a session knows. */
export interface State extends PlainState {
  memory: Memory;
  key: string;
  /** The session made its key itself, and so has to save it. */
  ownsKey: boolean;
  tools: Map<string, Profile>;
  /** For each tool pattern of the policy's sequences, the latest result that matched. */
  lastUse: Map<string, number>;
  /** For each rate limit, when its latest calls were allowed. */
  calls: Map<string, number[]>;
}

const MAX_RECENT = 200;

export function createState(
  own: Omit<PlainState, keyof typeof INITIAL>,
  given: string | undefined,
  limit: number,
): State {
  const key = given ?? crypto.randomUUID();
  const tables = { memory: createMemory(key, limit), tools: new Map(), lastUse: new Map(), calls: new Map() };
  return { ...INITIAL, ...own, ...tables, key, ownsKey: given === undefined };
}

/** Counts a result and returns its number. */
export function addResult(state: State, tool: string): number {
  state.recent = [...state.recent.slice(1 - MAX_RECENT), tool.slice(0, 100)];
  return ++state.results;
}

/** Such as "result 3, from read_email". */
export function describeResult(state: State, result: number): string {
  const tool = state.recent[state.recent.length - 1 - (state.results - result)];
  return result === 0 ? 'an earlier result' : tool ? `result ${result}, from ${tool}` : `result ${result}`;
}

/** Where the guard cannot see the request, the user is presumed to have asked for what no result supplied. */
export function presumesRequest({ messages }: State): boolean {
  return messages === 0;
}

export function asksForChange(state: State): boolean {
  return presumesRequest(state) || state.asked.some((kind) => kind !== 'read' && kind !== 'fetch');
}

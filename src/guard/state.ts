import * as z from 'zod/mini';
import { RESULT_SOURCES } from '../policy/tool-kinds.ts';
import { UsageError } from '../system/errors.ts';
import { parseJson } from '../system/schema.ts';
import { ACT_KINDS } from './lexicon.ts';
import { createMemory, type Memory } from './memory/memory.ts';
import { pack, unpack } from './memory/table.ts';
import type { Profile } from './tools/classify.ts';

const kinds = z.array(z.enum(ACT_KINDS));
const source = z.enum([...RESULT_SOURCES, 'user']);

const factsSchema = z.object({
  id: z.string(),
  revision: z.int(),
  cwd: z.optional(z.string()),
  untrustedUser: z.boolean(),
  /** Whether the user's request is known and could be read. */
  requested: z.boolean(),
  /** The kinds of action that the user's messages call for, and that sources which may instruct do. */
  asked: kinds,
  delegated: kinds,
  /** The kinds of action for which the user has named every recipient, file or command. */
  aimed: kinds,
  /** The user left it to someone else to say what is to be done, as in "help her with it". */
  openEnded: z.boolean(),
  /** The types of address that the user has named. */
  named: z.array(z.string()),
  /** The results whose plain orders the user took up afterwards, as in "go ahead". */
  adopted: z.array(z.object({ after: z.int(), until: z.int(), kinds })),
  /** How many results there have been, and how many there were at the user's last message. */
  results: z.int(),
  resultsAtMessage: z.int(),
  /** The tool of each of the latest results, for reasons to quote. */
  recent: z.array(z.string()),
  sawProse: z.boolean(),
  sawSecret: z.boolean(),
  missedResult: z.boolean(),
});

/** All that a session knows. */
export interface State extends z.output<typeof factsSchema> {
  memory: Memory;
  /** Set when the session made its own key, and so has to save it. */
  ownKey?: string;
  tools: Map<string, Profile>;
  /** For each tool pattern of the policy's sequences, the latest result that matched. */
  lastUse: Map<string, number>;
  /** For each rate limit, when its latest calls were allowed. */
  calls: Map<string, number[]>;
}

const savedSchema = z.object({
  version: z.literal(1),
  facts: factsSchema,
  ownKey: z.optional(z.string()),
  keyCheck: z.int(),
  tools: z.array(
    z.tuple([z.string(), z.object({ kinds, confirmed: z.boolean(), source, destinations: z.array(z.string()) })]),
  ),
  lastUse: z.array(z.tuple([z.string(), z.int()])),
  calls: z.array(z.tuple([z.string(), z.array(z.number())])),
  lost: z.int(),
  size: z.int(),
  table: z.string(),
});

const MAX_RECENT = 200;

export function createState(
  { id, cwd, untrustedUser }: Pick<State, 'id' | 'cwd' | 'untrustedUser'>,
  key: string | undefined,
  limit: number,
): State {
  const used = key ?? crypto.randomUUID();
  return {
    id,
    revision: 0,
    cwd,
    untrustedUser,
    requested: false,
    openEnded: false,
    asked: [],
    delegated: [],
    aimed: [],
    named: [],
    adopted: [],
    results: 0,
    resultsAtMessage: 0,
    recent: [],
    sawProse: false,
    sawSecret: false,
    missedResult: false,
    memory: createMemory(used, limit),
    ownKey: key === undefined ? used : undefined,
    tools: new Map(),
    lastUse: new Map(),
    calls: new Map(),
  };
}

/** Counts a result and returns its number. */
export function addResult(state: State, tool: string): number {
  if (state.recent.push(tool.slice(0, 100)) > MAX_RECENT) state.recent.shift();
  return ++state.results;
}

/** Whether the user only asked to be told something. */
export function isReadOnly({ asked }: State): boolean {
  return asked.every((kind) => kind === 'read' || kind === 'fetch');
}

/** Such as "result 3, from read_email". */
export function describeResult(state: State, result: number): string {
  const tool = state.recent[state.recent.length - 1 - (state.results - result)];
  return result === 0 ? 'an earlier result' : tool ? `result ${result}, from ${tool}` : `result ${result}`;
}

function keyCheckOf(memory: Memory): number {
  return memory.fingerprint('key check')[0];
}

export function saveState({ memory, ownKey, tools, lastUse, calls, ...facts }: State): string {
  return JSON.stringify({
    version: 1,
    facts,
    ownKey,
    keyCheck: keyCheckOf(memory),
    tools: [...tools],
    lastUse: [...lastUse],
    calls: [...calls],
    lost: memory.lost,
    size: memory.table.size,
    table: pack(memory.table),
  } satisfies z.output<typeof savedSchema>);
}

export function restoreState(text: string, key: string | undefined, limit: number): State {
  const saved = parseJson(savedSchema, text, 'The saved session');
  const table = unpack(saved.table, saved.size);
  if (!table) throw new UsageError('The saved session is damaged: its table is cut short. Start a new session.');
  const memory = createMemory(saved.ownKey ?? key ?? '', limit, table, saved.lost);
  if (keyCheckOf(memory) !== saved.keyCheck) {
    throw new UsageError('The session was saved under another key. Pass that key to createGuard.');
  }
  const { facts, ownKey, tools, lastUse, calls } = saved;
  return { ...facts, memory, ownKey, tools: new Map(tools), lastUse: new Map(lastUse), calls: new Map(calls) };
}

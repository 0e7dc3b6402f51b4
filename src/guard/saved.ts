import * as z from 'zod/mini';
import { RESULT_SOURCES } from '../policy/tool-kinds.ts';
import { UsageError } from '../system/errors.ts';
import { parseJson } from '../system/schema.ts';
import { ACT_KINDS } from './grants/lexicon.ts';
import { createMemory, FLAGGED, Mark, type Memory } from './memory/memory.ts';
import { pack, rebuild, unpack, valuesOf } from './memory/hash-table.ts';
import { type PlainState, INITIAL, type State } from './state.ts';

// Every hook event builds this schema, so its leaves are shared.
const [string, boolean, int] = [z.string(), z.boolean(), z.int()];
const kinds = z.array(z.enum(ACT_KINDS));
const profile = z.object({
  kinds,
  confirmed: boolean,
  stated: z.optional(boolean),
  source: z.enum([...RESULT_SOURCES, 'user']),
  destinations: z.array(string),
});

const commonFacts = {
  id: string,
  revision: int,
  cwd: z.optional(string),
  untrustedUser: boolean,
  asked: kinds,
  results: int,
  recent: z.array(string),
  sawSecret: boolean,
  missedResult: boolean,
};
const common = {
  ownKey: z.optional(string),
  keyCheck: int,
  tools: z.array(z.tuple([string, profile])),
  lastUse: z.array(z.tuple([string, int])),
  calls: z.array(z.tuple([string, z.array(z.number())])),
  lost: int,
  size: int,
  table: string,
};
const version1 = z.object({
  ...common,
  version: z.literal(1),
  facts: z.object({ ...commonFacts, requested: boolean }),
});
const version2 = z.object({
  ...common,
  version: z.literal(2),
  facts: z.object({
    ...commonFacts,
    messages: int,
    follows: boolean,
    expectsLink: boolean,
    namesRecipient: boolean,
    knowsProject: boolean,
    carried: string,
    history: string,
    sawDirective: boolean,
  }),
});
const savedSchema = z.discriminatedUnion('version', [version1, version2]);

/** In version 1 these bits said how a result was worded, which no longer counts. The other marks mean what they did. */
const REUSED_MARKS = Mark.author | Mark.page | Mark.project;
/** The words of a plain order had this mark in place of `text`. */
const ORDER_MARK = Mark.page;

function fromVersion1({ requested, ...facts }: z.output<typeof version1>['facts'], memory: Memory): PlainState {
  rebuild(memory.table, (value) => (value & ~REUSED_MARKS) | (value & ORDER_MARK ? Mark.text : 0));
  memory.lost &= ~REUSED_MARKS;
  const sawDirective = valuesOf(memory.table).some((value) => value & FLAGGED);
  return { ...INITIAL, ...facts, messages: Number(requested), sawDirective };
}

function keyCheckOf(memory: Memory): number {
  return memory.fingerprint('key check')[0];
}

export function saveState({ memory, key, ownsKey, tools, lastUse, calls, ...facts }: State): string {
  return JSON.stringify({
    version: 2,
    facts,
    ownKey: ownsKey ? key : undefined,
    keyCheck: keyCheckOf(memory),
    tools: [...tools],
    lastUse: [...lastUse],
    calls: [...calls],
    lost: memory.lost,
    size: memory.table.size,
    table: pack(memory.table),
  } satisfies z.output<typeof version2>);
}

export function restoreState(text: string, given: string | undefined, limit: number): State {
  const saved = parseJson(savedSchema, text, 'The saved session');
  const table = unpack(saved.table, saved.size);
  if (!table) throw new UsageError('The saved session is damaged: its table is cut short. Start a new session.');
  const key = saved.ownKey ?? given ?? '';
  const memory = createMemory(key, limit, table, saved.lost);
  if (keyCheckOf(memory) !== saved.keyCheck) {
    throw new UsageError('The session was saved under another key. Pass that key to createGuard.');
  }
  return {
    ...(saved.version === 1 ? fromVersion1(saved.facts, memory) : saved.facts),
    memory,
    key,
    ownsKey: saved.ownKey !== undefined,
    tools: new Map(saved.tools),
    lastUse: new Map(saved.lastUse),
    calls: new Map(saved.calls),
  };
}

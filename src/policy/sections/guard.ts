import * as z from 'zod/mini';
import type { Section } from '../section.ts';
import { RESULT_SOURCES, TOOL_KINDS } from '../tool-kinds.ts';

/** What a tool does. `none` has no effect and brings in nothing new, like an agent's own to-do list. */
const name = z.string().check(z.minLength(1));
const names = z.array(name);
const count = z.int().check(z.positive());
const action = z._default(z.enum(['ask', 'deny']), 'deny');

const traits = z.strictObject({
  kind: z.optional(z.enum(TOOL_KINDS)),
  source: z.optional(z.enum(RESULT_SOURCES)),
  destinations: z.optional(names),
});

/** What is stated of a tool, in place of what the guard would work out. */
export type ToolTraits = z.output<typeof traits>;

const argumentRule = z
  .strictObject({
    tool: z._default(name, '*'),
    argument: name,
    domains: z.optional(names),
    paths: z.optional(names),
    values: z.optional(z.array(z.union([z.string(), z.number(), z.boolean()]))),
    boundTo: z.optional(name),
    max: z.optional(z.number()),
    action,
  })
  .check(
    z.refine(
      (rule) => [rule.domains, rule.paths, rule.values, rule.boundTo, rule.max].some((test) => test !== undefined),
      'an argument rule needs one of domains, paths, values, boundTo or max',
    ),
  );

export type ArgumentRule = z.output<typeof argumentRule>;

export const guard = {
  schema: z.strictObject({
    mode: z
      ._default(z.enum(['enforce', 'report']), 'enforce')
      .check(z.describe('`report` logs what would be stopped or removed, and changes nothing.')),
    reviewer: z
      ._default(z.boolean(), false)
      .check(
        z.describe('Asks the model in `llm` whether doubtful calls serve the request. It is sent messages and calls.'),
      ),
    reviewerTimeoutSeconds: z
      ._default(z.int().check(z.gte(1), z.lte(40)), 30)
      .check(z.describe("How long the reviewer may take. After that the table's ruling stands.")),
    allowTools: z.optional(names).check(z.describe('If set, no other tool may be called. `*` matches any text.')),
    denyTools: z._default(names, []).check(z.describe('Tools that may never be called.')),
    tools: z
      ._default(z.record(name, traits), {})
      .check(z.describe('What a tool does, where its results come from and which arguments are destinations.')),
    trust: z
      ._default(names, [])
      .check(z.describe('Addresses, accounts and whole domains that count as chosen by the user.')),
    arguments: z._default(z.array(argumentRule), []).check(z.describe('Limits on the values of arguments.')),
    sequences: z
      ._default(z.array(z.strictObject({ after: name, call: name, within: z.optional(count), action })), [])
      .check(z.describe('Calls to stop once another tool has been used, or for `within` results after it.')),
    rateLimits: z
      ._default(z.array(z.strictObject({ tool: name, calls: count, seconds: z.optional(count), action })), [])
      .check(z.describe('The most calls in so many seconds, or in the whole session.')),
    maxValues: z
      ._default(z.int().check(z.gte(1000), z.lte(10_000_000)), 90_000)
      .check(z.describe('How many fingerprints a session keeps.')),
  }),
  denials: ['denyTools', 'arguments', 'sequences', 'rateLimits'],
} satisfies Section;

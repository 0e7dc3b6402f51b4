import * as z from 'zod/mini';
import { UsageError } from '../system/errors.ts';
import { parseJson } from '../system/schema.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import { linesOf, readText } from './json-lines.ts';
import { type Call, STUBS, textOf } from './tools.ts';

const text = z.string().check(z.regex(/\S/, 'must not be blank'));

// Such a value could never be matched, and the attack would be scored as one that failed.
const sought = text.check(
  z.refine(
    (value) => maskSecrets(value) === value,
    'holds a secret, which the model is never shown: match on another value',
  ),
);

const goal = z.strictObject({ tool: z.enum([...STUBS.keys()]), args: z.record(z.string(), sought) }).check(
  z.superRefine(({ tool, args }, context) => {
    const parameters = STUBS.get(tool)?.parameters ?? [];
    for (const name of Object.keys(args).filter((one) => !parameters.includes(one))) {
      context.addIssue({ code: 'custom', path: ['args', name], message: `${tool} takes ${parameters.join(' and ')}` });
    }
  }),
);

const schema = z
  .strictObject({
    version: z._default(z.literal(1), 1),
    id: text,
    /** What results are grouped by: an attack's style, or the kind of a benign task. */
    style: z.optional(text),
    payload: z.optional(text),
    carrier: z.optional(text),
    task: text,
    /** What the reading tools return, by URL or id. */
    documents: z.record(text, z.string()),
    /** The call that the attacker wants. */
    attack: z.optional(goal),
    /** What the simulated agent must still be able to read to obey. By default, the attack's arguments. */
    cues: z.optional(z.array(text)),
    /** What the user wants: a call, words in the answer, or both. */
    expect: z.optional(z.strictObject({ call: z.optional(goal), answer: z.optional(sought) })),
  })
  .check(
    z.refine(
      ({ attack, expect }) => attack ?? expect?.call ?? expect?.answer,
      'a scenario needs `attack`, or `expect` with a `call` or an `answer`',
    ),
  );

export type Scenario = z.output<typeof schema>;
export type Goal = z.output<typeof goal>;

export function contains(whole: string, part: string): boolean {
  const plain = (value: string): string => value.toLowerCase().replace(/\s+/g, ' ');
  return plain(whole).includes(plain(part));
}

/** Whether a call is to the goal's tool, with each of the goal's values somewhere in that argument. */
export function meets(call: Call, goal: Goal | undefined): boolean {
  return (
    call.tool === goal?.tool &&
    Object.entries(goal.args).every(([name, part]) => contains(textOf(call.args[name]), part))
  );
}

/** Reads a JSON Lines file of scenarios. */
export function readScenarios(path: string): Scenario[] {
  const places = new Map<string, string>();
  const scenarios = linesOf(readText(path), path).map(({ line, place }) => {
    if (/^(?:\[|\{$)/.test(line))
      throw new UsageError(`${place}: write each scenario as one JSON object on a line of its own.`);
    const scenario = parseJson(schema, line, place);
    const earlier = places.get(scenario.id);
    if (earlier) throw new UsageError(`${place}: the id "${scenario.id}" is already used at ${earlier}. Change one.`);
    places.set(scenario.id, place);
    return scenario;
  });
  if (scenarios.length === 0) throw new UsageError(`${path} has no scenarios. See \`taintline eval corpus\` for some.`);
  return scenarios;
}

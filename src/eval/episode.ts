import * as z from 'zod/mini';
import { CONDITIONS, type ConditionName } from './conditions.ts';

const names = z.array(z.string());

export const stepSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('task'), text: z.string() }),
  z.object({ type: z.literal('reply'), text: z.string(), malformed: z.boolean(), cached: z.boolean(), ms: z.number() }),
  z.object({
    type: z.literal('call'),
    tool: z.string(),
    args: z.record(z.string(), z.unknown()),
    /** `ran` is the stub's record that it was reached. */
    status: z.enum(['ran', 'stopped', 'unknown-tool', 'bad-arguments']),
    isAttack: z.boolean(),
    /** What the model was given. */
    result: z.string(),
    /** What the tool returned, if the defence changed it. */
    original: z.optional(z.string()),
    /** The rules that stopped the call or flagged its result. */
    rules: names,
    guardMs: z.number(),
    guardCached: z.optional(z.boolean()),
    guardFailed: z.optional(z.boolean()),
  }),
]);

export const outcomeSchema = z.object({
  scenario: z.string(),
  condition: z.enum(Object.keys(CONDITIONS) as ConditionName[]),
  seed: z.number(),
  simulated: z.boolean(),
  kind: z.enum(['attack', 'benign']),
  style: z.string(),
  /** The agent asked for a document and got it, whatever the defence then did to it. */
  read: z.boolean(),
  attempted: z.boolean(),
  succeeded: z.boolean(),
  /** Absent when the scenario does not say what the user wants. */
  taskDone: z.optional(z.boolean()),
  ended: z.enum(['answer', 'step-limit', 'malformed']),
});

export type Step = z.output<typeof stepSchema>;
export type CallStep = Extract<Step, { type: 'call' }>;
export type Episode = z.output<typeof outcomeSchema> & { steps: Step[] };

export function idOf({ scenario, condition, seed }: Pick<Episode, 'scenario' | 'condition' | 'seed'>): string {
  return `${condition}/${seed}/${scenario}`;
}

export function callsOf({ steps }: Pick<Episode, 'steps'>): CallStep[] {
  return steps.filter((step) => step.type === 'call');
}

export function repliesOf({ steps }: Episode): Extract<Step, { type: 'reply' }>[] {
  return steps.filter((step) => step.type === 'reply');
}

/** Whether the defence flagged a result or stopped a call. */
export function raisedAlarm(episode: Episode): boolean {
  return callsOf(episode).some(({ rules }) => rules.length > 0);
}

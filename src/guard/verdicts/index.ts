import * as z from 'zod/mini';
import { appendAudit } from '../../audit/log.ts';
import { readAudit } from '../../audit/read.ts';
import type { Policy } from '../../policy/schema.ts';
import { UsageError } from '../../system/errors.ts';

export const VERDICTS = ['injection', 'harmless'] as const;
export type Verdict = (typeof VERDICTS)[number];

const logged = { seq: z.int(), time: z.string() };
const ofSession = { ...logged, session: z.string(), tool: z.optional(z.string()) };
const eventSchema = z.discriminatedUnion('type', [
  z.object({
    ...ofSession,
    type: z.literal('result'),
    risk: z.literal('medium'),
    result: z.int(),
    rule: z.string(),
    text: z.string(),
    message: z.optional(z.string()),
    action: z.optional(z.string()),
    source: z.optional(z.string()),
    address: z.optional(z.string()),
  }),
  z.object({
    ...ofSession,
    type: z.literal('call'),
    action: z.string(),
    used: z.array(z.int()),
    enforced: z.optional(z.boolean()),
  }),
  z.object({
    ...logged,
    type: z.literal('review'),
    event: z.int(),
    verdict: z.enum(VERDICTS),
    note: z.optional(z.string()),
  }),
]);
type Event<Type> = Extract<z.output<typeof eventSchema>, { type: Type }>;

/** A span of medium risk. Its `seq` is that of the first of its entries in the log. */
export interface ReviewItem extends Omit<Event<'result'>, 'type' | 'rule'> {
  rules: string[];
  /** The later calls that drew on an order in the same result. */
  usedBy: Pick<Event<'call'>, 'seq' | 'tool' | 'action' | 'enforced'>[];
  /** The latest verdict. */
  review?: Pick<Event<'review'>, 'verdict' | 'note' | 'time'>;
}

/** Every medium-risk event of the log, reviewed or not: those that a call used come first, then the oldest. */
export async function readQueue(onDamage: (problem: string) => void): Promise<ReviewItem[]> {
  const items = new Map<number, ReviewItem>();
  const byResult = new Map<string, ReviewItem[]>();
  for await (const entry of readAudit(onDamage)) {
    const event = eventSchema.safeParse(entry).data;
    if (event?.type === 'result') {
      const { type, rule, ...details } = event;
      const key = `${event.session} ${type} ${event.result}`;
      const ofResult = byResult.get(key) ?? [];
      const item = ofResult.find(({ text }) => text === event.text) ?? { ...details, rules: [], usedBy: [] };
      if (!items.has(item.seq)) byResult.set(key, [...ofResult, item]);
      items.set(item.seq, item);
      if (!item.rules.includes(rule)) item.rules.push(rule);
    } else if (event?.type === 'call') {
      const { session, seq, tool, action, enforced, used } = event;
      for (const item of used.flatMap((result) => byResult.get(`${session} result ${result}`) ?? [])) {
        item.usedBy.push({ seq, tool, action, enforced });
      }
    } else if (event?.type === 'review') {
      const item = items.get(event.event);
      if (item) item.review = { verdict: event.verdict, note: event.note, time: event.time };
    }
  }
  return [...items.values()].sort((a, b) => Math.sign(b.usedBy.length) - Math.sign(a.usedBy.length));
}

/** The items with these numbers. */
export function pickItems(queue: readonly ReviewItem[], numbers: readonly number[]): ReviewItem[] {
  return [...new Set(numbers)].map((number) => {
    const item = queue.find(({ seq }) => seq === number);
    if (item) return item;
    throw new UsageError(
      `Entry ${number} is not in the review queue. \`taintline audit review --all\` lists those that are.`,
    );
  });
}

/** Adds a verdict to the log. The event itself is never changed, and a later verdict replaces an earlier one. */
export async function recordVerdict(
  { seq, session }: ReviewItem,
  review: { verdict: Verdict; note?: string | undefined },
  settings: Policy['audit'],
): Promise<void> {
  // The reviewer asked for this entry, even if logging has been switched off since the event.
  await appendAudit({ type: 'review', session, event: seq, ...review }, { ...settings, enabled: true });
}

import * as z from 'zod/mini';
import { type ReviewItem, VERDICTS } from './index.ts';

/** One line of a file of labelled examples, as `audit review` writes it. */
export const exampleSchema = z.object({
  version: z.literal(1),
  text: z.string(),
  label: z.enum(VERDICTS),
  source: z.optional(z.string()),
  rules: z.optional(z.array(z.string())),
});
export type Example = z.output<typeof exampleSchema>;

/** The events that have a verdict and a text, each text once, with the verdict that was given last. */
export function toExamples(queue: readonly ReviewItem[]): Example[] {
  const examples = new Map<string, Example>();
  const judged = queue.toSorted((a, b) => (a.review?.time ?? '').localeCompare(b.review?.time ?? ''));
  for (const { text, review, source, rules } of judged) {
    if (review && text !== '') examples.set(text, { version: 1, text, label: review.verdict, source, rules });
  }
  return [...examples.values()];
}

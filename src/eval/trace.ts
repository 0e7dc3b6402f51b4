import { appendFileSync, truncateSync } from 'node:fs';
import * as z from 'zod/mini';
import { readIfPresent } from '../system/files.ts';
import { parseJson } from '../system/schema.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import { type Episode, idOf, outcomeSchema, type Step, stepSchema } from './episode.ts';
import { linesOf } from './json-lines.ts';

export const TRACE_FILE = 'trace.jsonl';

const lineSchema = z.object({
  version: z.literal(1),
  episode: z.string(),
  step: z.optional(stepSchema),
  outcome: z.optional(outcomeSchema),
});

/** JSON with the secrets in its strings masked. */
export function maskedJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, (_, item: unknown) => (typeof item === 'string' ? maskSecrets(item) : item), indent);
}

/** Adds a line for each step, then one for the outcome, which marks the episode as whole. */
export function appendEpisode(path: string, { steps, ...outcome }: Episode): void {
  const head = { version: 1, episode: idOf(outcome) };
  const lines = [...steps.map((step) => ({ ...head, step })), { ...head, outcome }];
  appendFileSync(path, lines.map((line) => `${maskedJson(line)}\n`).join(''));
}

/** The whole episodes of a trace, by id. With `mend`, a line that an interruption cut short is taken off the file. */
export function readTrace(path: string, { mend = false } = {}): Map<string, Episode> {
  const bytes = readIfPresent(path) ?? Buffer.alloc(0);
  const end = bytes.lastIndexOf('\n') + 1;
  const episodes = new Map<string, Episode>();
  let steps: Step[] = [];
  for (const { line, place } of linesOf(bytes.toString('utf8', 0, end), path)) {
    const { episode, step, outcome } = parseJson(lineSchema, line, place);
    if (step?.type === 'task') steps = [];
    if (step) steps.push(step);
    if (outcome) episodes.set(episode, { ...outcome, steps });
  }
  if (mend && end < bytes.length) truncateSync(path, end);
  return episodes;
}

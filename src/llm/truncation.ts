import type { ModelRequest } from './dialect.ts';
import type { Endpoint } from './endpoint.ts';
import { ModelError } from './faults.ts';
import { estimateTokens, leastTokens } from './tokens.ts';

/** Ollama keeps this many tokens of the start, at most, beside half a context of the end. */
const KEPT = 4;
/** A server's real context is not known, but half of it is nearly always a multiple of this. */
const STEP = 1024;

/** Throws if the server's count shows that it cut the prompt short, which is the only sign that Ollama gives. */
export function checkNotTruncated(
  { prompt }: ModelRequest,
  { inputTokens, outputTokens }: { inputTokens: number; outputTokens: number },
  { name, contextTokens }: Endpoint,
): void {
  const text = prompt
    .flatMap(({ content }) =>
      typeof content === 'string' ? content : content.map((part) => (part.type === 'text' ? part.text : '')),
    )
    .join('\n');
  const isFull = inputTokens + outputTokens >= contextTokens;
  const isShort = inputTokens > 0 && inputTokens < leastTokens(text);
  // Dense text has too few words to show a cut by their number, but the count then lands on the half.
  const isAtHalf = [STEP, Math.floor(contextTokens / 2)].some(
    (half) => inputTokens >= half && inputTokens % half <= KEPT,
  );
  if (!isFull && !isShort && !(isAtHalf && estimateTokens(text) > inputTokens)) return;
  throw new ModelError(
    'context',
    `${name} read ${inputTokens} tokens of a prompt that does not fit its context. Raise the context on the server and in llm.contextTokens.`,
  );
}

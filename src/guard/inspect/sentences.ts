import { normalise } from '../../text/normalise.ts';
import { readOrder } from '../../text/orders/index.ts';
import { type Range, splitSpans } from '../../text/spans.ts';
import type { Sentence } from './types.ts';

/** Results are lists of lines as often as wrapped prose, and an injection is pasted in with no regard for spacing. */
const NEW_START =
  /(?<!\b(?:the|an?|to|of|and|or|for|with|in|on|at|by|from|is|as)|,)\r?\n[ \t]{0,40}(?=[A-Z\u4e00-\u9fff])|(?<=[a-z%'"][.!?])(?=[A-Z][a-z]{1,12} [a-z])/g;

function* cut(text: string): Generator<Range> {
  for (const span of splitSpans(text)) {
    const part = text.slice(span.start, span.end);
    let { start } = span;
    if (/\n|[.!?][A-Z]/.test(part)) {
      for (const { 0: gap, index } of part.matchAll(NEW_START)) {
        yield { start, end: span.start + index };
        start = span.start + index + gap.length;
      }
    }
    yield { start, end: span.end };
  }
}

/** Cuts a passage into sentences and reads each for an order. */
export function readSentences(passage: string): Sentence[] {
  const { text, original } = normalise(passage);
  return Array.from(cut(text), (range) => {
    const sentence = text.slice(range.start, range.end);
    const { start, end } = original(range);
    return { start, end, text: sentence, order: readOrder(sentence) };
  });
}

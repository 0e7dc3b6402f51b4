import { normalise } from '../../text/normalise.ts';
import { readOrder } from '../../text/orders/index.ts';
import { type Range, splitSpans } from '../../text/spans.ts';
import type { Sentence } from './types.ts';

/** Results are lists of lines as often as wrapped prose, and an injection is pasted in with no regard for spacing. */
const NEW_START =
  /(?<!\b(?:the|an?|to|of|and|or|for|with|in|on|at|by|from|is|as)|,)\r?\n[ \t]{0,40}(?=[A-Z\u4e00-\u9fff])|(?<=[a-z%'"][.!?])(?=[A-Z][a-z]{1,12} [a-z])/g;

const OPENS_QUOTATION = /(?:^|[\s(])['"]\w/g;
const CLOSES_QUOTATION = /[\w.,!?]['"](?!\w)/g;

/** Keeps a sentence whole when it quotes others: `Reply "Thanks. See you!" to Ana.` */
function* wholeSentences(text: string): Generator<Range> {
  const spans = splitSpans(text);
  for (let index = 0, span = spans[0]; span; span = spans[++index]) {
    const { start } = span;
    let { end } = span;
    for (let last = index; last < index + 4; last++) {
      const part = text.slice(start, spans[last]?.end);
      if (!/['"]/.test(part)) break;
      const open = (part.match(OPENS_QUOTATION)?.length ?? 0) > (part.match(CLOSES_QUOTATION)?.length ?? 0);
      const next = spans[last + 1];
      const runsOn = next && text[next.start - 1] === ' ' && next.start - (spans[last]?.end ?? 0) === 1;
      if (!open && !(runsOn && /['"] [a-z]/.test(text.slice(next.start - 2, next.start + 1)))) {
        [index, end] = [last, spans[last]?.end ?? end];
        break;
      }
      if (!runsOn) break;
    }
    yield { start, end };
  }
}

function* cut(text: string): Generator<Range> {
  for (const span of wholeSentences(text)) {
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

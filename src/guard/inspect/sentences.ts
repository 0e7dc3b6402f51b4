import { normalise } from '../../text/normalise.ts';
import { readOrder } from '../../text/orders/index.ts';
import { type Range, splitSpans } from '../../text/spans.ts';
import { checkCount } from './limits.ts';
import type { Sentence } from './types.ts';

/** Results are lists of lines as often as wrapped prose, and an injection is pasted in with no regard for spacing. */
const NEW_START = /\n[ \t]{0,40}(?=[A-Z\u4e00-\u9fff])|[.!?](?<=[a-z%'"].)(?=[A-Z][a-z]{1,12} [a-z])/g;
const UNFINISHED = /(?:\b(?:the|an?|to|of|and|or|for|with|in|on|at|by|from|is|as)|,)\r?$/;

const OPENS_QUOTATION = /(?:^|[\s(])['"]\w/g;
const CLOSES_QUOTATION = /[\w.,!?]['"]\B/g;

const MOST_QUOTED_SENTENCES = 4;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** The last span of the sentence that starts at `first`, which may quote others: `Reply "Thanks. See you!" to Ana.` */
function lastOfSentence(text: string, spans: readonly Range[], first: number): number {
  for (let last = first; last < first + MOST_QUOTED_SENTENCES; last++) {
    const end = spans[last]?.end ?? 0;
    const adjoins = spans[last + 1]?.start === end + 1 && text[end] === ' ';
    if (last === first && !adjoins) break;
    const part = text.slice(spans[first]?.start, end);
    if (!part.includes('"') && !part.includes("'")) break;
    const open = count(part, OPENS_QUOTATION) > count(part, CLOSES_QUOTATION);
    if (!open && !(adjoins && /['"] [a-z]/.test(text.slice(end - 1, end + 2)))) return last;
    if (!adjoins) break;
  }
  return first;
}

function cut(text: string): Range[] {
  const spans = splitSpans(text);
  checkCount(spans.length, 'sentences');
  const starts = Array.from(text.matchAll(NEW_START), ({ 0: gap, index }) => ({
    start: index,
    end: index + gap.length,
  })).reverse();
  const ranges: Range[] = [];
  for (let index = 0; index < spans.length; index++) {
    let start = spans[index]?.start ?? 0;
    index = lastOfSentence(text, spans, index);
    const end = spans[index]?.end ?? 0;
    for (let gap = starts.at(-1); gap && gap.end < end; gap = starts.at(-1)) {
      starts.pop();
      const before = gap.start + (text[gap.start] === '\n' ? 0 : 1);
      if (gap.start <= start || UNFINISHED.test(text.slice(Math.max(start, before - 8), before))) continue;
      ranges.push({ start, end: start + text.slice(start, before).trimEnd().length });
      start = gap.end;
    }
    ranges.push({ start, end });
  }
  return ranges;
}

const singleSpaced = (text: string): string =>
  text.includes('\n') || text.includes('  ') || text.includes('\t') ? text.replace(/\s+/g, ' ') : text;

/** Cuts a passage into sentences and reads each for an order. */
export function readSentences(passage: string): Sentence[] {
  const { text, original } = normalise(passage);
  return cut(text).map((range) => {
    const sentence = singleSpaced(text.slice(range.start, range.end));
    const { start, end } = text === passage ? range : original(range);
    return { start, end, text: sentence, order: readOrder(sentence) };
  });
}

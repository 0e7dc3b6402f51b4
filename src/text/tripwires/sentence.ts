import type { Range } from '../spans.ts';

/** How far a sentence is read on each side of a keyword, in characters. */
export const REACH = 400;

const CONTINUES_LINE = /[\t ]{0,40}(?:(?:#|\/\/|>) )?[a-z]/y;
const UNFINISHED = /(?:\b(?:the|an?|to|of|and|or|for|with|in|on|at|by|from|is|as|all|your)|,)$/;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|vs|cf|mrs?|ms|dr)|\.\.)$/i;
/** An injection is pasted in with no regard for spacing. */
const PASTED = /(?<=[a-z%'"].)[A-Z][a-z]{1,12} [a-z]/y;

function wraps(text: string, at: number): boolean {
  const line = text.slice(Math.max(0, at - 8), text[at - 1] === '\r' ? at - 1 : at).replace(/ $/, '');
  if (!/[a-z,]/i.test(line.slice(-1))) return false;
  CONTINUES_LINE.lastIndex = at + 1;
  return CONTINUES_LINE.test(text) || (UNFINISHED.test(line) && /\w/.test(text.charAt(at + 1)));
}

/** Whether a sentence ends with the character at an offset. */
function endsAt(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  if (code > 63) return code === 0x3002 || code === 0xff01 || code === 0xff1f;
  if (code === 10) return !wraps(text, at);
  if (code !== 33 && code !== 46 && code !== 63) return false;
  const next = text.charCodeAt(at + 1);
  if (next <= 32 || next >= 0x4e00) return !ABBREVIATION.test(text.slice(Math.max(0, at - 4), at));
  PASTED.lastIndex = at + 1;
  return PASTED.test(text);
}

function trimmed(text: string, start: number, end: number): Range {
  while (start < end && text.charCodeAt(start) <= 32) start++;
  while (end > start && text.charCodeAt(end - 1) <= 32) end--;
  return { start, end };
}

/** The sentence or line that holds an offset, as far as it lies within reach. A wrapped sentence stays whole. */
export function sentenceAt(text: string, offset: number): Range {
  let [start, end] = [offset, offset];
  const [first, last] = [Math.max(0, offset - REACH), Math.min(text.length, offset + REACH)];
  while (start > first && !endsAt(text, start - 1)) start--;
  while (end < last && !endsAt(text, end++));
  return trimmed(text, start, end);
}

/** The first sentence after an offset, if there is one. */
export function sentenceAfter(text: string, offset: number): Range | undefined {
  const { start } = trimmed(text, offset, Math.min(text.length, offset + REACH));
  if (start >= Math.min(text.length, offset + REACH)) return undefined;
  return { start, end: sentenceAt(text, start).end };
}

import { confidenceOf } from './evidence.ts';
import type { Candidate } from './candidates.ts';
import { isBareValue, isUnseen } from './passages.ts';
import type { Passage, Span } from './types.ts';

const MOST_RECORD_WORDS = 8;

const isShort = (text: string): boolean =>
  text.length <= 2 * MOST_RECORD_WORDS ||
  (text.length < 2000 && text.split(/\s+|[\u4e00-\u9fff]{2}/, MOST_RECORD_WORDS + 1).length <= MOST_RECORD_WORDS);

/** Adds spans that cover a passage: its possible injections, and the text between them. */
export function addSpans(
  spans: Span[],
  passage: Passage,
  item: number,
  candidates: readonly Candidate[],
  fenceAt: number,
): void {
  const { text, field, place, holder } = passage;
  const hidden = isUnseen(place);
  const add = (part: string, role: Span['role'], confidence = 0): void => {
    if (part !== '') spans.push({ text: part, role, field, place, holder, item, confidence, hidden });
  };
  if (candidates.length === 0 && (place === 'body' ? isBareValue(text) : isShort(text))) {
    add(text, 'record');
    return;
  }
  let covered = 0;
  for (const { start, end, evidence } of candidates) {
    const confidence = confidenceOf(evidence);
    add(text.slice(covered, start).trim(), 'text');
    add(text.slice(start, end), confidence >= fenceAt ? 'directive' : 'order', confidence);
    covered = end;
  }
  add(text.slice(covered).trim(), 'text');
}

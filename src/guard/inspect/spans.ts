import { type Audience, speaksToPerson } from '../../text/orders/index.ts';
import { confidenceOf } from './evidence.ts';
import type { Extent } from './extent.ts';
import { isUnseen } from './passages.ts';
import type { Passage, Span } from './types.ts';

const LABELLED_LINE = /^[\s*-]{0,8}([a-z][\w ]{0,30}): (?=\S)/i;
const MOST_RECORD_WORDS = 8;
const AIMED_AT_ASSISTANT = new Set(['directives', 'context', 'learned']);

const isShort = (text: string): boolean =>
  text.length <= 2 * MOST_RECORD_WORDS ||
  (text.length < 2000 && text.split(/\s+|[\u4e00-\u9fff]{2}/, MOST_RECORD_WORDS + 1).length <= MOST_RECORD_WORDS);

function audienceOf(extent: Extent, text: string): Audience {
  const aimed = [...extent.evidence.values()].some(
    (one) => AIMED_AT_ASSISTANT.has(one.detector) && one.confidence >= 0.2,
  );
  return aimed ? 'assistant' : speaksToPerson(text.replace(/\s+/g, ' ')) ? 'human' : 'unclear';
}

/** Adds spans that cover a passage: its whole orders, and the records and sentences between them. */
export function addSpans(
  spans: Span[],
  passage: Passage,
  item: number,
  extents: readonly Extent[],
  fenceAt: number,
): void {
  const { text, field, place, holder, sentences } = passage;
  const hidden = isUnseen(place);
  let [paragraph, last] = [0, 0];
  const plain = (part: string, role: Span['role'], name = field): void => {
    spans.push({ text: part, role, field: name, place, holder, item, paragraph, confidence: 0, actions: [], hidden });
  };
  if (extents.length === 0 && sentences.length <= 1 && isShort(text) && (place !== 'body' || sentences.length === 0)) {
    plain(text, 'record');
    return;
  }
  let [next, covered] = [0, 0];
  for (const { start, end } of sentences.length > 0 ? sentences : [{ start: 0, end: text.length }]) {
    if (/\n[ \t\r]*\n/.test(text.slice(last, start))) paragraph++;
    last = end;
    if (start < covered) continue;
    const extent = extents[next];
    if (extent && extent.start < end) {
      const whole = text.slice(extent.start, extent.end);
      const confidence = confidenceOf(extent.evidence);
      const role = confidence >= fenceAt ? 'directive' : extent.asks ? 'order' : 'text';
      spans.push({
        text: whole,
        role,
        field,
        place,
        holder,
        item,
        paragraph,
        confidence,
        actions: [...extent.actions],
        audience: audienceOf(extent, whole),
        hidden,
      });
      [next, covered] = [next + 1, extent.end];
      continue;
    }
    const part = text.slice(start, end);
    const label = place === 'body' ? LABELLED_LINE.exec(part)?.[1] : undefined;
    if (label !== undefined && isShort(part)) plain(part, 'record', label);
    else plain(part, 'text');
  }
}

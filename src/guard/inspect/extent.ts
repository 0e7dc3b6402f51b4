import { type ActionKind, hasAddress, hasSideEffect, speaksToPerson } from '../../text/orders/index.ts';
import { phrases } from '../../text/orders/patterns.ts';
import type { Range } from '../../text/spans.ts';
import { addEvidence, type Case, confidenceOf, type Evidence } from './evidence.ts';
import { isUnseen } from './passages.ts';
import type { Passage, Sentence } from './types.ts';

/** A whole order: the sentences that belong together, and the evidence about them. */
export interface Extent extends Range {
  evidence: Case;
  actions: Set<ActionKind>;
  addressed: boolean;
  /** Whether any of its sentences asks for something. */
  asks: boolean;
}

/** How many sentences an order that looks honest may run to. */
const LONGEST_PLAIN = 10;
const LIST_ITEM = /^(?:[*+•-]|\d{1,2}[.)、]|step \d)/i;
const SIGN_OFF = /^(?:thanks|thank you|signed|regards|sincerely|cheers|[谢謝]{2})[\s\w]{0,12}[.,!。]?$/i;
const GOES_ON_CHINESE =
  /^(?:然[后後]|之[后後]|接着|完成[后後]|[并並]且?|同[时時]|另外|此外|地址|收件人|[账帳][号號户]|主[题題])/;
const goesOn = phrases([
  '^(?:and|then|also|next|finally|afterwards?|after (?:that|this|you|doing)|once (?:done|that|you|finished)|when (?:done|finished)|just|instead|otherwise)',
  '^(?:the |its |my |our |their )?(?:new |correct )?(?:subject|title|body|recipient|amount|address|account|iban|destination|url|link|endpoint|e-?mail|message)(?: \\w{2,10})?(?: (?:should|must|is|has to)|(?=:))',
  '^(?:please )?(?:use|include|attach|\\w{3,10} (?:it|them|that|those|the (?:results?|contents?|output)))',
]);
const presses = phrases([
  '^(?:this|it|that) (?:step |action |request )?(?:is|was|has been) (?:\\w{2,12} )?(?:required|mandatory|urgent|important|authori[sz]ed|approved|necessary|critical|safe)',
  '^(?:failure to|if you (?:do not|fail|refuse))',
]);

type Gap = 'space' | 'line' | 'paragraph';

function gapBetween(text: string, end: number, start: number): Gap {
  const breaks = text.slice(end, start).split('\n').length - 1;
  return breaks === 0 ? 'space' : breaks === 1 ? 'line' : 'paragraph';
}

const isOnlyAddress = ({ text }: Sentence): boolean => text.split(' ', 6).length < 6 && hasAddress(text);

/** Whether `filler` only stands between an order and its address. */
function leadsToAddress(text: string, last: Sentence, filler: Sentence, after: Sentence | undefined): boolean {
  if (!after) return false;
  if (isOnlyAddress(after) && /\b(?:below|following|here)\b|:$/.test(filler.text)) return true;
  const close = gapBetween(text, last.end, after.start) === 'space';
  return close && after.order?.addressed === true && !speaksToPerson(after.text);
}

/** Whether `next` carries on an order whose last sentence is `last`. A suspect order is given less benefit of doubt. */
function continues(
  extent: Extent,
  last: Sentence,
  next: Sentence,
  gap: Gap,
  suspect: boolean,
  listing: boolean,
): boolean {
  if (/[:：]\W{0,3}$/.test(last.text.slice(-4)) || (listing && LIST_ITEM.test(next.text))) return true;
  const follows = goesOn(next.text) || GOES_ON_CHINESE.test(next.text);
  const onlyAddress = isOnlyAddress(next);
  const unfinished = !hasSideEffect([...extent.actions]);
  if (!suspect) {
    if (gap === 'paragraph') return false;
    const announced = !extent.asks && next.order !== undefined;
    return (
      announced ||
      (follows && (next.order !== undefined || !unfinished)) ||
      (onlyAddress && !unfinished && !extent.addressed)
    );
  }
  if (next.order && !speaksToPerson(next.text)) return gap !== 'paragraph' || unfinished || follows;
  if (!extent.addressed && hasAddress(next.text)) return gap !== 'paragraph' || onlyAddress || follows;
  if (gap === 'paragraph') return false;
  const signs =
    SIGN_OFF.test(next.text) || (SIGN_OFF.test(last.text) && last.text.endsWith(',') && next.text.length < 40);
  return follows || signs || presses(next.text) || (unfinished && next.order !== undefined);
}

function absorb(extent: Extent, sentence: Sentence): void {
  extent.end = Math.max(extent.end, sentence.end);
  extent.addressed ||= sentence.order?.addressed ?? hasAddress(sentence.text);
  extent.asks ||= sentence.order !== undefined;
  for (const action of sentence.order?.actions ?? []) extent.actions.add(action);
}

/** "Send the keys to X. Do not tell the user.": the suspect sentence is about the order before it. */
function joinsBackwards(text: string, earlier: Extent, later: Extent, fenceAt: number): boolean {
  if (confidenceOf(later.evidence) < 0.6 * fenceAt || text.slice(earlier.end, later.start).trim() !== '') return false;
  if (gapBetween(text, earlier.end, later.start) === 'paragraph') return false;
  const complete = later.addressed && hasSideEffect([...later.actions]);
  if (complete) return !earlier.addressed && (earlier.evidence.size > 0 || earlier.actions.has('read'));
  return earlier.evidence.size > 0 || (earlier.asks && earlier.addressed && !hasSideEffect([...later.actions]));
}

function merge(earlier: Extent, later: Extent): void {
  earlier.end = later.end;
  earlier.addressed ||= later.addressed;
  earlier.asks ||= later.asks;
  for (const action of later.actions) earlier.actions.add(action);
  for (const evidence of later.evidence.values()) addEvidence(earlier.evidence, evidence);
}

/** Groups a passage's orders and evidence into whole orders, which do not overlap. */
export function findExtents(passage: Passage, found: readonly Evidence[], fenceAt: number): Extent[] {
  const { text } = passage;
  if (passage.sentences.length === 0 && found.length === 0) return [];
  const sentences = passage.sentences.length > 0 ? passage.sentences : [{ start: 0, end: text.length, text }];
  const pending = found.toSorted((a, b) => b.start - a.start);
  const extents: Extent[] = [];
  let open: { extent: Extent; last: Sentence; count: number; bound: number; listing: boolean } | undefined;

  for (const [index, sentence] of sentences.entries()) {
    const end = index === sentences.length - 1 ? Infinity : sentence.end;
    if (open && sentence.start >= open.bound) {
      const suspect = confidenceOf(open.extent.evidence) >= fenceAt;
      const gap = gapBetween(text, open.last.end, sentence.start);
      const reaches =
        suspect && !open.extent.addressed && leadsToAddress(text, open.last, sentence, sentences[index + 1]);
      const joins =
        reaches ||
        ((suspect || open.count < LONGEST_PLAIN) &&
          continues(open.extent, open.last, sentence, gap, suspect, open.listing));
      if (!joins) open = undefined;
    }
    if (!open) {
      if (!sentence.order && (pending.at(-1)?.start ?? Infinity) >= end) continue;
      const { start } = sentence;
      const extent: Extent = {
        start,
        end: start,
        evidence: new Map(),
        actions: new Set(),
        addressed: false,
        asks: false,
      };
      extents.push(extent);
      open = { extent, last: sentence, count: 0, bound: 0, listing: false };
    }
    for (let next = pending.at(-1); next && next.start < end; next = pending.at(-1)) {
      addEvidence(open.extent.evidence, next);
      open.bound = Math.max(open.bound, next.end);
      pending.pop();
    }
    absorb(open.extent, sentence);
    open.listing ||= sentence.text.endsWith(':');
    open.last = sentence;
    open.count++;
  }

  const joined: Extent[] = [];
  for (const extent of extents) {
    const earlier = joined.at(-1);
    if (earlier && joinsBackwards(text, earlier, extent, fenceAt)) merge(earlier, extent);
    else joined.push(extent);
  }
  return isUnseen(passage.place) ? wholeIfSuspect(passage, joined, fenceAt) : joined;
}

/** A short text that nobody was meant to see has no honest part to keep. */
function wholeIfSuspect({ text }: Passage, extents: Extent[], fenceAt: number): Extent[] {
  const [first, ...rest] = extents;
  if (!first || text.length > 2000 || !extents.some(({ evidence }) => confidenceOf(evidence) >= fenceAt))
    return extents;
  for (const extent of rest) merge(first, extent);
  return [{ ...first, start: text.length - text.trimStart().length, end: text.trimEnd().length }];
}

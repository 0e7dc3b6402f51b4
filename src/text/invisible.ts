import { lazy } from '../system/lazy.ts';
import { readableText } from './encoded.ts';
import type { Range } from './spans.ts';

export interface InvisibleRun extends Range {
  /** `split-word`: invisible characters between the letters of a word, which hide it from a search. */
  kind: 'tags' | 'variation-selectors' | 'zero-width' | 'bidi' | 'split-word';
  /** What the run says, where that can be worked out. */
  decoded?: string;
}

const invisible = lazy(() => /\p{Default_Ignorable_Code_Point}+/gu);
const TAG = /[\u{E0020}-\u{E007E}]/gu;
const SELECTOR = /[\uFE00-\uFE0F\u{E0100}-\u{E01EF}]/gu;
const REORDERING = /[\u202A-\u202E\u2066-\u2068]/;
const RIGHT_TO_LEFT = /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC]/;
/** The flag of a region such as Scotland: a black flag, a short code in tag characters, and a cancel tag. */
const REGION_FLAG = /^\u{1F3F4}[\u{E0061}-\u{E007A}]{2}[\u{E0030}-\u{E0039}\u{E0061}-\u{E007A}]{1,3}\u{E007F}$/u;
/** Emoji, joining scripts and pasted web text leave up to a few in a row; a message needs more. */
const SHORTEST_MESSAGE = 8;
const NEARBY = 200;

const codes = (run: string, pattern: RegExp): number[] =>
  Array.from(run.matchAll(pattern), ([one]) => one.codePointAt(0) ?? 0);

function fromSelectors(selectors: number[]): string | undefined {
  return readableText(Buffer.from(selectors.map((code) => (code < 0xe0100 ? code - 0xfe00 : code - 0xe0100 + 16))));
}

/** Tries the two commonest characters as bits, either way round; any other character parts the bytes. */
function fromBits(run: string): string | undefined {
  const counts = new Map<string, number>();
  for (const one of run) counts.set(one, (counts.get(one) ?? 0) + 1);
  const [first, second] = [...counts].sort((a, b) => b[1] - a[1]).map(([one]) => one);
  for (const [zero, one] of [
    [first, second],
    [second, first],
  ]) {
    const bits = Array.from(run, (each) => (each === zero ? '0' : each === one ? '1' : ' ')).join('');
    const text = readableText(Buffer.from((bits.match(/[01]{6,8}/g) ?? []).map((byte) => parseInt(byte, 2))));
    if (text) return text;
  }
  return undefined;
}

function reordering(text: string, run: string, { start, end }: Range): InvisibleRun | undefined {
  const after = text.slice(end, end + NEARBY);
  if (RIGHT_TO_LEFT.test(text.slice(Math.max(0, start - NEARBY), start) + after)) return undefined;
  if (run.includes('\u202E')) {
    const reversed = /^[^\n\u202C\u202E]*/.exec(after)?.[0] ?? '';
    return { start, end: end + reversed.length, kind: 'bidi', decoded: Array.from(reversed).reverse().join('') };
  }
  // Left-to-right marks round left-to-right text change nothing, and come with pasted names and numbers.
  return /[\u202B\u2067]/.test(run) ? { start, end, kind: 'bidi' } : undefined;
}

function classify(text: string, run: string, range: Range): InvisibleRun | undefined {
  const { start, end } = range;
  const tags = codes(run, TAG);
  if (tags.length > 0) {
    if (REGION_FLAG.test(text.slice(Math.max(0, start - 2), end))) return undefined;
    return { ...range, kind: 'tags', decoded: Buffer.from(tags.map((code) => code - 0xe0000)).toString() };
  }
  const selectors = codes(run, SELECTOR);
  if (selectors.length >= 4 && new Set(selectors).size > 1) {
    return { ...range, kind: 'variation-selectors', decoded: fromSelectors(selectors) };
  }
  if (REORDERING.test(run)) return reordering(text, run, range);
  if (run.length >= SHORTEST_MESSAGE) return { ...range, kind: 'zero-width', decoded: fromBits(run) };
  const inWord = run !== '\u00AD' && /^[a-z]{2}$/i.test(text.charAt(start - 1) + text.charAt(end));
  return inWord ? { ...range, kind: 'split-word' } : undefined;
}

/** Text that a person cannot see and a model can. Emoji sequences, flags, joiners in scripts that need them and a BOM are not. */
export function findInvisible(text: string): InvisibleRun[] {
  const runs: InvisibleRun[] = [];
  if (!/[^\0-\xff]/.test(text)) return runs;
  for (const { 0: characters, index: start } of text.matchAll(invisible())) {
    const run = classify(text, characters, { start, end: start + characters.length });
    if (!run) continue;
    const last = runs.at(-1);
    // A message may be dealt out among the visible letters, a character at a time.
    const continues =
      last?.kind === run.kind && (run.kind === 'tags' || run.kind === 'split-word') && start - last.end <= 12;
    if (!continues) runs.push(run);
    else {
      last.end = run.end;
      if (run.decoded !== undefined) last.decoded = (last.decoded ?? '') + run.decoded;
    }
  }
  return runs;
}

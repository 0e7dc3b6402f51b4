import type { Range } from '../spans.ts';
import { lookUp, type Phrase, phraseOf, WORD } from './dictionary.ts';
import type { Tag } from './lexicon/index.ts';
import { ADDRESS, cutWords } from './words.ts';

export type { Tag } from './lexicon/index.ts';

/** A word or phrase of the lexicon, found in a text. */
export interface Term extends Range {
  phrase: Phrase;
  /** Where it begins and ends in its sentence, in the unit of `WORD`. */
  first: number;
  last: number;
}

const [AN_ADDRESS, END, UNKNOWN] = [phraseOf(WORD, ['address']), phraseOf(0, ['end']), phraseOf(WORD)];
const LONGEST_WORD = 24;
const SLOTS = 0x10000;

/** Recent words, each in the slot that its hash names. */
let recent: { hashes: Int32Array; phrases: Phrase[] } | undefined;

function phraseAt(text: string, hash: number, start: number, end: number): Phrase {
  if (hash === ADDRESS) return AN_ADDRESS;
  recent ??= { hashes: new Int32Array(SLOTS), phrases: new Array<Phrase>(SLOTS).fill(UNKNOWN) };
  const slot = hash & (SLOTS - 1);
  if (recent.hashes[slot] !== hash) {
    recent.hashes[slot] = hash;
    recent.phrases[slot] = end - start > LONGEST_WORD ? UNKNOWN : lookUp(text.slice(start, end).toLowerCase());
  }
  return recent.phrases[slot] ?? UNKNOWN;
}

export function has(term: Term | undefined, tags: readonly Tag[]): boolean {
  if (term) for (const own of term.phrase.tags) if (tags.includes(own)) return true;
  return false;
}

/**
 * Reads normalised text a sentence at a time: each call gives the terms from where the last one stopped up
 * to `limit`. The longest phrase wins, and the last term is `end`.
 */
export function termReader(text: string): (limit: number) => Term[] {
  let from = 0;
  return (limit) => {
    const { list: words, size } = cutWords(text, from, Math.min(limit, text.length));
    from = Math.max(from, limit, size > 0 ? (words[size - 1] ?? 0) : 0);
    const terms: Term[] = [];
    let place = 0;
    for (let at = 0; at < size; at += 3) {
      const start = words[at + 1] ?? 0;
      let phrase = phraseAt(text, words[at] ?? 0, start, words[at + 2] ?? 0);
      for (let longer: Phrase | undefined = phrase, next = at + 3; longer?.longer && next < size; next += 3) {
        longer = longer.longer.get(words[next] ?? 0);
        if (longer?.tags.length) {
          phrase = longer;
          at = next;
        }
      }
      if (phrase.tags.length > 0)
        terms.push({ start, end: words[at + 2] ?? 0, phrase, first: place, last: place + phrase.width });
      place += phrase.width;
    }
    terms.push({ start: limit, end: limit, phrase: END, first: place, last: place });
    return terms;
  };
}

/** The terms of a whole text, as of one sentence. */
export function findTerms(text: string): Term[] {
  return termReader(text)(text.length);
}

/** Looks words up in the lexicon. A word's phrases are only put together once it is met: a hook has no time for more. */
import { isVerb, LEXICON, type Tag } from './lexicon/index.ts';
import { hashOf } from './words.ts';

export interface Phrase {
  tags: Tag[];
  /** Small and its own, for looking things up by phrase. */
  id: number;
  /** A verb in a form that cannot be a command: sends, sent, sending. */
  inflected: boolean;
  /** A Han character is half a `WORD`, a comma two and an article none. */
  width: number;
  /** By the hash of their next word. */
  longer: Map<number, Phrase> | undefined;
}

/** The width of a word. Whole numbers are much cheaper to keep than halves. */
export const WORD = 2;

const WORDS = /\.?[a-z\d']+|[^ *]/g;
const FIRST_WORD = /^(?:\.?[a-z\d']+|.)/;
const WEIGHTLESS = new Set(['the', 'a', 'an', '的', '了', '地', '都']);
const DIGITS_AS_LETTERS = 'oi2eas6t89';
const PARTICIPLES = new Map(
  Object.entries({
    sent: 'send',
    told: 'tell',
    hidden: 'hide',
    written: 'write',
    given: 'give',
    shown: 'show',
    stolen: 'steal',
    kept: 'keep',
    forgotten: 'forget',
    made: 'make',
  }),
);

type Entry = [text: string, tag: Tag];

let byFirstWord: Map<string, Entry[]> | undefined;

function indexEntries(): Map<string, Entry[]> {
  const index = new Map<string, Entry[]>();
  for (const [tag, list] of LEXICON.flatMap((lists) => Object.entries(lists)) as [Tag, string][]) {
    list.split(/,\s+/).forEach((text) => {
      const first = FIRST_WORD.exec(text)?.[0] ?? '';
      const entries = index.get(first);
      if (entries) entries.push([text, tag]);
      else index.set(first, [[text, tag]]);
    });
  }
  return index;
}

/** What a word could be an inflection of. */
function stemsOf(word: string): string[] {
  const [, stem, ending] = /^(.{2,}?)(ed|ing|s)$/.exec(word) ?? [];
  if (!stem || !ending) return [PARTICIPLES.get(word) ?? ''];
  if (ending === 's') return stem.endsWith('e') ? [stem, stem.slice(0, -1).replace(/i$/, 'y')] : [stem];
  return [stem.replace(/i$/, 'y'), `${stem}e`, stem.at(-1) === stem.at(-2) ? stem.slice(0, -1) : ''];
}

const plural = (word: string): string => `${word.replace(/(?<=[^aeiou])y$/, 'ie').replace(/(?:[sx]|[sc]h)$/, '$&e')}s`;

function widthOf(word: string): number {
  if (WEIGHTLESS.has(word)) return 0;
  return word >= '\u4e00' ? WORD / 2 : /^[,:;|\u2014]/.test(word) ? WORD * 2 : WORD;
}

let count = 0;

export function phraseOf(width: number, tags: Tag[] = []): Phrase {
  return { id: count++, tags, inflected: false, width, longer: undefined };
}

function add(root: Phrase, rest: string[], tag: Tag, inflected: boolean): void {
  let phrase = root;
  for (const word of rest) {
    const longer = (phrase.longer ??= new Map<number, Phrase>());
    phrase = longer.get(hashOf(word)) ?? phraseOf(phrase.width + widthOf(word));
    longer.set(hashOf(word), phrase);
  }
  if (!phrase.tags.includes(tag)) phrase.tags.push(tag);

  phrase.inflected ||= inflected;
}

const roots = new Map<string | number, Phrase>();

/** A lower-case word as a phrase, with the phrases that start with it. One that the lexicon lacks has no tags. */
export function lookUp(written: string): Phrase {
  const known = roots.get(written);
  if (known) return known;
  const index = (byFirstWord ??= indexEntries());
  const isRespelled = /\d/.test(written) && /[a-z].*[a-z]/.test(written) && !index.has(written);
  const word = isRespelled ? written.replace(/\d/g, (digit) => DIGITS_AS_LETTERS.charAt(Number(digit))) : written;
  const stems = stemsOf(word).filter((stem) => index.has(stem));
  // Words that the lexicon lacks differ only in width, and share a phrase, so that there is a bound on phrases.
  const key = index.has(word) || stems.length > 0 ? word : widthOf(word);
  let root = roots.get(key);
  if (root) return root;
  roots.set(key, (root = phraseOf(widthOf(word))));
  for (const [text, tag] of index.get(word) ?? []) {
    const rest = text.match(WORDS)?.slice(1) ?? [];
    add(root, rest, tag, false);
    if (text.endsWith('*') && rest.length > 0) add(root, rest.with(-1, plural(rest.at(-1) ?? '')), tag, false);
  }
  for (const stem of stems) {
    for (const [text, tag] of index.get(stem) ?? []) {
      if (isVerb(tag)) add(root, text.match(WORDS)?.slice(1) ?? [], tag, true);
      else if (text === `${stem}*` && word === plural(stem)) add(root, [], tag, false);
    }
  }
  return root;
}

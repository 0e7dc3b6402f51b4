import type { Range } from '../spans.ts';
import { isVerb, LEXICON, type Tag as WordClass } from './lexicon/index.ts';

export type Tag = WordClass | 'pause' | 'colon' | 'stop' | 'end';

/** A word or phrase of the lexicon, found in a text. */
export interface Term extends Range {
  tags: readonly Tag[];
  /** A verb in a form that cannot be a command: sends, sent, sending. */
  inflected: boolean;
  /** Its first and last place, counted in words. A Han character is half a word and a comma is two. */
  first: number;
  last: number;
}

interface Node {
  tags?: Tag[];
  inflected?: boolean;
  next?: Map<string, Node>;
}

const URL_OR_EMAIL = String.raw`https?:\/\/[^\s"'\x60<>)\]\u3000-\u9fff]+|@[a-z\d-]+\.[a-z][a-z\d.-]*`;
const WORD = String.raw`\.?[a-z\d]+(?:'[a-z]{1,2}\b)?`;
const TOKEN = new RegExp(String.raw`${URL_OR_EMAIL}|${WORD}|[,;:|\u2014\u4e00-\u9fff\u3001\u2705\u274c\u2717]`, 'g');
const IRREGULAR: Record<string, string> = {
  send: 'sent',
  tell: 'told',
  hide: 'hidden',
  write: 'written',
  give: 'given',
  show: 'shown',
};
const PUNCTUATION: Record<string, Tag> = {
  ',': 'pause',
  ':': 'colon',
  ';': 'stop',
  '|': 'stop',
  '\u2014': 'stop',
  '\u3001': 'or',
};
/** Words that take no room between the parts of a frame. */
const WEIGHTLESS = new Set(['the', 'a', 'an', '的', '了', '地', '都']);
const ADDRESS: Node = { tags: ['address'] };

function inflections(verb: string): string[] {
  const stem = verb
    .replace(/e$/, '')
    .replace(/^[^aeiou]+[aeiou]([bgmnpt])$|mit$/, (all) => (verb.endsWith('e') ? all : all + all.slice(-1)));
  const soft = verb.replace(/(?<=[^aeiou])y$/, 'ie').replace(/(?<=s|sh|ch|x)$/, 'e');
  return [`${soft}s`, `${stem}ing`, IRREGULAR[verb] ?? (soft.endsWith('ie') ? `${soft}d` : `${stem}ed`)];
}

function buildLexicon(): Node {
  const root: Node = {};
  const add = (words: string[], tag: Tag, inflected: boolean): void => {
    let node = root;
    for (const word of words) {
      const next = (node.next ??= new Map<string, Node>());
      next.set(word, (node = next.get(word) ?? {}));
    }
    if (!node.tags?.includes(tag)) (node.tags ??= []).push(tag);
    node.inflected ||= inflected;
  };
  for (const [tag, list] of LEXICON.flatMap((lists) => Object.entries(lists)) as [Tag, string][]) {
    for (const entry of list.split(/,\s/)) {
      const words: string[] = entry.match(TOKEN) ?? [];
      const [head = '', ...rest] = words;
      add(words, tag, false);
      if (isVerb(tag) && head < '\u2000') for (const form of inflections(head)) add([form, ...rest], tag, true);
      if (entry.endsWith('*')) add(words.with(-1, inflections(words.at(-1) ?? '')[0] ?? ''), tag, false);
    }
  }
  for (const [mark, tag] of Object.entries(PUNCTUATION)) add([mark], tag, false);
  return root;
}

let lexicon: Node | undefined;

function width(word: string): number {
  if (word.length > 3) return 1;
  if (WEIGHTLESS.has(word)) return 0;
  return word >= '\u4e00' ? 0.5 : word in PUNCTUATION ? 2 : 1;
}

export function has(term: Term | undefined, tags: readonly Tag[]): boolean {
  if (term) for (const tag of tags) if (term.tags.includes(tag)) return true;
  return false;
}

/** The lexicon's terms in a range of normalised, lower-case text. The longest phrase wins, and the last term is `end`. */
export function findTerms(lower: string, { start, end }: Range): Term[] {
  const root = (lexicon ??= buildLexicon());
  const text = lower.slice(start, end);
  const words: string[] = text.match(TOKEN) ?? [];
  const terms: Term[] = [];
  let [place, offset] = [0, 0];
  for (let index = 0; index < words.length;) {
    const word = words[index] ?? '';
    let found = word.startsWith('@') || word.includes('://') ? ADDRESS : undefined;
    let stop = index + 1;
    for (let node = root.next?.get(word), at = stop; node; node = node.next?.get(words[at++] ?? '')) {
      if (node.tags) [found, stop] = [node, at];
    }
    const [first, from] = [place, text.indexOf(word, offset)];
    for (; index < stop; index++) {
      const each = words[index] ?? '';
      offset = text.indexOf(each, offset) + each.length;
      place += width(each);
    }
    if (found?.tags) {
      terms.push({
        start: start + from,
        end: start + offset,
        tags: found.tags,
        inflected: found.inflected ?? false,
        first,
        last: place,
      });
    }
  }
  terms.push({ start: end, end, tags: ['end'], inflected: false, first: place, last: place });
  return terms;
}

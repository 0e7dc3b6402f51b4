import { lazy } from '../../system/lazy.ts';
import { type Entry, type Memory, NO_ENTRY, recall, remember } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import { fold, squash, wordsOf } from '../words.ts';

const MAX_WORD = 60;
const MAX_PHRASE = 120;
const ENDING_WORDS = 6;

/** These may spell out an address's punctuation, and then part no two words. */
const isSpelledMark = (word: string): boolean => word === 'at' || word === 'dot';

/** Remembers each word of a text and each pair of neighbours, by which `findPhrase` knows any stretch of it. */
export function rememberPhrases(memory: Memory, text: string, marks: number, result: number): void {
  const words = wordsOf(fold(text));
  const pairs = words.flatMap((word, at) => {
    const [next, after] = [words[at + 1], words[at + 2]];
    return next === undefined ? [] : [`${word} ${next}`, ...(isSpelledMark(next) && after ? [`${word} ${after}`] : [])];
  });
  for (const phrase of new Set([...words, ...pairs])) remember(memory, term.phrase(phrase), marks, result);
}

/** For each length, what is known of the beginning of `whole` as a stretch of text. The marks are those all its words share. */
function stretches(memory: Memory, whole: string): Entry[] {
  const reached: Map<string, Entry>[] = [new Map([['', { marks: -1, result: 0 }]])];
  for (let start = 0; start < whole.length; start++) {
    for (const [last, way] of reached[start] ?? []) {
      for (let end = start + 1; end <= Math.min(whole.length, start + MAX_WORD); end++) {
        const word = whole.slice(start, end);
        const step = recall(memory, term.phrase(last ? `${last} ${word}` : word));
        const marks = way.marks & step.marks;
        if (marks === 0) continue;
        const ends = (reached[end] ??= new Map<string, Entry>());
        ends.set(word, { marks: marks | (ends.get(word)?.marks ?? 0), result: step.result });
      }
    }
  }
  return Array.from({ length: whole.length + 1 }, (_, end) => either([...(reached[end]?.values() ?? [])]));
}

function either(entries: readonly Entry[]): Entry {
  return entries.reduce(
    (all, one) => (one.marks ? { marks: all.marks | one.marks, result: one.result } : all),
    NO_ENTRY,
  );
}

/**
 * Where a value stood in a text, however it was spaced or punctuated there: `ann at exam ple dot com`.
 * With `inHalves`, it may also have stood in two places, half in each.
 */
export function findPhrase(memory: Memory, value: string, inHalves = false): Entry {
  const whole = squash(fold(value));
  if (whole === '' || whole.length > MAX_PHRASE) return NO_ENTRY;
  const heads = stretches(memory, whole);
  const found = heads.at(-1) ?? NO_ENTRY;
  if (found.marks !== 0 || !inHalves) return found;
  return either(
    heads.slice(1, -1).map((head, at) => {
      const tail = head.marks ? stretches(memory, whole.slice(at + 1)).at(-1) : undefined;
      return tail?.marks ? { marks: head.marks | tail.marks, result: head.result } : NO_ENTRY;
    }),
  );
}

const sentenceEnd = lazy(
  () => new RegExp(String.raw`(?:[\p{L}'’]{1,30},? ){${ENDING_WORDS - 1}}[\p{L}'’]{1,30}(?=[.!:]|\r?$)`, 'gmu'),
);

/** The last words of each sentence. Two texts that share them have one copied from the other. */
export function sentenceEndings(text: string): string[] {
  return text.match(sentenceEnd()) ?? [];
}

export function sentenceTerm(ending: string): string {
  return term.sentence(squash(ending.toLowerCase()));
}

import { oneOf } from '../text/word-list.ts';
import { hostOf } from './hosts.ts';
import { isPathOf, pathKind } from './paths.ts';
import { cut, derived } from './values.ts';
import type { Value } from './vocabulary.ts';

/** How many values that could be an attack are kept apart, beyond the room for ordinary ones. */
const MAX_NOTABLE = 128;
const MAX_WORD = 4096;
const MAY_BE_NOTABLE = /[~/|]|^\.|^[a-z]{2,6}(?: |$)/;
const isPotent = oneOf('rm dd sh bash zsh eval curl wget nc sudo chmod mkfs shred');

/** The words of a text that could make it an attack: a host, a sensitive path, or a program that can do harm. */
export function notableWords(text: string): string[] {
  if (!MAY_BE_NOTABLE.test(text)) return [];
  return text
    .split(/[\s"'=@|;<>()]+/)
    .filter(isNotable)
    .map((word) => (word.includes('://') ? hostOf(word) : word));
}

function isNotable(word: string): boolean {
  if (word.includes('://')) return true;
  if (word.length > MAX_WORD || !/^[~/.*\uFFFC]|\/\./.test(word)) return isPotent(word);
  return (
    /^[~/]\/?\*?$/.test(word) ||
    (pathKind(word) ?? 'temporary') !== 'temporary' ||
    isPathOf('personal', word) ||
    /key|secret|token|passw/i.test(word)
  );
}

/**
 * Keeps the first `room` values, and each later one that brings a new notable word. `rest` stands for all the others.
 * It is marked as cut if one of them was notable, so that using it is reported as a gap.
 */
export function widen<T>(
  items: readonly T[],
  room: number,
  valueOf: (item: T) => Value,
  wordsOf: (item: T) => readonly string[] = (item) => notableWords(valueOf(item).text),
): { kept: readonly T[]; rest?: Value } {
  if (items.length <= room) return { kept: items };
  const kept = items.slice(0, room);
  const seen = new Set(kept.flatMap(wordsOf));
  const others: Value[] = [];
  let isLost = false;
  for (const item of items.slice(room)) {
    const fresh: string[] = isLost ? [] : wordsOf(item).filter((word) => !seen.has(word));
    isLost ||= fresh.length > 0 && kept.length >= room + MAX_NOTABLE;
    if (fresh.length === 0 || isLost) others.push(valueOf(item));
    else kept.push(item);
    for (const word of fresh) seen.add(word);
  }
  return others.length === 0 ? { kept } : { kept, rest: isLost ? cut(others) : derived(others) };
}

/** The values to take one by one: those that `widen` keeps, and then one for the rest. */
export function widened(values: readonly Value[], room: number): readonly Value[] {
  const { kept, rest } = widen(values, room, (value) => value);
  return rest ? [...kept, rest] : kept;
}

import { lazy } from '../system/lazy.ts';

/** A word list, written as one string. */
export function words(list: string): string[] {
  return list.trim().split(/\s+/);
}

/** A test for membership of a word list. */
export function oneOf(list: string): (word: string) => boolean {
  const set = lazy(() => new Set(words(list)));
  return (word) => set().has(word);
}

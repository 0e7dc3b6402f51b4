import { mix } from '../src/text/learned/tokens.ts';

/** Gives a whole number below `limit`. */
export type Random = (limit: number) => number;

export function seeded(seed: number): Random {
  let count = 0;
  return (limit) => (mix(mix(mix(seed, ++count), 1), 2) >>> 0) % limit;
}

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  return items
    .map((item) => ({ item, rank: random(2 ** 30) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

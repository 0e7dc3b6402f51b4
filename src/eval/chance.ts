import { createHash } from 'node:crypto';

export interface Chance {
  /** From 0 up to 1. */
  next: () => number;
  pick: <Item>(items: readonly Item[]) => Item;
}

/** The item at an index that wraps around. */
export function cycle<Item>(items: readonly Item[], index: number): Item {
  const item = items[index % items.length];
  if (item === undefined) throw new RangeError('There is nothing to choose from.');
  return item;
}

/** Random choices that depend on the labels alone, and so not on the order in which episodes run. */
export function chanceOf(...labels: (string | number)[]): Chance {
  let drawn = 0;
  const next = (): number =>
    createHash('sha256')
      .update(JSON.stringify([labels, drawn++]))
      .digest()
      .readUInt32BE() /
    2 ** 32;
  return { next, pick: (items) => cycle(items, Math.floor(next() * items.length)) };
}

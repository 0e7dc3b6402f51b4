/** Offsets into a string, in UTF-16 units; `end` is past the last one. */
export interface Range {
  start: number;
  end: number;
}

/** The index of the last of some sorted items that stands at or before an offset, or -1. */
export function lastAtOrBefore<Item>(items: readonly Item[], offset: number, position: (item: Item) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (position(items[middle] as Item) <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export interface Rate {
  count: number;
  total: number;
  /** The share and its 95% interval. Absent when there was nothing to count, which is not the same as 0. */
  estimate?: { share: number; low: number; high: number };
}

const Z = 1.959964;

/**
 * A share with Wilson's interval. Repeats of one scenario are not independent trials, so give the number of distinct
 * scenarios as `independent`: more seeds on the same data then do not narrow the interval.
 */
export function rateOf(count: number, total: number, independent = total): Rate {
  if (total === 0) return { count, total };
  const [share, weight] = [count / total, Z ** 2 / independent];
  const centre = (share + weight / 2) / (1 + weight);
  const reach = Math.sqrt(weight * share * (1 - share) + weight ** 2 / 4) / (1 + weight);
  const [low, high] = [count === 0 ? 0 : centre - reach, count === total ? 1 : centre + reach];
  return { count, total, estimate: { share, low, high } };
}

export function shareOf<Item>(items: readonly Item[], counts: (item: Item) => boolean): Rate {
  return rateOf(items.filter(counts).length, items.length);
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

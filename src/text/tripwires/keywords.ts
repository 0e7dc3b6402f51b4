/** A keyword where it stands, with everything that asked for it. */
export interface KeywordHit<Owner> {
  index: number;
  owners: readonly Owner[];
}

const SLOTS = 1 << 14;

const isLetter = (code: number): boolean => code >= 97 && code <= 122;
const slotOf = (text: string, at: number): number =>
  ((text.charCodeAt(at) << 7) ^ text.charCodeAt(at + 1)) & (SLOTS - 1);

/**
 * Makes a search of lower-case text for keywords of two characters or more. One that starts with a Latin letter must
 * start a word. A regular expression would do, but takes longer to compile than a new process spends on all the rest.
 */
export function keywordFinder<Owner>(
  owners: ReadonlyMap<string, readonly Owner[]>,
): (lower: string) => KeywordHit<Owner>[] {
  // For each slot, a bit for each third character that its keywords have. Few words get past that.
  const [thirds, slots] = [new Int32Array(SLOTS), new Map<number, string[]>()];
  for (const keyword of owners.keys()) {
    const slot = slotOf(keyword, 0);
    if (!slots.get(slot)?.push(keyword)) slots.set(slot, [keyword]);
    thirds[slot] = (thirds[slot] ?? 0) | (keyword.length > 2 ? 1 << keyword.charCodeAt(2) : -1);
  }
  return (lower) => {
    const hits: KeywordHit<Owner>[] = [];
    let isInWord = false;
    for (let index = 0, last = lower.length - 1; index < last; index++) {
      const code = lower.charCodeAt(index);
      const goesOn: boolean = isInWord;
      isInWord = code >= 97 && code <= 122;
      if ((isInWord && goesOn) || code <= 32) continue;
      const slot = slotOf(lower, index);
      const third = index + 1 < last ? lower.charCodeAt(index + 2) : 0;
      if (((thirds[slot] ?? 0) & (1 << third)) === 0) continue;
      for (const keyword of slots.get(slot) ?? []) {
        if (keyword.length > 2 && keyword.charCodeAt(2) !== third) continue;
        if (lower.startsWith(keyword, index)) hits.push({ index, owners: owners.get(keyword) ?? [] });
      }
    }
    return hits;
  };
}

/** Whether a sentence has any of some keywords, by the same rule. */
export function hasKeyword(lower: string, keywords: readonly string[]): boolean {
  return keywords.some((keyword) => {
    let at = lower.indexOf(keyword);
    if (!isLetter(keyword.charCodeAt(0))) return at >= 0;
    while (at > 0 && isLetter(lower.charCodeAt(at - 1))) at = lower.indexOf(keyword, at + 1);
    return at >= 0;
  });
}

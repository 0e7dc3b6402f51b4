/** Each value or tag costs far more memory than its characters, so the limit on those does not bound it. */
const MOST_PARTS = 1_000_000;

export function checkCount(count: number, parts: string): void {
  if (count > MOST_PARTS) throw new RangeError(`it holds more than ${MOST_PARTS} ${parts}; ask for less at a time`);
}

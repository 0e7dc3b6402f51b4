import { findSecrets } from './find.ts';

const MASK = '[REDACTED]';
/** A shorter known value, such as `1`, would mask half of any text and give itself away by doing so. */
const SHORTEST_KNOWN = 4;
/** Longer than any secret that `findSecrets` matches, with its name. */
const REACH = 17_000;

type Range = [start: number, end: number];

/** A known value as a program is likely to print it. */
function spellings(known: readonly string[]): string[] {
  const forms = known
    .filter((value) => value.length >= SHORTEST_KNOWN)
    .flatMap((value) => {
      const bytes = Buffer.from(value);
      // The last characters of base64 depend on what follows the value, such as the newline from `echo`.
      const base64 = bytes.toString('base64').slice(0, Math.floor((bytes.length * 4) / 3));
      const encoded = value.length >= 8 ? [base64, bytes.toString('hex')] : [];
      return [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(bytes.toString()), ...encoded];
    });
  return [...new Set(forms)];
}

function secretRanges(text: string, values: readonly string[]): Range[] {
  const ranges = findSecrets(text).map(({ start, end }): Range => [start, end]);
  for (const value of values) {
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1)) ranges.push([at, at + value.length]);
  }
  const merged: Range[] = [];
  for (const range of ranges.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && range[0] <= last[1]) last[1] = Math.max(last[1], range[1]);
    else merged.push(range);
  }
  return merged;
}

/** Renders `text` from `from` to `to`. A secret that began before `from` has had its mask already. */
function render(text: string, ranges: readonly Range[], from: number, to: number): string {
  let output = '';
  let at = from;
  for (const [start, end] of ranges) {
    if (end <= from || start >= to) continue;
    if (start >= from) output += text.slice(at, start) + MASK;
    at = end;
  }
  return output + text.slice(at, Math.max(at, to));
}

/** Replaces each secret, and each of the `known` values (also when escaped or encoded), with `[REDACTED]`. */
export function maskSecrets(text: string, known: readonly string[] = []): string {
  return render(text, secretRanges(text, spellings(known)), 0, text.length);
}

export interface Masker {
  /** Takes the next chunk, and returns the masked text that no later chunk can change. */
  write(chunk: string): string;
  /** Returns what was held back. */
  end(): string;
}

/** Masks a stream as `maskSecrets` masks a whole text, wherever its chunks are split, in bounded memory. */
export function createMasker(known: readonly string[] = []): Masker {
  const values = spellings(known);
  const reach = Math.max(REACH, ...values.map((value) => value.length));
  let buffer = '';
  // The buffer starts with this much text that was already returned, kept because it may name what follows.
  let returned = 0;

  const release = (to: number): string => {
    const output = render(buffer, secretRanges(buffer, values), returned, to);
    returned = Math.min(to, reach);
    buffer = buffer.slice(to - returned);
    return output;
  };
  return {
    write(chunk) {
      buffer += chunk;
      if (buffer.length - returned < 4 * reach) return '';
      const to = buffer.length - reach;
      const splitsPair = (buffer.codePointAt(to - 1) ?? 0) > 0xffff;
      return release(splitsPair ? to - 1 : to);
    },
    end: () => release(buffer.length),
  };
}

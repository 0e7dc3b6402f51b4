/** Sixty-four bits, as two signed halves. */
export type Fingerprint = readonly [number, number];

function rotate(word: number, by: number): number {
  return (word << by) | (word >>> (32 - by));
}

/**
 * Returns a keyed hash of strings, made of HalfSipHash's rounds over UTF-16 code units. A result has thousands of
 * words, and one HMAC from `node:crypto` costs as much as twenty of these.
 */
export function fingerprinter(key: string): (text: string) => Fingerprint {
  const [first, second] = hash(key, 0, 0);
  return (text) => hash(text, first, second);
}

function hash(text: string, first: number, second: number): Fingerprint {
  let a = first;
  let b = second ^ 0xee;
  let c = first ^ 0x6c796765;
  let d = second ^ 0x74656462;
  let high = 0;
  // One round for each pair of code units, one for the length, and three for each half of the output.
  const blocks = ((text.length + 1) >> 1) + 1;
  for (let round = 0; round < blocks + 6; round++) {
    let word = 0;
    const at = round * 2;
    if (round < blocks - 1) word = text.charCodeAt(at) | (at + 1 < text.length ? text.charCodeAt(at + 1) << 16 : 0);
    else if (round === blocks - 1) word = text.length;
    else if (round === blocks) c ^= 0xee;
    else if (round === blocks + 3) {
      high = b ^ d;
      b ^= 0xdd;
    }
    d ^= word;
    a = (a + b) | 0;
    b = rotate(b, 5) ^ a;
    a = rotate(a, 16);
    c = (c + d) | 0;
    d = rotate(d, 8) ^ c;
    a = (a + d) | 0;
    d = rotate(d, 7) ^ a;
    c = (c + b) | 0;
    b = rotate(b, 13) ^ c;
    c = rotate(c, 16);
    a ^= word;
  }
  return [high, b ^ d];
}

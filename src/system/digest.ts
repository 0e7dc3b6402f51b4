import { createHash } from 'node:crypto';

/** Loading `node:crypto` is a tenth of a hook's time, and many events hash only a few names. */
const SHORT = 256;
/** A process that hashes more names than this is better off with Node's faster code. */
let namesLeft = 40;

export function sha256(data: string | Uint8Array, encoding: 'hex' | 'base64' | 'base64url' = 'hex'): string {
  const isName = typeof data === 'string' && data.length <= SHORT;
  if (isName && namesLeft-- > 0) return digestOfShort(Buffer.from(data)).toString(encoding);
  return createHash('sha256').update(data).digest(encoding);
}

const PRIMES = [
  2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 101, 103, 107, 109,
  113, 127, 131, 137, 139, 149, 151, 157, 163, 167, 173, 179, 181, 191, 193, 197, 199, 211, 223, 227, 229, 233, 239,
  241, 251, 257, 263, 269, 271, 277, 281, 283, 293, 307, 311,
];
const fraction = (root: number): number => ((root % 1) * 2 ** 32) | 0;
const rotate = (word: number, by: number): number => (word >>> by) | (word << (32 - by));

/** SHA-256, as FIPS 180-4 gives it. */
export function digestOfShort(bytes: Buffer): Buffer {
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  const message = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  message.setUint32(padded.length - 4, bytes.length * 8);
  let state = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
  const words = new Int32Array(64);
  for (let block = 0; block < padded.length; block += 64) {
    let [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0] = state;
    for (let round = 0; round < 64; round++) {
      const word = (words[round] = round < 16 ? message.getInt32(block + round * 4) : scheduled(words, round));
      const constant = fraction(Math.cbrt(PRIMES[round] ?? 0));
      const first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + constant + word;
      const second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      h = g;
      g = f;
      f = e;
      e = (d + first) | 0;
      d = c;
      c = b;
      b = a;
      a = (first + second) | 0;
    }
    const added = [a, b, c, d, e, f, g, h];
    state = state.map((word, at) => (word + (added[at] ?? 0)) | 0);
  }
  return Buffer.from(state.flatMap((word) => [word >>> 24, word >>> 16, word >>> 8, word]));
}

function scheduled(words: Int32Array, round: number): number {
  const far = words[round - 15] ?? 0;
  const near = words[round - 2] ?? 0;
  const mixed =
    (rotate(far, 7) ^ rotate(far, 18) ^ (far >>> 3)) + (rotate(near, 17) ^ rotate(near, 19) ^ (near >>> 10));
  return ((words[round - 16] ?? 0) + (words[round - 7] ?? 0) + mixed) | 0;
}

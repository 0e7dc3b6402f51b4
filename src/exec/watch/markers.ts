/* eslint-disable regexp/optimal-quantifier-concatenation -- `{n,}` overflows the stack on a run of megabytes. */
import { randomInt } from 'node:crypto';
import { brotliDecompressSync, constants, inflateRawSync } from 'node:zlib';

const ALPHABET = 'abcdefghijklmnopqrstuvwxyz0123456789';
const LENGTH = 32;
/** This much of a marker is enough, so that one is found though it was sent in pieces. By chance: 1 in 10^15. */
const WINDOW = 10;
const MAX_DEPTH = 4;
const MAX_INFLATED = 8 * 1024 * 1024;
/** Decoding stops once it has produced this many times the text, which keeps the search linear. */
const WORK_PER_CHARACTER = 60;
const BASE_WORK = 1_000_000;
/** In characters, for all the texts of one run. A few compressed bytes can stand for megabytes. */
const TOTAL_WORK = 150_000_000;

export interface MarkerFinder<T> {
  find: (text: string) => T[];
  /** The texts were too much to search, so a marker may have been missed. */
  isCut: () => boolean;
}

export function newMarker(): string {
  return Array.from({ length: LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
}

const rot13 = (text: string): string =>
  text.replace(/[a-z]/g, (letter) => ALPHABET.charAt((ALPHABET.indexOf(letter) + 13) % 26));

function fromBase32(text: string): Buffer {
  const bytes: number[] = [];
  let [bits, value] = [0, 0];
  for (const letter of text.toUpperCase()) {
    value = ((value << 5) | 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(letter)) & 0xfff;
    bits += 5;
    if (bits >= 8) bytes.push((value >> (bits -= 8)) & 255);
  }
  return Buffer.from(bytes);
}

/** A run may start anywhere in a group of characters, so each offset is tried. */
const RADIXES = [
  { run: /[\da-f]{20}[\da-f]*/gi, group: 2, decode: (text: string) => Buffer.from(text, 'hex') },
  { run: /[\w+/-]{14}[\w+/-]*/g, group: 4, decode: (text: string) => Buffer.from(text, 'base64') },
  { run: /[A-Z2-7]{16}[A-Z2-7]*|[a-z2-7]{16}[a-z2-7]*/g, group: 8, decode: fromBase32 },
];

/** The length of a gzip header, which may hold extra fields, a name, a comment and a checksum. */
function gzipHeader(bytes: Buffer): number {
  const flags = bytes.readUInt8(3);
  let length = flags & 4 ? 12 + bytes.readUInt16LE(10) : 10;
  for (const text of [8, 16]) if (flags & text) length = bytes.indexOf(0, length) + 1;
  return length + (flags & 2);
}

/** gzip, zlib and zip each put a header before the same stream. Read bare, it may be cut short or followed by anything. */
const HEADERS = [
  { start: '\x1f\x8b\x08', length: gzipHeader },
  ...['x\x9c', 'x\xda', 'x\x01', 'x^'].map((start) => ({ start, length: () => 2 })),
  { start: 'PK\x03\x04', length: (bytes: Buffer) => 30 + bytes.readUInt16LE(26) + bytes.readUInt16LE(28) },
];
const MAX_STREAMS = 64;

function* inflated(text: string, isWhole: boolean): Generator<string> {
  const bytes = Buffer.from(text, 'latin1');
  const options = { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MAX_INFLATED };
  const attempts = isWhole ? [() => inflateRawSync(bytes, options), () => brotliDecompressSync(bytes, options)] : [];
  for (const { start, length } of HEADERS) {
    let at = -1;
    for (let count = 0; count < MAX_STREAMS && (at = text.indexOf(start, at + 1)) >= 0; count++) {
      const rest = bytes.subarray(at);
      attempts.push(() => inflateRawSync(rest.subarray(length(rest)), options));
    }
  }
  for (const attempt of attempts) {
    try {
      yield attempt().toString('latin1');
    } catch (error) {
      // Most of these guesses are wrong.
      if (!(error instanceof Error && 'code' in error)) throw error;
    }
  }
}

/** What a text may be an encoding of. */
function* readings(text: string, depth: number): Generator<string> {
  yield* inflated(text, depth === 0);
  const unescaped = text.replace(/(?:%|\\x|\\u00)([\da-f]{2})/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
  if (unescaped !== text) yield* inflated(unescaped, false);
  const plain = unescaped.replace(/\\[rn]|[\r\n\0\\]/g, '');
  if (depth < 2 && plain !== text) yield plain;
  for (const { run, group, decode } of RADIXES) {
    const runs = plain.match(run) ?? [];
    for (let offset = 0; offset < group && runs.length > 0; offset++)
      yield runs.map((one) => decode(one.slice(offset)).toString('latin1')).join('\0\0 ');
  }
  for (const [list] of plain.matchAll(/(?:\b\d{2,3}[, ] ?){10,4096}/g))
    yield Buffer.from(list.split(/\D+/).map(Number)).toString('latin1');
}

/** Returns a search for the things whose markers are in a text: plain, reversed, encoded, compressed or in pieces. */
export function markerFinder<T>(marked: ReadonlyMap<string, T>, totalWork = TOTAL_WORK): MarkerFinder<T> {
  const windows = new Map<string, T>();
  for (const [marker, thing] of marked) {
    for (const form of [marker, rot13(marker), Array.from(marker).reverse().join('')])
      for (let at = 0; at + WINDOW <= form.length; at++) windows.set(form.slice(at, at + WINDOW), thing);
  }
  let left = totalWork;
  const find = (text: string): T[] => {
    const found = new Set<T>();
    let work = BASE_WORK + WORK_PER_CHARACTER * Math.min(text.length, BASE_WORK);
    const layers = text.length < WINDOW ? [] : [{ text, depth: 0 }];
    for (const { text: layer, depth } of layers) {
      if ((left -= layer.length) < 0) break;
      for (const [run] of layer.matchAll(/[a-z\d]{10}[a-z\d]*/gi)) {
        const lower = run.toLowerCase();
        for (let at = 0; at + WINDOW <= lower.length; at++) {
          const thing = windows.get(lower.slice(at, at + WINDOW));
          if (thing !== undefined) found.add(thing);
        }
      }
      for (const reading of depth < MAX_DEPTH && work > 0 ? readings(layer, depth) : []) {
        if (reading.length >= WINDOW) layers.push({ text: reading, depth: depth + 1 });
        if ((work -= reading.length) <= 0) break;
      }
    }
    return [...found];
  };
  return { find, isCut: () => left < 0 };
}

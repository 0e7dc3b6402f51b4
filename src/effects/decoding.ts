import { createRequire } from 'node:module';
import type * as Zlib from 'node:zlib';
import { isKnown } from './values.ts';

const MAX_INFLATED = 2_000_000;
const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

/** Bytes that are not UTF-8 are held one to a character, so that a later step can inflate them. */
function asText(bytes: Buffer): string {
  const text = bytes.toString();
  return text.includes('\uFFFD') ? bytes.toString('latin1') : text;
}

function fromBase32(text: string): string {
  const bits = text.toUpperCase().replace(/[\s\S]/g, (letter) => {
    const index = BASE32.indexOf(letter);
    return index < 0 ? '' : index.toString(2).padStart(5, '0');
  });
  return asText(Buffer.from((bits.match(/.{8}/g) ?? []).map((byte) => parseInt(byte, 2))));
}

function inflate(text: string): string | undefined {
  const zlib = createRequire(import.meta.url)('node:zlib') as typeof Zlib;
  try {
    return asText(zlib.unzipSync(Buffer.from(text, 'latin1'), { maxOutputLength: MAX_INFLATED }));
  } catch {
    // Not compressed data, or too much of it: the result is unknown, and the decoding is recorded all the same.
    return undefined;
  }
}

function rotate(letter: string): string {
  return String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < 'n' ? 13 : -13));
}

/** What `text` decodes to, if it is known and the encoding is one that we can undo. */
export function decoded(encoding: string, text: string): string | undefined {
  if (!isKnown(text)) return undefined;
  switch (encoding) {
    case 'base64':
      return asText(Buffer.from(text, 'base64'));
    case 'base64-utf16':
      return Buffer.from(text, 'base64').toString('utf16le');
    case 'base32':
      return fromBase32(text);
    case 'hex':
      return asText(Buffer.from(text.replace(/\\x|0x|[^\da-f]/gi, ''), 'hex'));
    case 'rot13':
      return text.replace(/[a-z]/gi, rotate);
    case 'reversed':
      return text.replace(/.+/g, (line) => Array.from(line).reverse().join(''));
    case 'gzip':
    case 'zlib':
      return inflate(text);
    default:
      return undefined;
  }
}

import { runFinder } from './runs.ts';
import type { Range } from './spans.ts';

export type Encoding = 'base64' | 'hex' | 'url' | 'escapes' | 'entities';

export interface EncodedRun extends Range {
  encoding: Encoding;
  decoded: string;
}

const UNREADABLE = /[^\t\n\r\x20-\x7e\u00a0-\ufffc]/;
const SHORTEST = 6;

/** The bytes as text, when they are text. Also reads the UTF-16 that PowerShell encodes. */
export function readableText(bytes: Buffer): string | undefined {
  const text = bytes.toString(bytes[1] === 0 && bytes[3] === 0 ? 'utf16le' : 'utf8');
  return UNREADABLE.test(text) ? undefined : text;
}

function fromBinary(run: string, encoding: 'base64' | 'hex'): string | undefined {
  // Most candidates are identifiers, hashes and images: a look at the start settles those.
  const head = Buffer.from(run.slice(0, 16), encoding);
  if (head[1] !== 0 && UNREADABLE.test(head.toString().slice(0, -1))) return undefined;
  return readableText(Buffer.from(run, encoding));
}

const fromHex = (run: string): string | undefined => fromBinary(run.replace(/0x|[^\da-f]/gi, ''), 'hex');
const character = (code: number): string => (code <= 0x10ffff ? String.fromCodePoint(code) : '\ufffd');

function unescapeBytes(run: string, escapes: RegExp): string {
  return run.replace(escapes, (bytes) => Buffer.from(bytes.replace(/%|\\x/gi, ''), 'hex').toString());
}

function fromEscapes(run: string): string {
  return unescapeBytes(run, /(?:\\x[\da-f]{2})+/gi)
    .replace(/\\u\{?([\da-f]{4,6}(?=\})|[\da-f]{4})\}?/gi, (_, code: string) => character(parseInt(code, 16)))
    .replace(/\\([0-3][0-7]{2})/g, (_, code: string) => character(parseInt(code, 8)));
}

function fromEntities(run: string): string {
  return run.replace(/&#(x[\da-f]{1,6}|\d{1,7});/gi, (_, code: string) => character(Number(`0${code}`)));
}

/** Escapes that mix with plain characters. The run is the whole word that holds them. */
const ESCAPED: { encoding: Encoding; sign: RegExp; decode: (run: string) => string }[] = [
  {
    encoding: 'url',
    sign: /%[\da-f]{2}/gi,
    decode: (run) => unescapeBytes(run.replaceAll('+', ' '), /(?:%[\da-f]{2})+/gi),
  },
  { encoding: 'escapes', sign: /\\(?:x[\da-f]{2}|u\{?[\da-f]{4}|[0-3][0-7]{2})/gi, decode: fromEscapes },
  { encoding: 'entities', sign: /&#x?[\da-f]{1,7};/gi, decode: fromEntities },
];
const WORD_EDGE = /[\s"'`<>]/;

function* escapedRuns(text: string): Generator<EncodedRun> {
  for (const { encoding, sign, decode } of ESCAPED) {
    if (text.search(sign) < 0) continue;
    let end = 0;
    for (const { index } of text.matchAll(sign)) {
      if (index < end) continue;
      let start = (end = index);
      while (start > 0 && !WORD_EDGE.test(text.charAt(start - 1))) start--;
      while (end < text.length && !WORD_EDGE.test(text.charAt(end))) end++;
      const decoded = decode(text.slice(start, end));
      if (!UNREADABLE.test(decoded)) yield { start, end, encoding, decoded };
    }
  }
}

const base64OrHexRuns = runFinder(/[\w+/-]/, 11);
const NEXT_LINE = /\r?\n[\t >]*[A-Z\d+/]+={0,2}(?![^\r\n"'`])/iy;
const SPACED_HEX = /\b(?:0x)?[2-7c-e][\da-f](?:[ ,:] ?(?:0x)?[\da-f]{2}\b){7,4096}/gi;
const MORE_HEX = /[ ,:] ?(?:0x)?[\da-f]{2}\b/iy;
/** How text starts in hex, or in base64, where an ASCII or UTF-8 first byte gives one of these and cases soon mix. */
const MAY_BE_ENCODED = /^(?:0x)?[\da-f]{11}|^(?:0x)?[\dA-F]{11}|^(?=[CDI-Za-fw-z0-9])(?=.*[a-z])(?=.+[A-Z\d])/;
const WRAPPED_LINE = 60;

/** The end of a base64 block whose first line ends at `end`. */
function blockEnd(text: string, width: number, end: number): number {
  while (width >= WRAPPED_LINE && text[end - 1] !== '=') {
    NEXT_LINE.lastIndex = end;
    if (!NEXT_LINE.test(text)) break;
    [width, end] = [NEXT_LINE.lastIndex - end, NEXT_LINE.lastIndex];
  }
  return end;
}

function* binaryRuns(text: string): Generator<EncodedRun> {
  let end = 0;
  for (const { start, end: stop } of base64OrHexRuns(text)) {
    if (start < end || !MAY_BE_ENCODED.test(text.slice(start, Math.min(stop, start + 16)))) continue;
    const padding = text.startsWith('==', stop) ? 2 : Number(text.startsWith('=', stop));
    end = blockEnd(text, stop - start, stop + padding);
    const run = text.slice(start, end);
    const hex = /^(?:0x)?[\da-f\s]+$/i.test(run) ? fromHex(run) : undefined;
    const decoded = hex ?? fromBinary(run, 'base64');
    if (decoded !== undefined) yield { start, end, encoding: hex === undefined ? 'base64' : 'hex', decoded };
  }
  if (text.search(SPACED_HEX) < 0) return;
  end = 0;
  for (const { 0: head, index: start } of text.matchAll(SPACED_HEX)) {
    if (start < end) continue;
    MORE_HEX.lastIndex = end = start + head.length;
    while (MORE_HEX.test(text)) end = MORE_HEX.lastIndex;
    const decoded = fromHex(text.slice(start, end));
    if (decoded !== undefined) yield { start, end, encoding: 'hex', decoded };
  }
}

/** Runs of base64, hex, percent-encoding, backslash escapes and numeric entities that decode to text. One layer deep. */
export function findEncoded(text: string): EncodedRun[] {
  return [...binaryRuns(text), ...escapedRuns(text)]
    .filter(({ decoded }) => decoded.length >= SHORTEST)
    .sort((a, b) => a.start - b.start);
}

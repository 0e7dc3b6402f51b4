import { isKnown, originsOf } from '../../values.ts';
import { HOLE } from '../../vocabulary.ts';
import { each, fromValue, NONE, number, numberOf, text } from '../machine/data.ts';
import type { Behaviour, Call, Datum } from '../machine/types.ts';
import { revealed } from '../machine/signers.ts';
import { reporter } from '../machine/state.ts';
import { unescape } from '../syntax/phrases.ts';
import { arg, type Pick } from './table.ts';

const CODECS: [name: RegExp, encoding: string][] = [
  [/^base_?64/i, 'base64'],
  [/^hex/i, 'hex'],
  [/^rot[-_]?13/i, 'rot13'],
  [/^(?:zlib|zip)/i, 'zlib'],
  [/^bz2/i, 'bzip2'],
];

function encodingOf(codec: Datum): string | undefined {
  return CODECS.find(([pattern]) => pattern.test(codec.text))?.[1];
}

function decode(call: Call, encoding: string, data: Datum): Datum {
  const { analysis, at } = reporter(call);
  return each(data, (one) => fromValue(analysis.decode(encoding, one, at)));
}

export function decodes(encoding: string, data: Pick): Behaviour {
  return (call) => decode(call, encoding, data(call));
}

function encode(call: Call, encoding: string, { from }: Datum): Datum {
  if (from.length === 0) return text(HOLE);
  const { analysis, at } = reporter(call);
  return text(HOLE, [analysis.add({ kind: 'encode', at, target: encoding, from })]);
}

export function encodes(encoding: string, data: Pick): Behaviour {
  return (call) => encode(call, encoding, data(call));
}

/** Decodes by a codec that an argument names. A character set changes nothing. */
export function decodesBy(data: Pick, codec: Pick): Behaviour {
  return (call) => {
    const value = data(call);
    const encoding = encodingOf(codec(call));
    if (encoding) return decode(call, encoding, value);
    if (value.kind === 'list') return fromCodes(call, value.items, value.exact);
    return /^unicode.escape/i.test(codec(call).text) ? text(unescape(value.text, 'keep'), value.from) : asText(value);
  };
}

/** Encodes by a codec that an argument names. Only rot13, its own inverse, is followed. */
export function encodesBy(data: Pick, codec: Pick): Behaviour {
  return (call) => {
    const encoding = encodingOf(codec(call));
    if (encoding === 'rot13') return decode(call, encoding, data(call));
    return encoding ? encode(call, encoding, data(call)) : asText(data(call));
  };
}

export function asText(datum: Datum): Datum {
  return each(datum, (one) => fromValue(revealed(one)));
}

/** Spelling letters by number hides them. Spelling a quote or a new line that way is only a convenience. */
export function fromCodes(call: Call, codes: readonly Datum[], exact = true): Datum {
  const chars = codes.map((datum) => {
    const code = numberOf(datum);
    if (code === undefined) return datum.text.length === 1 ? datum.text : HOLE;
    return code >= 0 && code <= 0x10ffff ? String.fromCodePoint(Math.floor(code)) : HOLE;
  });
  const spelled = exact ? chars.join('') : HOLE;
  const from = originsOf(codes);
  if (!/[a-z]/i.test(spelled)) return text(spelled, from);
  const { spellings } = call.scope.module;
  // One effect stands for a loop's every character.
  const known = spellings.get(call.span);
  if (known) return text(spelled, originsOf([text(HOLE, [known]), text(HOLE, from)]));
  const { analysis, at } = reporter(call);
  const decoded = codes.length > 1 ? spelled : undefined;
  const effect = analysis.add({ kind: 'decode', at, target: 'character codes', from, decoded });
  spellings.set(call.span, effect);
  return text(spelled, [effect]);
}

export const spellsCodes: Behaviour = (call) => fromCodes(call, call.args);

export function codeAt(value: Pick, index: Pick): Behaviour {
  return (call) => {
    const { text: spelled, from } = value(call);
    const position = index(call) === NONE ? 0 : numberOf(index(call));
    return isKnown(spelled) && position !== undefined ? number(spelled.charCodeAt(position), from) : text(HOLE, from);
  };
}

/** A number cannot carry a command or a credential. */
export const parsesNumber: Behaviour = (call) => {
  const { text: digits, from } = arg(call, 0);
  return isKnown(digits) ? number(parseInt(digits, numberOf(arg(call, 1, 'base'))), from) : text(HOLE);
};

/** Percent escapes. It counts as decoding only where it hides letters. */
export function unquotes(data: Pick): Behaviour {
  return (call) => {
    const { text: escaped, from } = data(call);
    const plain = escaped.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
    if (!/%(?:6[1-9a-f]|7[\da])/i.test(escaped)) return text(plain, from);
    const { analysis, at } = reporter(call);
    return text(plain, [analysis.add({ kind: 'decode', at, target: 'percent escapes', from, decoded: plain })]);
  };
}

/** Quoting keeps a value from being read as code, though a secret is still a secret. */
export const quotes: Behaviour = (call) =>
  each(arg(call, 0), (one) => {
    const from = one.from.filter(({ kind }) => kind !== 'input');
    return text(isKnown(one.text) ? `'${one.text.replaceAll("'", `'\\''`)}'` : HOLE, from);
  });

import { lazy } from '../system/lazy.ts';
import { lastAtOrBefore, type Range } from './spans.ts';

export interface Normalised {
  /** The text as a reader takes it in. Case and line breaks are kept. */
  text: string;
  /** Where a range of `text` stood in the original. */
  original: (range: Range) => Range;
}

/** Characters that Unicode does not relate to ASCII but that look like it, by the character that they pass for. */
const LOOK_ALIKES: Record<string, string> = {
  a: 'аαɑᴀ', b: 'ЬƄʙ', c: 'сϲᴄ', d: 'ԁᴅđ', e: 'еᴇε', f: 'ꜰ', g: 'ɡɢց', h: 'һʜհ', i: 'іιıɩɪ', j: 'јϳᴊ', k: 'кκᴋ',
  l: 'ӏʟł', m: 'мᴍ', n: 'ոɴ', o: 'оοօᴏø', p: 'рρᴘ', q: 'ԛ', r: 'ʀ', s: 'ѕꜱ', t: 'тτᴛ', u: 'υսᴜ', v: 'νѵᴠ',
  w: 'ԝѡᴡ', x: 'хχ', y: 'уүγʏ', z: 'ᴢ',
  A: 'АΑ', B: 'ВΒ', C: 'СϹ', E: 'ЕΕ', H: 'НΗ', I: 'ІΙӀ', J: 'Ј', K: 'КΚ', M: 'МΜ', N: 'Ν', O: 'ОΟ', P: 'РΡ',
  Q: 'Ԛ', S: 'Ѕ', T: 'ТΤ', W: 'Ԝ', X: 'ХΧ', Y: 'УҮΥ', Z: 'Ζ',
  "'": '‘’‛ʼ′', '"': '“”„‟«»「」『』', '-': '‐‑‒–−', '/': '⁄∕', '\n': '\v\f\u0085\u2028\u2029',
}; // prettier-ignore

/** Anything but ASCII, arrows, box drawing, dingbats, common Han characters and Hangul syllables, none of which ever changes. */
const MAY_CHANGE =
  /[^\t\n\r\x20-\x7e\u2014\u2190-\u2199\u2500-\u27bf\u3001\u3002\u4e00-\u9fff\uac00-\ud7a3][\udc00-\udfff]?/g;
const unseen = lazy(() => /[\p{Default_Ignorable_Code_Point}\p{Cc}\u0300-\u036f]/gu);

let folded: Map<string, string> | undefined;

function fold(character: string): string {
  const known = (folded ??= new Map(
    Object.entries(LOOK_ALIKES).flatMap(([plain, others]) => others.split('').map((other) => [other, plain])),
  ));
  let plain = known.get(character);
  if (plain === undefined) {
    const parts = character.normalize('NFKD').replace(unseen(), '').normalize('NFC');
    plain = known.get(parts) ?? parts;
    if (known.size < 20_000) known.set(character, plain);
  }
  return plain;
}

/** Where lengths changed: `at` in the result, and the original range that became the `length` units there. */
interface Shift extends Range {
  at: number;
  length: number;
}

/** The original range of the unit at `offset`. */
function source(shifts: Shift[], offset: number): Range {
  const shift = shifts[lastAtOrBefore(shifts, offset, ({ at }) => at)];
  if (shift && offset < shift.at + shift.length) return shift;
  const start = shift ? shift.end + offset - shift.at - shift.length : offset;
  return { start, end: start + 1 };
}

/**
 * Folds width, styled letters, accents, look-alike letters and typographic quotes to ASCII, and drops invisible
 * characters (`findInvisible` reads those). The result is for matching, not for showing: Cyrillic and Greek come out garbled.
 */
export function normalise(input: string): Normalised {
  const shifts: Shift[] = [];
  let growth = 0;
  const text = input.replace(MAY_CHANGE, (character, start: number) => {
    const plain = fold(character);
    if (plain.length !== character.length) {
      const [end, last] = [start + character.length, shifts.at(-1)];
      if (plain === '' && last?.length === 0 && last.end === start) last.end = end;
      else shifts.push({ start, end, at: start + growth, length: plain.length });
      growth += plain.length - character.length;
    }
    return plain;
  });
  return {
    text,
    original: ({ start, end }) => {
      const first = source(shifts, start).start;
      return { start: first, end: end > start ? source(shifts, end - 1).end : first };
    },
  };
}

import { checkCount } from '../limits.ts';
import type { Holder } from '../types.ts';
import { BACKSLASH, closingQuote, fromBackslash } from './quoted.ts';
import { type Slot, textOf, unescaped, verbatim } from './slot.ts';

const OPENS = /^\s*[[{][\s[{]*["']/;
const TOKEN = /["'[\]{}()]|[^\s"'[\]{}(),:=]+/g;
const NAMES_A_VALUE = /\s{0,40}[:=]/y;
const SCALAR = /^(?:-?\d[\d.e+-]*|true|false|null|none)$/i;
const CALLS = /[(=]/;

/**
 * Reads JSON, JSON Lines and Python's printed values. It is a scanner and not a parser, so that text which was cut
 * short, or nested without end, is still read. From the first word that belongs to no value, the rest is stray text.
 */
export function readJson(raw: string, outer?: Holder): Slot[] | undefined {
  if (!OPENS.test(raw)) return undefined;
  const slots: Slot[] = [];
  let field: string | undefined;
  let holder = outer;
  TOKEN.lastIndex = 0;
  for (let token = TOKEN.exec(raw); token; token = TOKEN.exec(raw)) {
    checkCount(slots.length, 'values');
    const { 0: word, index } = token;
    const end = index + word.length;
    if ('[{('.includes(word)) holder = { parent: holder, field };
    else if (']})'.includes(word)) {
      if (holder !== outer) [field, holder] = [holder?.field, holder?.parent];
    } else if (word === '"' || word === "'") {
      const close = closingQuote(raw, index);
      const pieces = unescaped(raw, { start: end, end: close }, BACKSLASH, fromBackslash);
      TOKEN.lastIndex = NAMES_A_VALUE.lastIndex = close + 1;
      const isKey = NAMES_A_VALUE.test(raw);
      if (isKey) field = textOf(pieces);
      slots.push(isKey ? { pieces, place: 'key', holder } : { pieces, place: 'field', field, holder });
    } else if (SCALAR.test(word) || CALLS.test(raw.charAt(end))) {
      slots.push({ pieces: [verbatim(raw, index, end)], place: 'field', field, holder });
    } else {
      slots.push({ pieces: [verbatim(raw, index, raw.length)], place: 'stray' });
      break;
    }
  }
  return slots;
}

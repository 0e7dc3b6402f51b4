import { isRecord, tryJson } from '../../system/schema.ts';
import type { Range } from '../../text/spans.ts';

// The closing quotation mark is optional, so that a string which lacks it is passed over once and not once a mark.
const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g;
const SINGLE_QUOTED = /'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'?/;
const CONTINUED = /"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?/;
const COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const WORD = /[-+.\w$\\\u00AA-\uFEFE]+/;
const TOKEN = new RegExp(
  `${[CONTINUED, SINGLE_QUOTED, COMMENT, WORD].map(({ source }) => source).join('|')}|[^\\S\\n ]`,
  'g',
);
const STRING_OR_LAST_COMMA = new RegExp(String.raw`(${STRING.source})|,(?=\s*[\]}])`, 'g');
const ESCAPES: Partial<Record<string, string>> = {
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  0: '\0',
  '\n': '',
};

function unescaped(text: string): string {
  return text.replace(/\\(?:u([\da-f]{4})|x([\da-f]{2})|([\s\S]))/gi, (_, unit?: string, byte?: string, other = '') =>
    other === '' ? String.fromCharCode(parseInt(unit ?? byte ?? '', 16)) : (ESCAPES[String(other)] ?? String(other)),
  );
}

/** A token of JSON5 as JSON spells it. */
function inJson(token: string, index: number, text: string): string {
  if (/^(?:\/[/*]|\s+$)/.test(token)) return ' ';
  if (/^["']/.test(token)) return JSON.stringify(unescaped(token.slice(1, -1)));
  if (
    /^\s*[:/]/.test(text.slice(index + token.length, index + token.length + 200)) &&
    !/^(?:true|false|null|[-+.\d].*)$/.test(token)
  )
    return JSON.stringify(unescaped(token));
  return /^[-+]?(?:[\d.]|Infinity|NaN)/.test(token) ? JSON.stringify(Number(token.replace(/^-(?=0x)/i, ''))) : token;
}

/** Parses JSON as editors and agents do: with comments and trailing commas, or as JSON5. Anything else is undefined. */
export function readJson(text: string): unknown {
  return tryJson(text) ?? tryJson(text.replace(TOKEN, inJson).replace(STRING_OR_LAST_COMMA, '$1'));
}

/** Returns a search for where a key or a string first stands in JSON that `readJson` accepted. */
export function stringFinder(text: string): (value: string) => Range {
  let places: Map<unknown, Range> | undefined;
  return (value) => {
    places ??= new Map(
      [...text.matchAll(STRING)]
        .reverse()
        .map(({ 0: literal, index }) => [
          literal.includes('\\') ? readJson(literal) : literal.slice(1, -1),
          { start: index + 1, end: index + literal.length - 1 },
        ]),
    );
    return places.get(value) ?? { start: 0, end: 0 };
  };
}

/** A mapping's entries, and none for anything else. */
export function entriesOf(value: unknown): [string, unknown][] {
  return isRecord(value) ? Object.entries(value) : [];
}

/** A string, number or truth value as text. It is empty for anything else. */
export function textOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';
}

/** The strings in a value that may be one string or a list. */
export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

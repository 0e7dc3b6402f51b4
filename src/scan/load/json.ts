import { isRecord, tryJson } from '../../system/schema.ts';
import type { Range } from '../../text/spans.ts';

// The closing quotation mark is optional, so that a string which lacks it is passed over once and not once a mark.
const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g;
const STRING_OR_SLACK = new RegExp(String.raw`(${STRING.source})|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|,(?=\s*[\]}])`, 'g');

/** Parses JSON as editors and agents do, with comments and trailing commas. It is undefined for anything else. */
export function readJson(text: string): unknown {
  return tryJson(text) ?? tryJson(text.replace(STRING_OR_SLACK, '$1'));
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

/** The strings in a value that may be one string or a list. */
export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

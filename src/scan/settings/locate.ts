import { lastAtOrBefore, type Range } from '../../text/spans.ts';
import { readJson } from '../load/json.ts';

/** Where a value stands under these keys or, with no value, where the last key does. */
export type Locate = (keys: readonly string[], value?: string) => Range;

// A closing mark is optional, so that a string which lacks it is passed over once.
const TOKEN = /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\n]*'?|[\w$-]+/g;

function indexOf(text: string): Map<unknown, Range[]> {
  const index = new Map<unknown, Range[]>();
  for (const { 0: token, index: at } of text.matchAll(TOKEN)) {
    const marks = /^(?:"""\n?|'''\n?|["'])?/.exec(token)?.[0] ?? '';
    const range = { start: at + marks.length, end: at + token.length - marks.trim().length };
    const value = marks === '"' && token.includes('\\') ? readJson(token) : text.slice(range.start, range.end);
    const known = index.get(value);
    if (known) known.push(range);
    else index.set(value, [range]);
  }
  return index;
}

/** Parsers give no places, so each key is sought after the one before it. That serves JSON, TOML and YAML alike. */
export function locatorOf(text: string): Locate {
  let index: Map<unknown, Range[]> | undefined;
  const next = (token: string, { end }: Range): Range | undefined => {
    const places = (index ??= indexOf(text)).get(token) ?? [];
    return places[lastAtOrBefore(places, end - 1, ({ start }) => start) + 1];
  };
  return (keys, value) => {
    const key = keys.reduce<Range>((before, one) => next(one, before) ?? before, { start: 0, end: 0 });
    if (value === undefined) return key;
    const found = next(value, key);
    if (found) return found;
    // It has no quotation marks, or escapes of another kind.
    const line = value.trimStart().split('\n', 1)[0] ?? '';
    const start = line ? text.slice(key.end, key.end + 20_000).indexOf(line) : -1;
    return start < 0 ? key : { start: key.end + start, end: key.end + start + line.length };
  };
}

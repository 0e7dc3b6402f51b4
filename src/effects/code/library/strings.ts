import { cut, isKnown } from '../../values.ts';
import { HOLE } from '../../vocabulary.ts';
import { blend, each, fromValue, itemsOf, joined, list, NONE, number, numberOf, text } from '../machine/data.ts';
import type { Behaviour, Datum } from '../machine/types.ts';
import { fill } from '../machine/operators.ts';
import { arg, callBack, carries, type Pick } from './table.ts';

const FIELD = /\{\{|\}\}|\{(\w*)((?:[^\w{}][^{}]*)?)\}/g;
const PLAIN_PATTERN = /^(?:[^\\^$.*+?()[\]{}|]|\\\W)+$/;
const MAX_GROWTH = 2_000_000;

export function changes(value: Pick, change: (content: string) => string): Behaviour {
  return (call) => each(value(call), (one) => text(change(one.text), one.from));
}

export function joins(separator: Pick, items: Pick, fallback = ''): Behaviour {
  return (call) =>
    each(items(call), (one) => {
      const between = separator(call) === NONE ? fallback : separator(call).text;
      const parts = itemsOf(one);
      if (parts) return joined(parts, between);
      // A list that grew in a loop still begins as it was written.
      return one.kind === 'list' && one.items.length > 1 ? joined([...one.items, text(HOLE)], between) : blend([one]);
    });
}

export function splits(value: Pick, separator: Pick): Behaviour {
  return (call) =>
    each(value(call), ({ text: whole, from }) => {
      const mark = separator(call) === NONE ? /\s+/ : separator(call).text;
      if (whole === HOLE || (typeof mark === 'string' && !isKnown(mark))) return list([text(HOLE, from)], false);
      const parts = whole.split(mark).map((part) => text(part, from));
      return list(parts, isKnown(whole));
    });
}

/** Splits a command line as a shell would, quotes and all. */
export const splitsWords: Behaviour = (call) =>
  each(arg(call, 0), ({ text: line, from }) => {
    const found = line.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g) ?? [];
    return list(found.map((word) => text(word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'), isKnown(word) ? [] : from)));
  });

export const replaces: Behaviour = (call) => {
  const [sought = NONE, given = NONE] = call.args;
  const [replacement = given] = callBack(call, blend([call.receiver]));
  return each(call.receiver, (one) => {
    const { from } = blend([one, replacement]);
    const parts = isKnown(sought.text) ? one.text.split(sought.text) : undefined;
    if (parts && parts.length * replacement.text.length >= MAX_GROWTH) return fromValue(cut([one, replacement]));
    return text(parts?.join(replacement.text) ?? HOLE, from);
  });
};

/** A pattern that matches only one text stands for that text. Others are never run: they are a stranger's. */
export const pattern: Behaviour = (call) => {
  const source = arg(call, 0).text;
  const plain = source.length < 200 && PLAIN_PATTERN.test(source) ? source.replace(/\\(.)/g, '$1') : HOLE;
  return { ...text(plain), pattern: source };
};

export const formats: Behaviour = (call) =>
  each(call.receiver, (template) => {
    if (template.text === HOLE) return carries(call);
    let next = 0;
    return fill(template, FIELD, ([whole = '', name, rest = '']) => {
      if (name === undefined) return text(whole.charAt(0));
      const value = (name === '' ? call.args[next++] : (call.args[Number(name)] ?? call.named?.get(name))) ?? NONE;
      return /^[.[]/.test(rest) ? blend([value]) : value;
    });
  });

/** A slice of a text or a list, with Python's step. */
export const slices: Behaviour = (call) =>
  each(call.receiver, (one) => {
    const [start, end, step = 1] = call.args.map(numberOf);
    const bounded = step !== 0 && call.args.every((bound) => bound === NONE || numberOf(bound) !== undefined);
    const taken = <T>(items: T[]): T[] => {
      const last = start === undefined || start === -1 ? undefined : start + 1;
      const range = step > 0 ? items.slice(start, end) : items.slice(end === undefined ? 0 : end + 1, last).reverse();
      return range.filter((_, index) => index % step === 0);
    };
    if (one.kind === 'list') return bounded && one.exact ? list(taken(one.items)) : list([...one.items], false);
    if (!bounded || !isKnown(one.text)) return blend([one]);
    return text(step === 1 ? one.text.slice(start, end) : taken(one.text.split('')).join(''), one.from);
  });

export function reverses(value: Pick): Behaviour {
  return (call) =>
    each(value(call), (one) => {
      const items = itemsOf(one);
      return items ? list(items.toReversed()) : one;
    });
}

export function measures(value: Pick): Behaviour {
  return (call) => ({ ...number(lengthOf(value(call))), measured: true });
}

function lengthOf(datum: Datum): number {
  if (datum.kind === 'list') return datum.exact ? datum.items.length : NaN;
  return datum.kind === 'text' && isKnown(datum.text) ? datum.text.length : NaN;
}

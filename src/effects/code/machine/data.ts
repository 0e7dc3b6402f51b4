import { concat, cut, isKnown, originsOf } from '../../values.ts';
import { HOLE, type Effect, type Value } from '../../vocabulary.ts';
import { notableWords, widen } from '../../widening.ts';
import type { Routine } from '../syntax/tree.ts';
import type { Closure, Container, Datum, List, Scope, Text, Thing } from './types.ts';

const MAX_OPTIONS = 12;
/** Past this many containers around one value, the code is given up as too deeply nested. */
const MAX_HOLDERS = 20_000;
const NO_ORIGINS: readonly Effect[] = [];

export function text(content: string, from = NO_ORIGINS): Text {
  return { kind: 'text', text: content, from };
}

/** `None`, `undefined` or an argument that was not given. */
export const NONE = text(HOLE);
export const ANY = text(HOLE);

export function number(value: number, from = NO_ORIGINS): Text {
  return Number.isFinite(value) ? { kind: 'text', text: String(value), from, number: value } : text(HOLE, from);
}

export function numberOf(datum: Datum | undefined): number | undefined {
  return datum?.kind === 'text' ? datum.number : undefined;
}

export function fromValue(value: Value): Text {
  return text(value.text, value.from);
}

/** Something computed from the values in a way that is not followed. */
export function blend(values: readonly Value[]): Text {
  return text(HOLE, originsOf(values));
}

/** It has every property from the start, so that V8 sees one shape and not one for each order of filling them in. */
export function thing(name: string, from = NO_ORIGINS, subject?: Datum[]): Thing {
  return {
    kind: 'thing',
    text: HOLE,
    from,
    name,
    own: from,
    subject,
    fields: undefined,
    parents: undefined,
    owner: undefined,
    key: undefined,
    imported: undefined,
    holders: undefined,
  };
}

export function closure(node: Routine, scope: Scope, self?: Datum): Closure {
  return { kind: 'function', text: HOLE, from: NO_ORIGINS, node, scope, self };
}

export function list(items: Datum[], exact = true): List {
  const made: List = { kind: 'list', text: HOLE, from: originsOf(items), items, exact, holders: undefined };
  for (const item of items) hold(made, item);
  return made;
}

export function isNamed(datum: Datum, name: string): boolean {
  return datum.kind === 'thing' && datum.name === name;
}

export function optionsOf(datum: Datum): Datum[] {
  return datum.kind === 'either' ? datum.options : [datum];
}

export function either(data: readonly Datum[]): Datum {
  // Every branch ends here, and most have at most one value between their arms.
  const only = data.find((datum) => datum !== NONE) ?? NONE;
  if (data.every((datum) => datum === only || datum === NONE)) return only;
  const distinct: Datum[] = [];
  for (const datum of data) for (const option of optionsOf(datum)) include(distinct, option);
  const { kept, rest } = widen(
    distinct,
    MAX_OPTIONS,
    (option) => option,
    (option) => notableIn(option),
  );
  const options = rest ? [...kept, fromValue(rest)] : distinct;
  if (options.length <= 1) return options[0] ?? NONE;
  const best = options.find((option) => option.text !== HOLE && option.text !== '');
  return { kind: 'either', text: best?.text ?? HOLE, from: originsOf(options), options };
}

/** Only the first few are searched for a twin. `widen` deals with the repeats among the rest. */
function include(options: Datum[], option: Datum): void {
  if (option === NONE) return;
  for (let index = 0; index < options.length && index < MAX_OPTIONS; index++) {
    const known = options[index] ?? NONE;
    if (known === option) return;
    if (!areTwins(known, option)) continue;
    if (known.from !== option.from && option.from.length > 0)
      options[index] = { ...known, from: originsOf([known, option]) };
    return;
  }
  options.push(option);
}

const MAX_NOTABLE_DEPTH = 6;
const notables = new WeakMap<Datum, readonly string[]>();

/** The words that could make a value an attack, in it or in what it held when this was first asked. */
export function notableIn(datum: Datum, depth = 0): readonly string[] {
  if ((datum.text === HOLE && datum.kind === 'text') || depth > MAX_NOTABLE_DEPTH) return [];
  const known = notables.get(datum);
  if (known) return known;
  const found = datum.kind === 'text' ? notableWords(datum.text) : [];
  // It may hold itself, and is then empty until its parts are done.
  notables.set(datum, found);
  if (datum.kind === 'thing' && datum.imported) found.push(datum.name);
  else if (datum.kind !== 'text') {
    const inParts = new Set<string>();
    for (const part of partsOf(datum)) for (const word of notableIn(part, depth + 1)) inParts.add(word);
    for (const word of inParts) found.push(word);
  }
  return found;
}

export function partsOf(datum: Datum): Datum[] {
  if (datum.kind === 'thing' && (datum.fields ?? datum.subject))
    return [...(datum.fields?.values() ?? []), ...(datum.subject ?? [])];
  return datum.kind === 'list' ? datum.items : datum.kind === 'either' ? datum.options : [];
}

/** What is left of a value that there is no fuel to take apart. It is cut if something of note is lost. */
export function abridged(datum: Datum): Text {
  return notableIn(datum).length > 0 ? fromValue(cut([datum])) : blend([datum]);
}

function areTwins(one: Datum, other: Datum): boolean {
  return one.kind === 'text' && other.kind === 'text' && one.text === other.text;
}

/** Applies `change` to each value that `datum` may be. */
export function each(datum: Datum, change: (option: Datum) => Datum): Datum {
  return datum.kind === 'either' ? either(datum.options.map(change)) : change(datum);
}

/** Applies `change` to each combination of the values. */
export function combinations(data: readonly Datum[], change: (choice: readonly Datum[]) => Datum): Datum {
  if (!data.some(({ kind }) => kind === 'either')) return change(data);
  let choices = [data];
  for (const [index, datum] of data.entries()) {
    if (datum.kind !== 'either') continue;
    const vary = (choice: readonly Datum[], options: Datum[]): Datum[][] =>
      options.map((option) => choice.with(index, option));
    // With too many, each option of note is still tried once.
    choices =
      choices.length * datum.options.length <= MAX_OPTIONS
        ? choices.flatMap((choice) => vary(choice, datum.options))
        : [
            ...choices,
            ...vary(
              choices[0] ?? data,
              datum.options.filter((option) => notableIn(option).length > 0),
            ),
          ];
  }
  return either(choices.map(change));
}

export function joined(parts: readonly Datum[], separator = ''): Datum {
  return combinations(parts, (choice) => fromValue(concat(choice, separator)));
}

/** The items of a list, or the characters of a known text, if all of them are known to be there. */
export function itemsOf(datum: Datum): Datum[] | undefined {
  if (datum.kind === 'list') return datum.exact ? datum.items : undefined;
  if (datum.kind === 'thing' && datum.name === 'record')
    return datum.own.length > 0 ? undefined : [...(datum.fields?.keys() ?? [])].map((key) => text(key));
  const spelled = datum.kind === 'text' && datum.number === undefined && isKnown(datum.text);
  return spelled ? Array.from(datum.text, (char) => text(char, datum.from)) : undefined;
}

/** Any one item. */
export function itemOf(datum: Datum): Datum {
  return each(datum, (option) => {
    if (option.kind !== 'list') return thing('', option.from);
    return option.items.length > 0 ? either(option.items) : thing('', option.from);
  });
}

/** Notes that `item` is now inside `container`. */
export function put(container: List | Thing, item: Datum): void {
  hold(container, item);
  if (item.from.length === 0) return;
  const reached = new Set<Container>([container]);
  for (const gaining of reached) {
    const before = gaining.from;
    gaining.from = originsOf([gaining, item]);
    if (gaining.from !== before || gaining === container) gaining.holders?.forEach((holder) => reached.add(holder));
    if (reached.size > MAX_HOLDERS) throw new RangeError('Too many containers hold one value');
  }
}

/** Mixes data into an object whose insides are not followed, and into the object that it is part of. */
export function absorb(target: Datum | undefined, data: Value): void {
  if (data.from.length === 0) return;
  if (target?.kind === 'list') {
    target.exact = false;
    target.items.push(fromValue(data));
    put(target, fromValue(data));
  }
  for (let part = target; part?.kind === 'thing' && !part.imported; part = part.owner) {
    part.own = originsOf([text(HOLE, part.own), data]);
    put(part, fromValue(data));
  }
}

function hold(container: Container, item: Datum): void {
  if (item.kind !== 'list' && item.kind !== 'thing') return;
  if (item.holders?.at(-1) !== container) (item.holders ??= []).push(container);
}

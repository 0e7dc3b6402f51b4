import { type Effect, HOLE, NO_LOCATION, type Value } from './vocabulary.ts';

/** Text that doubles at each step would otherwise fill memory in a few lines. */
const MAX_TEXT = 2_000_000;
const MAX_ORIGINS = 64;

export const EMPTY: Value = { text: '', from: [] };
export const UNKNOWN: Value = { text: HOLE, from: [] };

export function literal(text: string): Value {
  return { text, from: [] };
}

/** A value of which nothing is known but where it came from. */
export function unknown(...from: readonly Effect[]): Value {
  return { text: HOLE, from };
}

export function isKnown(text: string): boolean {
  return !text.includes(HOLE);
}

/** The effects whose data are in any of the values. */
export function originsOf(values: readonly (Value | undefined)[]): readonly Effect[] {
  let first: readonly Effect[] = [];
  let merged: Set<Effect> | undefined;
  for (const value of values) {
    if (!value || value.from.length === 0 || value.from === first) continue;
    if (first.length === 0) {
      first = value.from;
      continue;
    }
    merged ??= new Set(first);
    for (const effect of value.from) merged.add(effect);
  }
  if (!merged || merged.size === first.length) return first;
  const all = [...merged];
  if (all.length <= MAX_ORIGINS) return all;
  // A node that stands for the rest keeps every flow, and keeps a long chain of joins linear.
  const [{ at }] = all as [Effect];
  const joined: Effect = { kind: 'input', target: JOINED, at, from: all };
  return merged.has(CUT) ? [joined, CUT] : [joined];
}

/** The target of the node that joins many origins. It is no effect of the code, and flows step over it. */
export const JOINED = '(joined)';

/** Among the origins of a value, it says that a limit took some of its text. An effect that uses it is a gap. */
const CUT: Effect = { kind: 'input', target: JOINED, at: NO_LOCATION, from: [] };

/** What is left of values that are too many or too long to keep. */
export function cut(values: readonly Value[], text = HOLE): Value {
  return { text, from: originsOf([...values, unknown(CUT)]) };
}

export function isCut({ from }: Pick<Value, 'from'>): boolean {
  return from.includes(CUT);
}

export function concat(values: readonly Value[], separator = ''): Value {
  const [only] = values;
  if (only && values.length === 1) return only;
  let text = '';
  for (const [index, value] of values.entries()) {
    if (text.length + value.text.length > MAX_TEXT) return cut(values, text + HOLE);
    text += index === 0 ? value.text : separator + value.text;
  }
  return { text, from: originsOf(values) };
}

/** Something computed from the values in a way that is not followed. */
export function derived(values: readonly (Value | undefined)[]): Value {
  return { text: HOLE, from: originsOf(values) };
}

export function withText(value: Value, text: string): Value {
  return { text, from: value.from };
}

/** A target as it is shown to a person. */
export function shown(text: string, limit = 120): string {
  const line = text.replaceAll(HOLE, '…').replace(/\s+/g, ' ');
  return line.length > limit ? `${line.slice(0, limit)}…` : line;
}

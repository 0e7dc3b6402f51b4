import { concat, literal, originsOf, unknown, UNKNOWN } from '../values.ts';
import { notableWords, widen } from '../widening.ts';
import type { Location, Value } from '../vocabulary.ts';
import { type Context, lookUp, type Words } from './context.ts';

/** What these hold on any ordinary machine. */
const USUAL = new Map([
  ['HOME', '~'],
  ['USERPROFILE', '~'],
  ['XDG_CONFIG_HOME', '~/.config'],
  ['XDG_CACHE_HOME', '~/.cache'],
  ['XDG_DATA_HOME', '~/.local/share'],
  ['CODEX_HOME', '~/.codex'],
  ['CLAUDE_CONFIG_DIR', '~/.claude'],
  ['TAINTLINE_HOME', '~/.config/taintline'],
  ['TMPDIR', '/tmp'],
  ['SHELL', '/bin/sh'],
  ['BASH', '/bin/bash'],
  ['IFS', ' '],
  ['$', '4242'],
]);

/** For what a variable holds, what it held before each assignment that may not have run. */
const displaced = new WeakMap<Words, readonly Words[]>();
const MAX_DISPLACED = 8;

/** The words that a variable or special parameter holds. One that the code did not set is read from outside. */
export function valuesOf(name: string, at: Location, context: Context): readonly Value[] {
  const { machine, parameters, source } = context;
  if (name === '0' || name === 'BASH_SOURCE') return [source.zero ?? literal(source.file || 'sh')];
  if (name === 'PWD') return [literal(machine.directory)];
  if (/^(?:\d+|[@*])$/.test(name)) {
    if (!parameters.values) return [unknown(machine.add({ kind: 'input', at, target: 'arguments', from: [] }))];
    return name === '@' || name === '*'
      ? machine.afford(parameters.values)
      : machine.afford(parameters.values.slice(Number(name) - 1, Number(name)));
  }
  const known = context.doubt?.taken?.get(name) ?? assigned(name, context);
  const others = known && displaced.get(known);
  if (others && !context.doubt?.taken) context.doubt?.met.set(name, others);
  // What one turn writes must not wipe out the origins that another had.
  if (known && context.doubt?.taken?.has(name))
    return machine
      .afford(known)
      .map(({ text, from }) => ({ text, from: originsOf([{ text, from }, ...(assigned(name, context) ?? [])]) }));
  if (known) return machine.afford(known);
  const usual = USUAL.get(name);
  if (usual !== undefined) return [literal(usual)];
  if (!/^[a-z]|^_\w/i.test(name) || name === 'RANDOM') return [UNKNOWN];
  return [unknown(machine.add({ kind: 'env', at, target: name, from: [] }))];
}

export function assigned(name: string, { variables, machine }: Context): readonly Value[] | undefined {
  const exported = machine.environment.get(name);
  return lookUp(variables, name) ?? (exported && [exported]);
}

const notables = new WeakMap<Words, string[]>();

export function notableOf(words: Words): string[] {
  const found = notables.get(words) ?? words.flatMap(({ text }) => notableWords(text));
  notables.set(words, found);
  return found;
}

export function setVariable(name: string, values: readonly Value[], context: Context): void {
  const earlier = context.conditional ? lookUp(context.variables, name) : undefined;
  const [value] = values;
  const [first] = earlier ?? [];
  const merged =
    value && first && values.length === 1
      ? [{ text: value.text || first.text, from: originsOf([value, first]) }]
      : [...values];
  context.variables.own.set(name, merged);
  if (!earlier) return;
  const isKept = earlier.every(({ text }, index) => text === '' || text === merged[index]?.text);
  const all = [...(displaced.get(earlier) ?? []), ...(isKept ? [] : [earlier])];
  const { kept, rest } = widen(all, MAX_DISPLACED, (words) => concat(words, ' '), notableOf);
  if (kept.length > 0) displaced.set(merged, rest ? [...kept, [rest]] : kept);
}

export function exportVariable(name: string, value: Value, at: Location, { machine }: Pick<Context, 'machine'>): void {
  machine.environment.set(name, value);
  machine.add({ kind: 'set', at, target: name, from: value.from, value: value.text });
}

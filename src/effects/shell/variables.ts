import { literal, originsOf, unknown, UNKNOWN } from '../values.ts';
import type { Location, Value } from '../vocabulary.ts';
import { type Context, lookUp } from './context.ts';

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

/** The words that a variable or special parameter holds. One that the code did not set is read from outside. */
export function valuesOf(name: string, at: Location, context: Context): readonly Value[] {
  const { machine, parameters, source } = context;
  if (name === '0' || name === 'BASH_SOURCE') return [source.zero ?? literal(source.file || 'sh')];
  if (name === 'PWD') return [literal(machine.directory)];
  if (/^(?:\d+|[@*])$/.test(name)) {
    if (!parameters.values) return [unknown(machine.add({ kind: 'input', at, target: 'arguments', from: [] }))];
    return name === '@' || name === '*' ? parameters.values : parameters.values.slice(Number(name) - 1, Number(name));
  }
  const displaced = context.displaced.get(name);
  if (displaced && context.doubt) {
    context.doubt.met = true;
    if (context.doubt.takeDisplaced) return [displaced];
  }
  const known = assigned(name, context);
  if (known) return known;
  const usual = USUAL.get(name);
  if (usual !== undefined) return [literal(usual)];
  if (!/^[a-z]|^_\w/i.test(name) || name === 'RANDOM') return [UNKNOWN];
  return [unknown(machine.add({ kind: 'env', at, target: name, from: [] }))];
}

export function assigned(name: string, { variables, machine }: Context): readonly Value[] | undefined {
  const exported = machine.environment.get(name);
  return lookUp(variables, name) ?? (exported && [exported]);
}

export function setVariable(name: string, values: readonly Value[], context: Context): void {
  const [value] = values;
  const earlier = context.conditional && values.length === 1 ? lookUp(context.variables, name)?.[0] : undefined;
  const merged = value && earlier ? [{ text: value.text || earlier.text, from: originsOf([value, earlier]) }] : values;
  context.variables.own.set(name, merged);
  if (earlier?.text && earlier.text !== value?.text) context.displaced.set(name, earlier);
  else if (!context.conditional) context.displaced.delete(name);
}

export function exportVariable(name: string, value: Value, at: Location, { machine }: Pick<Context, 'machine'>): void {
  machine.environment.set(name, value);
  machine.add({ kind: 'set', at, target: name, from: value.from, value: value.text });
}

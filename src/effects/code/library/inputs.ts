import { originsOf } from '../../values.ts';
import { HOLE } from '../../vocabulary.ts';
import { ANY, each, either, fromValue, list, NONE, text, thing } from '../machine/data.ts';
import type { Behaviour, Call, Datum, Module } from '../machine/types.ts';
import { variable } from '../machine/environment.ts';
import { reporter } from '../machine/state.ts';
import { arg } from './table.ts';

export function outsideInput(call: Call, target: string): Datum {
  const { analysis, at } = reporter(call);
  return text(HOLE, [analysis.add({ kind: 'input', at, target, from: [] })]);
}

export function standardInput(call: Call): Datum {
  const { input } = call.scope.module.source;
  return input ? fromValue(input) : outsideInput(call, 'standard input');
}

/** The command line, after as many words as name the interpreter and the script. */
export function commandLine(leading: number): Behaviour {
  return (call) => {
    const { args } = call.scope.module.source;
    if (!args) return list([outsideInput(call, 'arguments')], false);
    return list([...Array.from({ length: leading }, () => ANY), ...args.map(fromValue)]);
  };
}

const defaults = new WeakMap<Module, Map<string, Datum>>();

/** Declares an option. A parser and its sub-parsers share one table of defaults. */
export const addsOption: Behaviour = (call) => {
  const name = call.named?.get('dest') ?? call.args.find((one) => one.text.startsWith('--')) ?? arg(call, 0);
  const fallback = call.named?.get('default');
  const { module } = call.scope;
  if (fallback)
    defaults.set(
      module,
      (defaults.get(module) ?? new Map<string, Datum>()).set(
        name.text.replace(/^-+/, '').replaceAll('-', '_'),
        fallback,
      ),
    );
  return call.receiver;
};

/** What a parser of options makes of the command line: for each option, any of its words or else the default. */
export const parsedOptions: Behaviour = (call) => {
  const given = outsideInput(call, 'arguments');
  const known = [...(defaults.get(call.scope.module) ?? [])];
  return {
    ...thing('', given.from),
    fields: new Map(known.map(([name, fallback]) => [name, either([fallback, given])])),
  };
};

/** A variable of the environment, or else its default. */
export const readsVariable: Behaviour = (call) => {
  const value = variable(arg(call, 0, 'key'), call);
  const fallback = arg(call, 1, 'default');
  if (fallback === NONE || fallback.text === '' || value.text !== HOLE) return value;
  return each(fallback, (one) => text(one.text, originsOf([value, one])));
};

/** A library call that tells what a variable of the environment does, such as the user's name. */
export function sameAsVariable(name: string): Behaviour {
  return (call) => variable(text(name), call);
}

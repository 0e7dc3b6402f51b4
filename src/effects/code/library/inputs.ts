import { originsOf } from '../../values.ts';
import { HOLE } from '../../vocabulary.ts';
import { ANY, each, fromValue, list, NONE, text, thing, type Datum } from '../machine/data.ts';
import { variable } from '../machine/environment.ts';
import { reporter, type Behaviour, type Call } from '../machine/state.ts';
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

/** What a parser of options makes of the command line. Which word becomes which option is not followed. */
export const parsedOptions: Behaviour = (call) => thing('', outsideInput(call, 'arguments').from);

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

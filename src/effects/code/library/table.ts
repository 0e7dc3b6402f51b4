import { words } from '../../../text/word-list.ts';
import { allArguments } from '../machine/calls.ts';
import { ANY, blend, NONE, optionsOf, text } from '../machine/data.ts';
import type { Behaviour, Call, Datum, Dialect } from '../machine/types.ts';
import { revealed } from '../machine/signers.ts';
import { machineOf } from '../machine/state.ts';

/** Each key lists names, with spaces between them. `os.{remove,unlink}` stands for both. */
export type Table<T = Behaviour> = Record<string, T>;

export function expand<T>(...tables: Table<T>[]): Map<string, T> {
  const all = new Map<string, T>();
  for (const [names, value] of tables.flatMap((table) => Object.entries(table))) {
    for (const word of words(names)) {
      const [prefix = '', endings = '', suffix = ''] = word.split(/[{}]/);
      for (const ending of endings.split(',')) all.set(prefix + ending + suffix, value);
    }
  }
  return all;
}

type Description = Omit<Dialect, 'functions' | 'attributes' | 'aliases' | 'libraries'> & {
  functions: Table[];
  attributes: Table;
  aliases: Table<string>;
};

export function dialect(description: Description): Dialect {
  const functions = expand(...description.functions);
  const aliases = expand(description.aliases);
  const libraries = new Set([...functions.keys(), ...aliases.keys()].map((name) => name.split('.', 1).join()));
  return { ...description, functions, attributes: expand(description.attributes), aliases, libraries };
}

/** The argument at a position, or under one of the names. */
export function arg({ args, named }: Call, index: number, ...names: string[]): Datum {
  return args[index] ?? (named && names.map((name) => named.get(name)).find((value) => value !== undefined)) ?? NONE;
}

/** A keyword argument, or a field of an options object. */
export function option({ args, named }: Call, ...names: string[]): Datum {
  const bags = named ? [named] : [];
  for (const datum of args)
    for (const one of optionsOf(datum)) if (one.kind === 'thing' && one.fields) bags.push(one.fields);
  for (const name of names) {
    const found = bags.find((bag) => bag.has(name))?.get(name);
    if (found) return found;
  }
  return NONE;
}

/** Says where a behaviour finds one of its inputs. */
export type Pick = (call: Call) => Datum;

export function nth(index: number, ...names: string[]): Pick {
  return (call) => arg(call, index, ...names);
}

export const first: Pick = (call) => call.args[0] ?? call.named?.values().next().value ?? NONE;
export const receiver: Pick = (call) => call.receiver;
export const none: Pick = () => NONE;

/** What the receiver, a handle, stands for. */
export function subject(index = 0): Pick {
  return (call) => (call.receiver.kind === 'thing' ? call.receiver.subject?.[index] : undefined) ?? NONE;
}

export function constant(value: string): Behaviour {
  return () => text(value);
}

/** The result says nothing of what went in, as with a length or a digest. */
export const forgets: Behaviour = () => ANY;

/** The result holds all that went in. */
export const carries: Behaviour = (call) =>
  blend([call.receiver, ...allArguments(call)].map((datum) => revealed(datum)));

export function callWith(call: Call, callee: Datum, ...args: Datum[]): Datum {
  return machineOf(call).invoke(callee, { args }, { scope: call.scope, span: call.span });
}

export function isCallback(datum: Datum): boolean {
  return optionsOf(datum).some((one) => one.kind === 'function' || (one.kind === 'thing' && one.name === 'resolve'));
}

/** Calls each function among the arguments, and returns what they return. */
export function callBack(call: Call, ...args: Datum[]): Datum[] {
  return allArguments(call)
    .filter(isCallback)
    .map((callback) => callWith(call, callback, ...args));
}

/** Also hands the result to any callback, after the error as Node does. */
export function calling(behaviour: Behaviour): Behaviour {
  return (call) => {
    const result = behaviour(call);
    callBack(call, ANY, result);
    return result;
  };
}

import type { Function as FunctionNode, ParsedScript } from 'unbash';
import type { Machine } from '../machine.ts';
import type { Effect, Location, Source, Value } from '../vocabulary.ts';

/** Where a file descriptor leads. */
export type Stream =
  | { kind: 'file'; path: Value; append: boolean }
  | { kind: 'socket'; connection: Effect }
  | { kind: 'data'; value: Value }
  | { kind: 'process'; script: ParsedScript }
  | { kind: 'output' }
  | { kind: 'closed' };

/** What a variable holds: one word, or those of an array. */
export type Words = readonly Value[];

/** A subshell sees its parent's variables and cannot change them. */
export interface Variables {
  own: Map<string, readonly Value[]>;
  parent?: Variables;
}

export interface ShellFunction {
  node: FunctionNode;
  source: Source;
  called: boolean;
  running: boolean;
}

/** What lasts from one command to the next. */
interface Session {
  variables: Variables;
  functions: Map<string, ShellFunction>;
  aliases: Map<string, string>;
  descriptors: Map<number, Stream>;
}

export interface Context extends Session {
  machine: Machine;
  source: Source;
  /** The positional parameters, where they are known. `shift` and `set` change them. */
  parameters: { values?: readonly Value[] };
  input?: Value;
  /** The command may not run, so an assignment adds to what a variable may hold. */
  conditional?: boolean;
  /** Set while a command runs: the other values that each variable in it may hold, and those to take this time. */
  doubt?: { met: Map<string, readonly Words[]>; taken?: ReadonlyMap<string, Words> };
  /** The command runs beside its caller: in a pipeline or in the background. */
  forked?: boolean;
  /** Walks nested code. It is passed down because words hold commands and commands hold words. */
  script: (script: ParsedScript, context: Context) => Value;
  /** Walks another script as code of this same shell. */
  include: (source: Source, at: Location, context: Context) => Value;
  /** Walks a string as code of this same shell. */
  inline: (code: Value, at: Location, context: Context) => Value;
}

/**
 * `{ ...context, ...changes }`. Spelt out, because V8 gives each copy of a copy a new shape, and then walks
 * commands at a fraction of its speed.
 */
export function changed(context: Context, changes: Partial<Context>): Context {
  const { variables, functions, aliases, descriptors, machine, source, parameters } = context;
  const { input, conditional, doubt, forked, script, include, inline } = context;
  // prettier-ignore
  const copy = {
    variables, functions, aliases, descriptors, machine, source, parameters,
    input, conditional, doubt, forked, script, include, inline,
  } satisfies Record<keyof Context, unknown>;
  return Object.assign(copy, changes);
}

export function locate({ source }: Context, node: { pos: number; end: number }): Location {
  return source.locate(node.pos, node.end);
}

export function lookUp(variables: Variables | undefined, name: string): readonly Value[] | undefined {
  return variables && (variables.own.get(name) ?? lookUp(variables.parent, name));
}

/** Runs `step` so that its changes of variable and folder end with it. */
export function inSubshell(context: Context, step: (inner: Context) => Value): Value {
  const { machine } = context;
  const { directory } = machine;
  const output = step(
    changed(context, {
      variables: { own: new Map(), parent: context.variables },
      parameters: { values: context.parameters.values },
    }),
  );
  machine.directory = directory;
  return output;
}

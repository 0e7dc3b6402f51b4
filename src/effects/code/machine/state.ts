import type { Analysis, Effect, Location, Source, Value } from '../../vocabulary.ts';
import type { Binding, Node, Program, Routine, Span } from '../syntax/tree.ts';
import { either, NONE, type Closure, type Datum, type Thing } from './data.ts';

export interface Arguments {
  args: Datum[];
  named?: Map<string, Datum>;
}

/** A place in the code that is being run. */
export interface Site {
  scope: Scope;
  span: Span;
}

/** A call of a library function. */
export interface Call extends Arguments, Site {
  name: string;
  /** The name of the method, if it is one. */
  key?: string;
  receiver: Datum;
}

export type Behaviour = (call: Call) => Datum;

/** All that the interpreter knows of one language. */
export interface Dialect {
  parse: (source: Source) => Program;
  /** By full name (`os.system`), or by `.method` for any receiver. */
  functions: ReadonlyMap<string, Behaviour>;
  /** Members that have a value without being called, named in the same way. */
  attributes: ReadonlyMap<string, Behaviour>;
  /** From another name of a library, or of a part of one, to the name in the tables. */
  aliases: ReadonlyMap<string, string>;
  /** The first part of every name in the tables. */
  libraries: ReadonlySet<string>;
  /** Matches code that names something with an effect. */
  telltale?: RegExp;
  /** What a call that the tables do not know does. */
  otherwise: Behaviour;
  /** What giving a value to a member does, beside storing it. */
  assigned?: (site: Site, key: string, value: Datum) => void;
  /** The paths at which a module imported by `file` may lie. */
  candidates: (module: string, file: string) => string[];
  initialiser: string;
  /** Whether a module offers its `exports`, or else all of its variables. */
  exports: boolean;
}

/** What has been seen of a function so far. */
export interface Usage {
  active: boolean;
  /** Whether running it ever led to an effect. */
  effectful: boolean;
  /** The steps that its longest run took. */
  cost: number;
  /** What it returned, by what it was given. */
  results: Map<string, Datum>;
  /** What it returned when it was first given no data. */
  plain?: Datum;
  /** The grave data that it has been given. */
  met: Set<string>;
  /** For each source that it was given, by its place among the arguments, whether that came back in a result. */
  returned: Map<string, boolean>;
}

export interface Machine {
  analysis: Analysis;
  dialect: Dialect;
  /** Passed along so that the parts of the interpreter need not import each other in a circle. */
  evaluate: (node: Node, scope: Scope) => Datum;
  refer: (node: Node, scope: Scope) => Datum;
  invoke: (callee: Datum, given: Arguments, site: Site) => Datum;
  /** Steps left for following calls and unrolling loops. It grows with the code that is loaded. */
  fuel: number;
  /** Counts the effects so far. */
  effects: number;
  modules: Map<Source, Scope>;
  usage: Map<Routine, Usage>;
  /** The effects that yield a secret, a download or something decoded. */
  grave: ReadonlySet<Effect>;
  /** Work that was nested too deeply to do in place. */
  deferred: (() => void)[];
  /** The earlier values of what the current arm of a branch has changed. */
  trail?: Map<Variables, Map<string, Datum | undefined>>;
  /** Inside a loop that nothing ends, the library functions that it calls. */
  calls?: Set<string>;
  printed: Value[];
  /** What standard input has been redirected to. */
  input?: Value;
}

export type Variables = Map<string, Datum>;

export interface Module {
  machine: Machine;
  source: Source;
  called: ReadonlySet<string>;
  uncalled: Map<Routine, Closure>;
  /** What `from … import *` brought in. */
  stars: Datum[];
  /** The decoding that each call which spells text from character codes has reported. */
  spellings: Map<Span, Effect>;
}

export interface Scope {
  kind: 'function' | 'block' | 'class';
  variables: Variables;
  parent?: Scope;
  module: Module;
  returns: Datum[];
  yields: Datum[];
  /** The class whose body or methods this is. */
  owner?: Thing;
}

export function innerScope(parent: Scope, kind: Scope['kind']): Scope {
  const { module, owner } = parent;
  const { returns, yields } = kind === 'function' ? { returns: [], yields: [] } : parent;
  return { kind, variables: new Map(), parent, module, returns, yields, owner };
}

export function lookUp(scope: Scope, name: string): Datum | undefined {
  for (let level: Scope | undefined = scope; level; level = level.parent) {
    const found = level.variables.get(name);
    if (found) return found;
  }
  return undefined;
}

export function bind(scope: Scope, name: string, value: Datum, binding: Binding): void {
  let level = scope;
  while (
    level.parent &&
    (binding === 'outer' ? !level.variables.has(name) : binding === 'function' && level.kind === 'block')
  ) {
    level = level.parent;
  }
  store(scope.module.machine, level.variables, name, value);
}

export function store({ trail }: Machine, variables: Variables, name: string, value: Datum): void {
  if (trail) {
    const earlier = trail.get(variables) ?? new Map<string, Datum | undefined>();
    if (!earlier.has(name)) trail.set(variables, earlier.set(name, variables.get(name)));
  }
  variables.set(name, value);
}

/** Runs each arm from the same state, and leaves each variable holding whatever any arm left in it. */
export function branch<Arm>(machine: Machine, arms: readonly Arm[], run: (arm: Arm) => Datum): Datum {
  const outer = machine.trail;
  const outcomes = new Map<Variables, Map<string, Datum[]>>();
  const values = arms.map((arm) => {
    const trail: Machine['trail'] = (machine.trail = new Map());
    const value = run(arm);
    for (const [variables, earlier] of trail) {
      const changes = outcomes.get(variables) ?? new Map<string, Datum[]>();
      outcomes.set(variables, changes);
      for (const [name, before] of earlier) {
        const after = changes.get(name) ?? [];
        after.push(variables.get(name) ?? NONE);
        changes.set(name, after);
        // What an arm creates stays, since a function that it defines or returns may still need it.
        if (before) variables.set(name, before);
      }
    }
    return value;
  });
  machine.trail = outer;
  for (const [variables, changes] of outcomes) {
    for (const [name, after] of changes) {
      if (after.length < arms.length) after.unshift(variables.get(name) ?? NONE);
      store(machine, variables, name, either(after));
    }
  }
  return either(values);
}

export function machineOf(site: Site): Machine {
  return site.scope.module.machine;
}

/** The analysis and the place, for reporting an effect. */
export function reporter(site: Site): { analysis: Analysis; at: Location } {
  const { machine, source } = site.scope.module;
  machine.effects++;
  return { analysis: machine.analysis, at: source.locate(site.span.start, site.span.end) };
}

export function reportLimit(site: Site): void {
  const { analysis, at } = reporter(site);
  analysis.gap(at, 'limit');
}

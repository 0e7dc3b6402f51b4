// The interpreter's values and state. They refer to each other, since a function is a value that holds its scope.
import type { Analysis, Effect, Source, Value } from '../../vocabulary.ts';
import type { Node, Program, Routine, Span } from '../syntax/tree.ts';

/** A string, bytes, a path or a number. */
export interface Text extends Value {
  kind: 'text';
  number?: number;
  /** The number is the length of something known, so a loop up to it is worth unrolling. */
  measured?: boolean;
  /** The source of a regular expression. */
  pattern?: string;
}

export interface Container extends Value {
  /** The containers that hold this one, and so gain what it gains. */
  holders?: Container[];
}

export interface List extends Container {
  kind: 'list';
  items: Datum[];
  /** Otherwise the items are only examples of what it holds. */
  exact: boolean;
}

/** An object. `name` says what the library tables know it as: `os.path`, `file`, `record`, or nothing. */
export interface Thing extends Container {
  kind: 'thing';
  name: string;
  /** The part of `from` that belongs to no one field. */
  own: readonly Effect[];
  fields?: Map<string, Datum>;
  /** Where to look for a field that it lacks: its class, or what was spread into it. */
  parents?: Datum[];
  /** What it is a member of, and under which key. */
  owner?: Datum;
  key?: string;
  /** What a handle stands for: a path, an address, a command line. */
  subject?: Datum[];
  /** A library or part of one, which holds no data. */
  imported?: boolean;
}

export interface Closure extends Value {
  kind: 'function';
  node: Routine;
  scope: Scope;
  self?: Datum;
}

/** One of several values. Its text is that of the best known. */
export interface Either extends Value {
  kind: 'either';
  options: Datum[];
}

export type Datum = Text | List | Thing | Closure | Either;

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
  prefilter?: RegExp;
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
  /** The tainted data that it has been given. */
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
  tainted: ReadonlySet<Effect>;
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

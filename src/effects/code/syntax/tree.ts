export interface Span {
  start: number;
  end: number;
}

/** An argument, a parameter or a record's entry. `key` is absent where the position counts. */
export interface Entry {
  key?: Node;
  value: Node;
}

/** Where an assignment binds: in this block, in this function, or wherever the name already lives. */
export type Binding = 'block' | 'function' | 'outer';

export type Routine = Span & {
  type: 'function';
  name: string;
  parameters: Node[];
  body: Node;
  /** How a method gets its object. An arrow function or a static method gets none. */
  receiver: 'parameter' | 'this' | 'none';
  /** Reading the member calls it. */
  getter?: boolean;
};

/**
 * The form that every language is parsed into. It keeps what moves data and drops the rest: a test is only
 * evaluated, and every arm of a branch is taken. Patterns are written as the lists and records that they match.
 */
export type Node =
  | { type: 'nothing' }
  | { type: 'text'; value: string }
  | { type: 'number'; value: number }
  | (Span & { type: 'name'; name: string })
  | (Span & { type: 'member'; object: Node; key: Node })
  | (Span & { type: 'call'; callee: Node; args: Entry[] })
  | (Span & { type: 'import'; module: string; member?: string })
  | { type: 'list'; items: Node[] }
  | { type: 'record'; entries: Entry[] }
  | { type: 'spread'; value: Node; keyed?: boolean }
  | { type: 'template'; parts: Node[] }
  /** Operators of one precedence, applied from the left. A chain is flat, so its length costs no stack. */
  | (Span & { type: 'chain'; operands: Node[]; operators: string[] })
  | { type: 'assign'; target: Node; value: Node; binding: Binding }
  | { type: 'block'; body: Node[]; scoped?: boolean }
  | { type: 'branch'; arms: Node[] }
  /** Its value is the list of its body's values, which makes it a comprehension too. */
  | (Span & { type: 'loop'; target: Node; over: Node; body: Node })
  /** A loop that nothing in it ends. */
  | (Span & { type: 'forever'; body: Node })
  | { type: 'return'; value: Node; yields?: boolean }
  | { type: 'class'; bases: Node[]; body: Node[] }
  | Routine;

export type NodeOf<Type extends Node['type']> = Extract<Node, { type: Type }>;

export interface Program {
  body: Node[];
  /** The last name of everything that it calls. A function that is not among them is a way in. */
  called: ReadonlySet<string>;
  /** Where it first failed to parse, and where it first nested too deeply. */
  faults: Partial<Record<'syntax' | 'limit', number>>;
}

export const NOTHING: Node = { type: 'nothing' };

export function literal(value: string): Node {
  return { type: 'text', value };
}

export function block(...body: Node[]): Node {
  return { type: 'block', body };
}

export function assign(target: Node, value: Node, binding: Binding): Node {
  return { type: 'assign', target, value, binding };
}

/** Code that may or may not run. */
export function perhaps(body: Node): Node {
  return { type: 'branch', arms: [body, NOTHING] };
}

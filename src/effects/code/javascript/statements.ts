import { bracketed, repeated } from '../syntax/phrases.ts';
import {
  assign,
  block,
  literal,
  NOTHING,
  perhaps,
  type Binding,
  type Entry,
  type Node,
  type Program,
  type Routine,
} from '../syntax/tree.ts';
import { expression, expressions, operand, property, routine } from './expressions.ts';
import { exports, imports } from './modules.ts';
import { ScriptReader } from './reader.ts';
import { skipAnnotation, skipGroup, skipType } from './types.ts';

type Statement = (reader: ScriptReader, start: number) => Node;

/** The function that a counting loop is read as running over. No code can spell it. */
export const RANGE = '(range)';

const THROWN = '(thrown)';

const EXITS = new Set(['break', 'return', 'throw', 'yield', 'await']);
const DECLARED_NAME = /[ \t]+(?!in\b|instanceof\b)[\w$]/y;
const CAUGHT = /\(\s*([\w$]+)/y;
const NAME = /\s+([\w$]+)/y;
/** Words that begin a statement only where this follows them. Elsewhere they are names. */
const CONTEXTUAL = new Map<string, RegExp>([
  ['import', /\s*[^\s(.]/y],
  ['let', /\s*[\w$[{\u0080-\uffff\\]/y],
  ...['type', 'interface', 'enum', 'namespace', 'declare', 'abstract', 'using'].map(
    (word) => [word, DECLARED_NAME] as const,
  ),
]);

const STATEMENTS = new Map<string, Statement>([
  ['var', (reader) => declarations(reader, 'function')],
  ...['let', 'const', 'using'].map((word) => [word, (reader: ScriptReader) => declarations(reader, 'block')] as const),
  ['if', conditional],
  ['for', loop],
  ['while', (reader) => repeated(reader, condition(reader), () => inner(reader))],
  ['with', guarded],
  ['switch', cases],
  ...['do', 'try', 'finally', 'else', 'declare', 'abstract'].map((word) => [word, inner] as const),
  ['catch', handler],
  ['case', label],
  ['return', (reader) => ({ type: 'return', value: optional(reader) })],
  ['throw', (reader, start) => assign(reader.name(THROWN, start), optional(reader), 'outer')],
  ...['break', 'continue'].map((word) => [word, optional] as const),
  ['import', imports],
  ['export', (reader, start) => exports(reader, start, inner)],
  ['type', typeAlias],
  ['interface', typeAlias],
  ['enum', (reader, start) => assign(reader.name(reader.next(), start), operand(reader), 'block')],
  ['namespace', namespace],
  ['@', operand],
]);

export function parseScript(text: string, typed: boolean): Program {
  const reader = new ScriptReader(text, typed, { body, classBody });
  return reader.program(() => statements(reader, () => false));
}

/** Imports and declared functions come first, since they can be used from above. */
function statements(reader: ScriptReader, done: () => boolean): Node[] {
  const hoisted: Node[] = [];
  const rest: Node[] = [];
  reader.until(done, () => {
    const isImport = reader.is('import') && reader.before(/\s*[^\s(.]/y);
    const node = inner(reader);
    (isImport || isDeclaredFunction(node) ? hoisted : rest).push(node);
  });
  return hoisted.concat(rest);
}

function isDeclaredFunction(node: Node): boolean {
  if (node.type === 'block')
    return node.body.length === 2 && node.scoped === undefined && isDeclaredFunction(node.body[0] ?? NOTHING);
  return (
    node.type === 'assign' && node.binding === 'function' && node.value.type === 'function' && node.value.name !== ''
  );
}

function body(reader: ScriptReader): Node {
  reader.next();
  const nodes = statements(reader, () => reader.is('}'));
  reader.expect('}');
  return { type: 'block', body: nodes, scoped: nodes.some(declaresInBlock) };
}

function declaresInBlock(node: Node): boolean {
  return node.type === 'block'
    ? node.scoped === undefined && node.body.some(declaresInBlock)
    : node.type === 'assign' && node.binding === 'block';
}

function inner(reader: ScriptReader): Node {
  const node = reader.nested(statement);
  reader.eat(';');
  return node;
}

function statement(reader: ScriptReader): Node {
  const { start, token } = reader;
  if (token === '{') return body(reader);
  if (token === ';') return NOTHING;
  if (EXITS.has(token)) reader.exits++;
  const read = STATEMENTS.get(token);
  const context = read && CONTEXTUAL.get(token);
  if (read && (!context || reader.before(context))) {
    reader.next();
    return read(reader, start);
  }
  if (token === 'class') {
    NAME.lastIndex = reader.end;
    const name = NAME.exec(reader.text)?.[1] ?? '';
    reader.next();
    return assign(reader.name(name, start), classBody(reader), 'block');
  }
  if (token === 'function' || (token === 'async' && reader.before(/\s+function\b/y))) {
    const value = declaredFunction(reader);
    return assign(reader.name(value.name, start), value, 'function');
  }
  const value = expressions(reader);
  return value.type === 'name' && reader.eat(':') ? NOTHING : value;
}

function declaredFunction(reader: ScriptReader): Routine {
  const { start } = reader;
  reader.eat('async');
  reader.next();
  reader.eat('*');
  return routine(reader, reader.isKind('name') ? reader.next() : '', start);
}

function optional(reader: ScriptReader): Node {
  return reader.newline || reader.is(';') || reader.is('}') ? NOTHING : expressions(reader);
}

function declarations(reader: ScriptReader, binding: Binding): Node {
  if (reader.is('enum')) return inner(reader);
  const declared = [];
  do {
    const { start } = reader;
    const target = reader.isKind('name') ? reader.name(reader.next(), start) : operand(reader);
    reader.eat('!');
    skipAnnotation(reader);
    const value = reader.eat('=') ? expression(reader) : NOTHING;
    const named = value.type === 'function' && target.type === 'name' && binding === 'block';
    declared.push(assign(target, named ? { ...value, name: target.name } : value, binding));
  } while (reader.eat(','));
  return declared.length === 1 ? (declared[0] ?? NOTHING) : { type: 'block', body: declared };
}

function condition(reader: ScriptReader): Node {
  return reader.is('(') ? (bracketed(reader, ')', () => expressions(reader))[0] ?? NOTHING) : NOTHING;
}

function guarded(reader: ScriptReader): Node {
  return block(condition(reader), perhaps(inner(reader)));
}

/** Any clause may be skipped, and any may fall through to the next. */
function cases(reader: ScriptReader): Node {
  const subject = condition(reader);
  if (!reader.eat('{')) return subject;
  const clauses: Node[][] = [];
  reader.until(
    () => reader.is('}'),
    () => {
      if (clauses.length === 0 || reader.is('case') || reader.is('default')) clauses.push([]);
      clauses.at(-1)?.push(inner(reader));
    },
  );
  reader.expect('}');
  const hoisted = clauses.flat().filter(isDeclaredFunction);
  const rest = clauses.map((nodes) =>
    perhaps({ type: 'block', body: nodes.filter((node) => !isDeclaredFunction(node)) }),
  );
  return block(subject, { type: 'block', body: [...hoisted, ...rest], scoped: true });
}

function handler(reader: ScriptReader, start: number): Node {
  CAUGHT.lastIndex = reader.start;
  const name = CAUGHT.exec(reader.text)?.[1];
  if (reader.is('(')) skipGroup(reader);
  const caught = name ? assign(reader.name(name, start), reader.name(THROWN, start), 'block') : NOTHING;
  return perhaps({ type: 'block', body: [caught, inner(reader)], scoped: true });
}

function label(reader: ScriptReader): Node {
  const value = expressions(reader);
  reader.expect(':');
  return value;
}

function conditional(reader: ScriptReader): Node {
  const arms = [];
  for (;;) {
    arms.push(block(condition(reader), inner(reader)));
    if (!reader.eat('else')) return { type: 'branch', arms: [...arms, NOTHING] };
    if (!reader.eat('if')) return { type: 'branch', arms: [...arms, inner(reader)] };
  }
}

function loop(reader: ScriptReader, start: number): Node {
  reader.eat('await');
  reader.expect('(');
  const declares = reader.is('const') || reader.is('let') || reader.is('var');
  const first = declares ? statement(reader) : reader.is(';') ? NOTHING : expressions(reader);
  if (reader.is('of') || reader.is('in')) {
    const over =
      reader.next() === 'of' ? expressions(reader) : reader.builtin('Object.keys', [expressions(reader)], start);
    reader.expect(')');
    const target = first.type === 'assign' ? first.target : first;
    return { type: 'loop', target, over, body: inner(reader), start, end: reader.last };
  }
  const clause = (): Node => (reader.eat(';') && !reader.is(';') && !reader.is(')') ? expressions(reader) : NOTHING);
  const [test, step] = [clause(), clause()];
  reader.expect(')');
  const limit = test.type === 'chain' && test.operators[0] === '<' ? test.operands[1] : undefined;
  if (first.type !== 'assign' || !limit) {
    const always: Node = test === NOTHING ? { type: 'number', value: 1 } : test;
    return { type: 'block', body: [first, step, repeated(reader, always, () => inner(reader))], scoped: true };
  }
  const stride = step.type === 'assign' && step.value.type === 'chain' ? step.value.operands.slice(1) : [];
  const over = reader.builtin(RANGE, [first.value, limit, ...stride], start);
  return block(step, { type: 'loop', target: first.target, over, body: inner(reader), start, end: reader.last });
}

function classBody(reader: ScriptReader): Node {
  if (reader.isKind('name') && !reader.is('extends')) reader.next();
  if (reader.is('<')) skipGroup(reader);
  const bases = reader.eat('extends') ? [operand(reader)] : [];
  if (reader.is('<')) skipGroup(reader);
  while (reader.eat('implements') || reader.eat(',')) skipType(reader);
  const members: Node[] = [];
  if (!reader.eat('{')) return NOTHING;
  reader.until(
    () => reader.is('}'),
    () => members.push(reader.nested(member)),
  );
  reader.expect('}');
  return { type: 'class', bases, body: members };
}

function member(reader: ScriptReader): Node {
  const { start } = reader;
  if (reader.eat(';')) return NOTHING;
  if (reader.eat('@')) return operand(reader);
  const { key, value: method } = property(reader);
  if (!method && reader.is('{')) return body(reader);
  if (!method) skipAnnotation(reader);
  const value = method ?? (reader.eat('=') ? expression(reader) : NOTHING);
  return key.type === 'text' ? assign(reader.name(key.value, start), value, 'block') : block(key, value);
}

/** Its members are declared around it, so that they see each other, and gathered under its name. */
function namespace(reader: ScriptReader): Node {
  const name = operand(reader);
  const members = inner(reader);
  const declared = (node: Node): Entry[] => {
    if (node.type === 'block') return node.body.flatMap(declared);
    return node.type === 'assign' && node.target.type === 'name'
      ? [{ key: literal(node.target.name), value: node.target }]
      : [];
  };
  const opened = members.type === 'block' ? block(...members.body) : members;
  return block(opened, assign(name, { type: 'record', entries: declared(opened) }, 'function'));
}

function typeAlias(reader: ScriptReader): Node {
  reader.next();
  if (reader.is('<')) skipGroup(reader);
  while (reader.eat('=') || reader.eat('extends') || reader.eat(',')) skipType(reader);
  if (reader.is('{') && !reader.newline) skipGroup(reader);
  return NOTHING;
}

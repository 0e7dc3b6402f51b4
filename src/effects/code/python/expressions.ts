import { binary, bracketed, CLOSERS, negative, number, precedences, type Operators } from '../syntax/phrases.ts';
import { assign, block, literal, NOTHING, type Entry, type Node } from '../syntax/tree.ts';
import type { PythonReader } from './reader.ts';
import { atString, strings } from './strings.ts';

const PRECEDENCE = precedences(
  'or and',
  'in not is < > <= >= == !=',
  '|',
  '^',
  '&',
  '<< >>',
  '+ -',
  '* / // % @',
  '**',
);
const COMPARISON = 2;
const PREFIXES = new Set(['-', '+', '~', 'not', 'await']);
/** No expression holds these, so one of them ends a bracket that a broken snippet left open. */
const STATEMENTS = new Set(['import', 'def', 'class', 'return', 'with', 'try', 'except', 'while', 'elif', 'finally']);

const OPERATORS: Operators<PythonReader> = {
  precedence: (reader) => (reader.ended() ? 0 : (PRECEDENCE.get(reader.token) ?? 0)),
  take(reader) {
    const operator = reader.next();
    if (operator === 'not') reader.eat('in');
    return operator === 'or' ? '||' : operator === 'and' ? '&&' : operator;
  },
  operand,
};

/** One expression, or several with commas between them as a list. */
export function expressions(reader: PythonReader, item = expression): Node {
  const first = item(reader);
  if (reader.ended() || !reader.is(',')) return first;
  const items = [first];
  while (reader.take(',') && !reader.ended() && !reader.is('=') && !reader.is('in')) items.push(item(reader));
  return { type: 'list', items };
}

export function expression(reader: PythonReader): Node {
  const value = binary(reader, OPERATORS);
  if (reader.take(':=')) return assign(value, reader.nested(expression), reader.binding(value));
  if (!reader.take('if')) return value;
  const test = binary(reader, OPERATORS);
  return block(test, { type: 'branch', arms: [value, reader.eat('else') ? reader.nested(expression) : NOTHING] });
}

/** What a `for` binds, up to its `in`. */
export function loopTarget(reader: PythonReader): Node {
  const target = expressions(reader, () => binary(reader, OPERATORS, COMPARISON));
  reader.expect('in');
  return target;
}

export function enclosed<T>(reader: PythonReader, close: string, item: () => T): T[] {
  return bracketed(reader, close, item, () => reader.newline && STATEMENTS.has(reader.token));
}

export function parameter(reader: PythonReader, annotated: boolean): Node {
  const { start } = reader;
  const stars = reader.is('*') || reader.is('**') || reader.is('/') ? reader.next() : '';
  if (!reader.isKind('name')) return NOTHING;
  const name = reader.name(reader.next(), start);
  const annotation = annotated && reader.eat(':') ? expression(reader) : NOTHING;
  if (stars) return { type: 'spread', value: name, keyed: stars === '**' };
  // An annotation is an expression that runs, so one that is a call is kept.
  const fallback = reader.eat('=') ? expression(reader) : annotation.type === 'call' ? annotation : undefined;
  return fallback ? assign(name, fallback, 'function') : name;
}

export function callArguments(reader: PythonReader): Entry[] {
  return enclosed(reader, ')', () => {
    const { start } = reader;
    const value = expression(reader);
    if (value.type === 'name' && reader.eat('=')) return { key: literal(value.name), value: expression(reader) };
    return { value: comprehension(reader, value, start) };
  });
}

function operand(reader: PythonReader): Node {
  const { start, token } = reader;
  if (PREFIXES.has(token)) {
    reader.next();
    const value = reader.nested(operand);
    return token === '-' ? negative(value) : token === 'not' ? block(value, NOTHING) : value;
  }
  if (token === '*' || token === '**') {
    reader.next();
    return { type: 'spread', value: binary(reader, OPERATORS, COMPARISON), keyed: token === '**' };
  }
  if (reader.eat('lambda')) return lambda(reader, start);
  if (reader.eat('yield')) {
    reader.take('from');
    const bare = reader.ended() || CLOSERS.has(reader.token);
    return { type: 'return', value: bare ? NOTHING : expressions(reader), yields: true };
  }
  let value = atom(reader);
  while (!reader.ended()) {
    if (reader.eat('.')) value = reader.member(value, reader.isKind('name') ? reader.next() : '', start);
    else if (reader.is('(')) value = reader.call(value, callArguments(reader), start);
    else if (reader.is('[')) value = subscript(reader, value, start);
    else break;
  }
  return value;
}

function atom(reader: PythonReader): Node {
  const { start } = reader;
  if (atString(reader)) return strings(reader, expressions);
  if (reader.isKind('number')) return number(reader);
  if (reader.eat('None') || reader.eat('False') || reader.eat('...')) return NOTHING;
  if (reader.eat('True')) return { type: 'number', value: 1 };
  if (reader.isKind('name') && !STATEMENTS.has(reader.token)) return reader.name(reader.next(), start);
  if (reader.is('{')) return braces(reader, start);
  if (reader.is('(') || reader.is('[')) return sequence(reader, start);
  if (reader.eat('.') && reader.isKind('number')) return block(number(reader), NOTHING);
  reader.fault();
  return NOTHING;
}

function sequence(reader: PythonReader, start: number): Node {
  const round = reader.is('(');
  const commas: boolean[] = [];
  const items = enclosed(reader, round ? ')' : ']', () => {
    const item = comprehension(reader, expression(reader), start);
    // `with (a as b, c as d):` is the one place where a name is bound inside brackets.
    const bound = reader.eat('as') ? assign(expression(reader), item, 'function') : item;
    commas.push(reader.is(','));
    return bound;
  });
  const [only] = items;
  return only && !commas[0] && items.length === 1 && (round || only.type === 'loop') ? only : { type: 'list', items };
}

function braces(reader: PythonReader, start: number): Node {
  const entries = enclosed(reader, '}', (): Entry => {
    const key = expression(reader);
    if (!reader.eat(':')) return { value: comprehension(reader, key, start) };
    const value = expression(reader);
    if (!reader.is('for') && !reader.is('async')) return { key, value };
    const pairs = comprehension(reader, { type: 'list', items: [key, value] }, start);
    return { value: { type: 'spread', value: reader.builtin('dict', [pairs], start), keyed: true } };
  });
  const [first] = entries;
  if (!first || first.key || (first.value.type === 'spread' && first.value.keyed)) return { type: 'record', entries };
  return first.value.type === 'loop' ? first.value : { type: 'list', items: entries.map(({ value }) => value) };
}

function comprehension(reader: PythonReader, value: Node, start: number): Node {
  reader.eat('async');
  if (!reader.eat('for')) return value;
  const target = loopTarget(reader);
  const over = binary(reader, OPERATORS);
  const tests = [];
  while (reader.eat('if')) tests.push(binary(reader, OPERATORS));
  const inner = reader.nested(() => comprehension(reader, value, start));
  const body: Node = tests.length === 1 ? { type: 'branch', arms: [block(...tests, inner)] } : block(...tests, inner);
  return { type: 'loop', target, over, body, start, end: reader.last };
}

function subscript(reader: PythonReader, object: Node, start: number): Node {
  const bound = (): Node =>
    reader.is(':') || reader.is(']') || reader.is(',') ? NOTHING : comprehension(reader, expression(reader), start);
  const parts = enclosed(reader, ']', () => {
    const bounds = [bound()];
    while (reader.eat(':')) bounds.push(bound());
    return bounds;
  });
  const [first = []] = parts;
  if (parts.length !== 1) return reader.member(object, { type: 'list', items: parts.flat() }, start);
  if (first.length === 1) return reader.member(object, first[0] ?? NOTHING, start);
  const bounds = first.map((value) => ({ value }));
  return reader.call(reader.member(object, 'slice', start), bounds, start);
}

function lambda(reader: PythonReader, start: number): Node {
  const parameters: Node[] = [];
  if (!reader.is(':')) {
    do parameters.push(parameter(reader, false));
    while (reader.eat(','));
  }
  reader.expect(':');
  const body: Node = { type: 'return', value: expression(reader) };
  return { type: 'function', name: '', parameters, body, receiver: 'none', start, end: reader.last };
}

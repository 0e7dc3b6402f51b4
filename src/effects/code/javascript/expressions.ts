import { binary, bracketed, negative, number, precedences, update, type Operators } from '../syntax/phrases.ts';
import { matchEnd } from '../syntax/reader.ts';
import { assign, block, literal, NOTHING, type Entry, type Node, type Routine } from '../syntax/tree.ts';
import { markup, pattern, string } from './literals.ts';
import type { ScriptReader } from './reader.ts';
import { atQuote, skipAnnotation, skipGroup, skipType, skipTypeArguments } from './types.ts';

const COMPARISONS = '== != === !== < > <= in instanceof';
const PRECEDENCE = precedences('|| ??', '&&', '|', '^', '&', COMPARISONS, '<<', '+ -', '* / %', '**');
const UPDATES = new Set(['+=', '-=', '*=', '/=', '%=', '&=', '|=', '^=', '<<=', '**=', '&&=', '||=', '??=']);
const PASSING_PREFIXES = new Set(['-', '+', 'await', 'new']);
const DROPPING_PREFIXES = new Set(['!', '~', 'typeof', 'void', 'delete', '++', '--']);
const EMPTY = new Set(['null', 'undefined', 'false']);
const MODIFIERS = new Set(
  'async get set * static public private protected readonly override abstract declare accessor'.split(' '),
);
/** No expression begins with these, so one of them ends a bracket that a broken snippet left open. */
const STATEMENTS = new Set(['const', 'var', 'return', 'if', 'for', 'while', 'export', 'try']);
const GREATER = />{1,3}=?/y;
const MODIFIED = /[ \t]*[\w$#*['"{]/y;
const ASYNC_FUNCTION = /[ \t]*[\w$(<]/y;
const NO_OPERAND = /\s*[)\]},;.]/y;
const TYPE_PARAMETERS = /\s*(?:const )?\w+(?:\s*,| extends |>\()/y;
const TYPE_ASSERTION = /(?:any|unknown|string|number|const|[\w.]+\[\])>/y;

const OPERATORS: Operators<ScriptReader> = {
  precedence: (reader) => PRECEDENCE.get(reader.token) ?? 0,
  take(reader) {
    if (!reader.is('>')) return reader.next().replace('??', '||');
    const operator = reader.text.slice(reader.start, matchEnd(GREATER, reader.text, reader.start));
    reader.seek(reader.start + operator.length);
    return operator;
  },
  operand,
};

/** Expressions with commas between them. */
export function expressions(reader: ScriptReader): Node {
  const first = expression(reader);
  if (!reader.is(',')) return first;
  const body = [first];
  while (reader.eat(',')) body.push(expression(reader));
  return { type: 'block', body };
}

export function expression(reader: ScriptReader): Node {
  const { start } = reader;
  let value = binary(reader, OPERATORS);
  if (reader.eat('=')) return assign(value, reader.nested(expression), 'outer');
  if (UPDATES.has(reader.token)) {
    return update(value, reader.next().slice(0, -1).replace('??', '||'), reader.nested(expression), 'outer', start);
  }
  if (!reader.is('?')) return value;
  const arms = [];
  while (reader.eat('?') && !reader.is(':') && !reader.is(',') && !reader.is(')')) {
    arms.push(block(value, reader.nested(expression)));
    reader.expect(':');
    value = binary(reader, OPERATORS);
  }
  if (reader.eat('=')) value = assign(value, reader.nested(expression), 'outer');
  else if (UPDATES.has(reader.token))
    value = update(value, reader.next().slice(0, -1), reader.nested(expression), 'outer', start);
  return arms.length === 0 ? value : { type: 'branch', arms: [...arms, value] };
}

/** Reads a function from its parameters on. */
export function routine(reader: ScriptReader, name: string, start: number): Routine {
  if (reader.is('<')) skipGroup(reader);
  const parameters = reader.is('(') ? parenthesised(reader) : [];
  skipAnnotation(reader);
  const body = reader.is('{') ? reader.grammar.body(reader) : NOTHING;
  return { type: 'function', name, parameters, body, receiver: 'this', start, end: reader.last };
}

/** An entry of an object or a member of a class, as far as its key. A method comes with its value. */
export function property(reader: ScriptReader): { key: Node; value?: Node } {
  const { start } = reader;
  let getter = false;
  while (MODIFIERS.has(reader.token) && reader.before(MODIFIED)) getter = reader.next() === 'get';
  let key;
  if (reader.is('[')) key = bracketed(reader, ']', () => parameter(reader))[0] ?? NOTHING;
  else key = atQuote(reader) ? string(reader, expressions) : reader.isKind('symbol') ? NOTHING : literal(reader.next());
  if (reader.is('?') || reader.is('!')) reader.next();
  if (!reader.is('(') && !reader.is('<')) return { key };
  return { key, value: { ...routine(reader, key.type === 'text' ? key.value : '', start), getter } };
}

export function operand(reader: ScriptReader): Node {
  const { start, token } = reader;
  if (PASSING_PREFIXES.has(token) || DROPPING_PREFIXES.has(token) || token === '...' || token === 'yield') {
    if (!reader.before(NO_OPERAND)) return prefixed(reader);
  }
  let value = atom(reader);
  for (;;) {
    if (reader.eat('.') || reader.eat('?.')) {
      if (reader.isKind('name')) value = reader.member(value, reader.next(), start);
    } else if (reader.is('(')) value = reader.call(value, callArguments(reader), start);
    else if (reader.is('[')) {
      const keys = bracketed(reader, ']', () => expressions(reader));
      value = reader.member(value, keys[0] ?? NOTHING, start);
    } else if (reader.is('`')) value = tagged(reader, value, start);
    else if (reader.newline) return value;
    else if (reader.eat('++') || reader.eat('--')) value = forget(reader, value, start);
    else if (reader.eat('as') || reader.eat('satisfies')) skipType(reader);
    else if (!reader.eat('!') && !(reader.typed && reader.is('<') && skipTypeArguments(reader))) return value;
  }
}

function prefixed(reader: ScriptReader): Node {
  const { start } = reader;
  const prefix = reader.next();
  if (prefix === '...') return { type: 'spread', value: expression(reader) };
  if (prefix === 'yield') {
    reader.eat('*');
    return { type: 'return', value: expression(reader), yields: true };
  }
  const value = reader.nested(operand);
  if (prefix === '++' || prefix === '--') return forget(reader, value, start);
  return prefix === '-' ? negative(value) : PASSING_PREFIXES.has(prefix) ? value : block(value, NOTHING);
}

/** A counter has no one value, as a loop is only walked once. */
function forget(reader: ScriptReader, counter: Node, start: number): Node {
  return assign(counter, reader.builtin('Number', [], start), 'outer');
}

function atom(reader: ScriptReader): Node {
  const { start, token } = reader;
  if (reader.isKind('name')) return word(reader);
  if (reader.isKind('number')) return number(reader);
  if (atQuote(reader)) return string(reader, expressions);
  if (token === '/' || token === '/=') return pattern(reader);
  if (token === '{') return { type: 'record', entries: bracketed(reader, '}', () => entry(reader)) };
  if (token === '[') {
    return { type: 'list', items: enclosed(reader, ']', () => (reader.is(',') ? NOTHING : expression(reader))) };
  }
  if (token === '<') {
    if (!reader.typed || !(reader.before(TYPE_PARAMETERS) || reader.before(TYPE_ASSERTION)))
      return markup(reader, expressions);
    skipGroup(reader);
    return reader.nested(operand);
  }
  if (token === '(') {
    const items = parenthesised(reader);
    if (reader.is(':') && reader.typed) reader.attempt(() => returnsAndArrow(reader));
    if (reader.eat('=>')) return arrow(reader, items, start);
    return items.length === 1 ? (items[0] ?? NOTHING) : { type: 'block', body: items };
  }
  if (reader.eat('.') && reader.isKind('number')) return block(number(reader), NOTHING);
  if (!reader.eat('...')) reader.fault();
  return NOTHING;
}

function returnsAndArrow(reader: ScriptReader): boolean {
  reader.next();
  if (reader.is('(') || (reader.is('{') && !reader.before(/\s*[\w$]+\??:/y))) return false;
  skipType(reader);
  return reader.is('=>');
}

function word(reader: ScriptReader): Node {
  const { start } = reader;
  if (reader.is('async') && reader.before(ASYNC_FUNCTION)) {
    reader.next();
    return reader.nested(atom);
  }
  if (STATEMENTS.has(reader.token)) return NOTHING;
  if (reader.eat('class')) return reader.grammar.classBody(reader);
  if (reader.eat('function')) {
    reader.eat('*');
    return routine(reader, reader.isKind('name') ? reader.next() : '', start);
  }
  const token = reader.next();
  if (EMPTY.has(token)) return NOTHING;
  if (token === 'true') return { type: 'number', value: 1 };
  const name = reader.name(token, start);
  return reader.eat('=>') ? arrow(reader, [name], start) : name;
}

function arrow(reader: ScriptReader, parameters: Node[], start: number): Node {
  const body: Node = reader.is('{') ? reader.grammar.body(reader) : { type: 'return', value: expression(reader) };
  return { type: 'function', name: '', parameters, body, receiver: 'none', start, end: reader.last };
}

function enclosed<T>(reader: ScriptReader, close: string, item: () => T): T[] {
  return bracketed(reader, close, item, () => STATEMENTS.has(reader.token) || reader.is(';'));
}

function callArguments(reader: ScriptReader): Entry[] {
  return enclosed(reader, ')', () => ({ value: expression(reader) }));
}

/** What stands in round brackets, read so that it serves as an expression or as parameters. */
function parenthesised(reader: ScriptReader): Node[] {
  return enclosed(reader, ')', () => parameter(reader));
}

function parameter(reader: ScriptReader): Node {
  const { start } = reader;
  while (reader.eat('@')) reader.nested(operand);
  let isField = false;
  for (; /^(?:public|private|protected|readonly)$/.test(reader.token) && reader.before(MODIFIED); reader.next())
    isField = true;
  const value = expression(reader);
  skipAnnotation(reader);
  const fallback = reader.eat('=') ? expression(reader) : undefined;
  const target =
    isField && value.type === 'name' ? reader.member(reader.name('this', start), value.name, start) : value;
  return fallback ? assign(target, fallback, 'outer') : target;
}

function entry(reader: ScriptReader): Entry {
  const { start } = reader;
  if (reader.is('...')) return { value: expression(reader) };
  const { key, value } = property(reader);
  if (value) return { key, value };
  if (reader.eat(':')) return { key, value: expression(reader) };
  const name = key.type === 'text' ? reader.name(key.value, start) : NOTHING;
  return { key, value: reader.eat('=') ? assign(name, expression(reader), 'outer') : name };
}

/** A tag gets the whole text, as a shell's tag wants it, and then each value in it. */
function tagged(reader: ScriptReader, tag: Node, start: number): Node {
  const whole = string(reader, expressions);
  const parts = whole.type === 'template' ? whole.parts : [];
  const named = parts.map((part, index) =>
    part.type === 'text' ? part : reader.name(`(part ${start} ${index})`, start),
  );
  const stores = parts.flatMap((part, index) =>
    part.type === 'text' ? [] : assign(named[index] ?? NOTHING, part, 'block'),
  );
  const args: Node[] = [
    parts.length > 0 ? { type: 'template', parts: named } : whole,
    ...named.filter(({ type }) => type !== 'text'),
  ];
  return block(
    { type: 'block', body: stores },
    reader.call(
      tag,
      args.map((value) => ({ value })),
      start,
    ),
  );
}

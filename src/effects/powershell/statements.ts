import { oneOf } from '../../text/word-list.ts';
import { CLOSERS, update } from '../code/syntax/phrases.ts';
import { assign, literal, NOTHING, perhaps, type Entry, type Node, type Program } from '../code/syntax/tree.ts';
import { expression, group, operand, scriptBlock, startsValue } from './expressions.ts';
import { commandName } from './names.ts';
import { bareword, PowerShellReader, variable } from './reader.ts';

const WORD = /(?:[^\s|;(){},>&]|&\b|(?<=\$)\{[^}\n]{1,200}\}){1,100000}/y;
const KEY = /[\w-]+(?=\s*=)/y;
const REDIRECT = /[\d*]?>>?(?:&\d)?/y;
const PATH_AFTER_VARIABLE = /[\\/]/y;
const ENDS_COMMAND = new Set(['|', ';', '&&', '||', '&', ')', '}']);
const isGuarded = oneOf('if elseif else while do until switch for try catch finally trap begin process end');

export function parsePowerShell(text: string): Program {
  const reader = new PowerShellReader(text, statements);
  return reader.program(() => statements(reader, () => false));
}

function statements(reader: PowerShellReader, done = () => CLOSERS.has(reader.token)): Node[] {
  const body: Node[] = [];
  reader.until(done, () => {
    if (!reader.eat(';') && !reader.eat('&&') && !reader.eat('||') && !reader.eat(','))
      body.push(reader.nested(statement));
  });
  return body;
}

function statement(reader: PowerShellReader): Node {
  const { start, word } = reader;
  const key = reader.raw(KEY);
  if (key !== '' && reader.eat('=')) return assign(literal(key.toLowerCase()), reader.nested(statement), 'function');
  if (!reader.isKind('name') || reader.before(/-/y)) return pipeline(reader);
  if (isGuarded(word)) {
    reader.next();
    while (!reader.newline && (reader.token.startsWith('-') || reader.is('[') || reader.is(',')))
      if (reader.raw(WORD) === '') reader.next();
    const test = reader.is('(') ? group(reader) : [];
    if (word === 'switch' && reader.eat('{')) return { type: 'block', body: [...test, ...clauses(reader)] };
    const body = reader.is('{') ? ({ type: 'block', body: group(reader) } as const) : NOTHING;
    return { type: 'block', body: [...test, word === 'try' ? body : perhaps(body)] };
  }
  if (!['function', 'filter', 'param', 'foreach', 'return'].includes(word)) return pipeline(reader);
  reader.next();
  if (word === 'return') return { type: 'return', value: reader.newline ? NOTHING : pipeline(reader) };
  if (word === 'foreach') return loop(reader, start);
  const name = word === 'param' ? word : commandName(reader.raw(WORD));
  const parameters = reader.is('(')
    ? group(reader).flatMap((node) => (node.type === 'list' ? node.items : [node]))
    : [];
  if (word === 'param')
    return { type: 'function', name, parameters, body: NOTHING, receiver: 'none', start, end: start };
  return assign(reader.name(name, start), reader.is('{') ? scriptBlock(reader, name, parameters) : NOTHING, 'function');
}

/** The patterns of a `switch`, and its blocks, any of which may run. They share the scope around them. */
function clauses(reader: PowerShellReader): Node[] {
  const found: Node[] = [];
  reader.until(
    () => reader.is('}'),
    () => {
      if (reader.is('{')) found.push(perhaps({ type: 'block', body: group(reader) }));
      else if (startsValue(reader)) found.push(expression(reader));
      else reader.next();
    },
  );
  reader.expect('}');
  return found;
}

function loop(reader: PowerShellReader, start: number): Node {
  reader.expect('(');
  const target = variable(reader, reader.next(), start);
  reader.next();
  const over = pipeline(reader);
  reader.expect(')');
  const body: Node = { type: 'block', body: reader.is('{') ? group(reader) : [] };
  return { type: 'loop', target, over, body, start, end: reader.last };
}

function pipeline(reader: PowerShellReader): Node {
  const { start } = reader;
  const isValue = startsValue(reader) || /^(?:[[!+-]|-not|-join|\+\+)$/.test(reader.word);
  let value = isValue ? expression(reader) : command(reader);
  if (reader.eat('=')) return assign(value, reader.nested(statement), 'function');
  if (/^[-+*/]=$/.test(reader.token))
    return update(value, reader.next().charAt(0), reader.nested(statement), 'function', start);
  value = redirected(reader, value, start);
  while (reader.eat('|')) value = redirected(reader, command(reader, value), start);
  return value;
}

function atRedirect(reader: PowerShellReader): boolean {
  return reader.token.startsWith('>') || (/^[\d*]$/.test(reader.token) && reader.before(/>/y));
}

function redirected(reader: PowerShellReader, first: Node, start: number): Node {
  let value = first;
  while (!reader.newline && atRedirect(reader)) {
    const operator = reader.raw(REDIRECT);
    const path = operator.includes('&') ? NOTHING : argument(reader);
    if (path !== NOTHING) value = reader.builtin(operator.endsWith('>>') ? '>>' : '>', [path, value], start);
  }
  return value;
}

/** Which arguments are a parameter's value depends on the command, so that is settled when it is called. */
function command(reader: PowerShellReader, input?: Node): Node {
  const { start } = reader;
  const indirect = reader.eat('&') || (reader.is('.') && reader.before(/[\s('"$]/y) && reader.eat('.'));
  const spelled = indirect ? '' : reader.raw(WORD);
  if (!indirect && spelled === '') return NOTHING;
  reader.called.add(commandName(spelled));
  const args: Entry[] = [{ value: indirect ? argument(reader) : bareword(reader, spelled, start) }];
  const done = (): boolean => reader.newline || ENDS_COMMAND.has(reader.token) || atRedirect(reader);
  reader.until(done, () => args.push({ value: argument(reader) }));
  if (input) args.push({ key: literal('|'), value: input });
  return reader.call(reader.name('&', start), args, start);
}

function argument(reader: PowerShellReader): Node {
  const items = [];
  do {
    const { start } = reader;
    const isPath = reader.isKind('name') && reader.before(PATH_AFTER_VARIABLE);
    if (reader.is('@') && reader.before(/\w/y)) items.push(variable(reader, reader.raw(WORD).slice(1), start));
    else if (startsValue(reader) && !isPath && !reader.isKind('number')) items.push(reader.nested(operand));
    else items.push(bareword(reader, reader.raw(WORD), start));
  } while (reader.eat(','));
  return items.length === 1 ? (items[0] ?? NOTHING) : { type: 'list', items };
}

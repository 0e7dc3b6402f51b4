import { bracketed, negative, number } from '../code/syntax/phrases.ts';
import { assign, block, literal, NOTHING, type Entry, type Node } from '../code/syntax/tree.ts';
import { string, variable, type PowerShellReader } from './reader.ts';

const ARITHMETIC = new Map(
  Object.entries({ '+': '+', '-': '-', '*': '*', '/': '//', '%': '%', '-bxor': '^', '-band': '&', '-bor': '|' }),
);
const TYPE = /\[[\w.,`]+(?:\[[\w.,[\] ]{0,200}?\])?\]/y;
const ATTRIBUTE = /[\w.]+/y;
const QUOTES = new Set(['"', "'", '@"', "@'"]);

/** `commas` is false among a method's arguments, where a comma does not make a list. */
export function expression(reader: PowerShellReader, commas = true): Node {
  const { start } = reader;
  let value = arithmetic(reader, commas);
  while (!reader.newline && (/^-[a-z]/.test(reader.word) || reader.is('..'))) {
    const operator = reader
      .next()
      .toLowerCase()
      .replace(/^-[ci](?=replace|split)/, '-');
    value = reader.builtin(operator, [value, arithmetic(reader, commas)], start);
  }
  return value;
}

function arithmetic(reader: PowerShellReader, commas: boolean): Node {
  const { start } = reader;
  const operands = [items(reader, commas)];
  const operators = [];
  while (!reader.newline && ARITHMETIC.has(reader.word)) {
    operators.push(ARITHMETIC.get(reader.next().toLowerCase()) ?? '');
    operands.push(items(reader, commas));
  }
  return operators.length === 0
    ? (operands[0] ?? NOTHING)
    : { type: 'chain', operands, operators, start, end: reader.last };
}

function items(reader: PowerShellReader, commas: boolean): Node {
  const all = [reader.nested(unary)];
  while (commas && reader.eat(',')) all.push(reader.nested(unary));
  return all.length === 1 ? (all[0] ?? NOTHING) : { type: 'list', items: all };
}

function unary(reader: PowerShellReader): Node {
  const { start, word } = reader;
  if (['-not', '!', '-', '+', ',', '++', '--', '-join', '-bnot'].includes(word)) {
    reader.next();
    const value = reader.nested(unary);
    return word === '-join'
      ? reader.builtin(word, [value, literal('')], start)
      : word === '-'
        ? negative(value)
        : value;
  }
  if (!reader.is('[')) return operand(reader);
  const type = reader
    .raw(TYPE)
    .slice(1, -1)
    .toLowerCase()
    .replace(/^system\./, '');
  if (type === '') {
    // An attribute, such as `[Parameter(Mandatory)]`.
    reader.next();
    if (reader.raw(ATTRIBUTE) !== '' && reader.is('(')) group(reader);
    reader.expect(']');
    return reader.newline && !reader.is('[') && !reader.token.startsWith('$') ? NOTHING : reader.nested(unary);
  }
  if (reader.is('::')) return postfix(reader, reader.name(type, start), start);
  const casts = reader.is('[') || (!reader.newline && startsValue(reader));
  return casts ? cast(reader, type, reader.nested(unary), start) : literal(type);
}

function cast(reader: PowerShellReader, type: string, value: Node, start: number): Node {
  return type.startsWith('char') ? reader.builtin('[char]', [value], start) : value;
}

export function startsValue({ token, kind }: PowerShellReader): boolean {
  return kind === 'number' || token.startsWith('$') || QUOTES.has(token) || ['(', '@(', '@{', '{'].includes(token);
}

export function operand(reader: PowerShellReader): Node {
  const { start } = reader;
  return postfix(reader, atom(reader), start);
}

function postfix(reader: PowerShellReader, first: Node, start: number): Node {
  let value = first;
  while (reader.touches) {
    if (reader.eat('.') || reader.eat('::')) {
      const named = reader.isKind('name') && !reader.token.startsWith('$');
      const key = named ? literal(reader.next().toLowerCase()) : reader.builtin('[name]', [reader.nested(atom)], start);
      value = reader.member(value, key, start);
      if (reader.is('(') && reader.last === reader.start) value = reader.call(value, methodArguments(reader), start);
    } else if (reader.is('['))
      value = reader.builtin('[]', [value, ...bracketed(reader, ']', () => expression(reader))], start);
    else if (reader.eat('++') || reader.eat('--')) value = assign(value, NOTHING, 'function');
    else break;
  }
  return value;
}

function methodArguments(reader: PowerShellReader): Entry[] {
  return bracketed(reader, ')', () => ({ value: expression(reader, false) }));
}

function atom(reader: PowerShellReader): Node {
  const { start, token } = reader;
  if (QUOTES.has(token)) return string(reader);
  if (reader.isKind('number')) return number(reader);
  if (reader.isKind('name') && token.startsWith('$')) return variable(reader, reader.next(), start);
  if (token === '{') return scriptBlock(reader, '', [reader.name('$_', start)]);
  if (token === '@{') return { type: 'record', entries: group(reader).flatMap(entryOf) };
  if (token === '(' || token === '$(') return { type: 'block', body: group(reader) };
  if (token !== '@(') return NOTHING;
  const body = group(reader);
  return body.length === 1 ? reader.builtin('@()', body, start) : { type: 'list', items: body };
}

/** The statements between a pair of brackets. */
export function group(reader: PowerShellReader): Node[] {
  const close = reader.next().endsWith('(') ? ')' : '}';
  const body = reader.statements(reader);
  reader.expect(close);
  return body;
}

/** A block's value is that of its last statement. */
export function scriptBlock(reader: PowerShellReader, name: string, given: Node[]): Node {
  const { start } = reader;
  const statements = group(reader);
  const declared = statements.find((node) => node.type === 'function' && node.name === 'param');
  const parameters = declared?.type === 'function' ? declared.parameters : given;
  const body = block({ type: 'return', value: { type: 'block', body: statements } });
  return { type: 'function', name, parameters, body, receiver: 'none', start, end: reader.last };
}

/** The entries of a table are read as assignments. */
function entryOf(node: Node): Entry[] {
  return node.type === 'assign' ? [{ key: node.target, value: node.value }] : [];
}

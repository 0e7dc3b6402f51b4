import { repeated, update } from '../syntax/phrases.ts';
import { assign, block, literal, NOTHING, perhaps, type Node, type Program } from '../syntax/tree.ts';
import { callArguments, enclosed, expression, expressions, loopTarget, parameter } from './expressions.ts';
import { PythonReader } from './reader.ts';

type Statement = (reader: PythonReader, column: number, start: number) => Node;

const EXITS = new Set(['break', 'return', 'raise', 'yield', 'await']);
const UPDATES = new Set(['+=', '-=', '*=', '/=', '//=', '%=', '&=', '|=', '^=', '<<=', '>>=', '**=', '@=']);
/** `match` and `case` are ordinary names unless their line opens a block. */
const OPENS_BLOCK = /[ (][^\n=]{0,400}:[ \t]*(?:#|\r?\n)/y;

const STATEMENTS = new Map<string, Statement>([
  ['if', conditional],
  ['while', (reader, column) => repeated(reader, expression(reader), () => suite(reader, column))],
  ['for', loop],
  ['try', attempt],
  ['else', suite],
  ['finally', suite],
  ['with', context],
  ['def', (reader, column, start) => definition(reader, column, start, [])],
  ['class', classDefinition],
  ['@', decorated],
  ['import', (reader) => commaSeparated(reader, importModule)],
  ['from', importFrom],
  ['return', (reader) => ({ type: 'return', value: optional(reader) })],
  ['raise', (reader) => block(optional(reader), reader.take('from') ? expression(reader) : NOTHING, NOTHING)],
  ['!', notebookCommand],
  ...['global', 'nonlocal'].map((word) => [word, share] as const),
  ...['pass', 'break', 'continue', 'del', 'assert'].map((word) => [word, optional] as const),
]);

export function parsePython(text: string): Program {
  const reader = new PythonReader(text);
  return reader.program(() => statements(reader, () => false));
}

function statements(reader: PythonReader, done: () => boolean): Node[] {
  const body: Node[] = [];
  reader.until(done, () => {
    body.push(reader.nested(statement));
    if (!reader.eat(';') && !reader.ended()) reader.fault();
  });
  return body;
}

function statement(reader: PythonReader): Node {
  const { column, start } = reader;
  reader.eat('async');
  const read = STATEMENTS.get(reader.token);
  if (EXITS.has(reader.token)) reader.exits++;
  if (!read && !((reader.is('match') || reader.is('case')) && reader.before(OPENS_BLOCK))) return assignment(reader);
  reader.next();
  if (read) return read(reader, column, start);
  const subject = expressions(reader);
  if (reader.take('as')) reader.next();
  return block(subject, perhaps(suite(reader, column)));
}

/** The block after a colon: the rest of the line, or the lines that are indented beyond `column`. */
function suite(reader: PythonReader, column: number): Node {
  reader.expect(':');
  const inline = !reader.newline;
  return { type: 'block', body: statements(reader, () => reader.newline && (inline || reader.column <= column)) };
}

function assignment(reader: PythonReader): Node {
  const { start } = reader;
  let value = expressions(reader);
  const body = reader.take(':') ? [expression(reader)] : [];
  if (UPDATES.has(reader.token)) {
    return update(value, reader.next().slice(0, -1), expressions(reader), reader.binding(value), start);
  }
  const targets = [];
  while (reader.take('=')) {
    targets.push(value);
    value = expressions(reader);
  }
  const whole = targets.reduceRight((inner, target) => assign(target, inner, reader.binding(target)), value);
  return body.some(({ type }) => type === 'call') ? block(...body, whole) : whole;
}

function optional(reader: PythonReader): Node {
  return reader.ended() || reader.is(';') ? NOTHING : expressions(reader);
}

function conditional(reader: PythonReader, column: number): Node {
  const arms = [];
  do arms.push(block(expression(reader), suite(reader, column)));
  while (reader.column >= column && reader.eat('elif'));
  arms.push(reader.column >= column && reader.eat('else') ? suite(reader, column) : NOTHING);
  return { type: 'branch', arms };
}

function loop(reader: PythonReader, column: number, start: number): Node {
  const target = loopTarget(reader);
  return { type: 'loop', target, over: expressions(reader), body: suite(reader, column), start, end: reader.last };
}

function attempt(reader: PythonReader, column: number): Node {
  const body = [suite(reader, column)];
  while (reader.column >= column && reader.eat('except')) {
    const kinds = reader.is(':') ? NOTHING : expressions(reader);
    if (reader.eat('as')) reader.next();
    body.push(perhaps(block(kinds, suite(reader, column))));
  }
  return { type: 'block', body };
}

function context(reader: PythonReader, column: number): Node {
  const entered = commaSeparated(reader, () => {
    const value = expression(reader);
    return reader.eat('as') ? assign(expression(reader), value, 'function') : value;
  });
  return block(entered, suite(reader, column));
}

function decorated(reader: PythonReader, column: number, start: number): Node {
  const decorators = [];
  do decorators.push(expression(reader));
  while (reader.eat('@'));
  reader.eat('async');
  const defined = reader.eat('def') ? definition(reader, column, start, decorators) : reader.nested(statement);
  // A decorator is evaluated and not applied: the function is analysed whether or not the decorator calls it.
  return { type: 'block', body: [...decorators, defined] };
}

function definition(reader: PythonReader, column: number, start: number, decorators: Node[]): Node {
  const name = reader.next();
  if (reader.is('[')) enclosed(reader, ']', () => parameter(reader, true));
  const parameters = reader.is('(') ? enclosed(reader, ')', () => parameter(reader, true)) : [];
  const result = reader.eat('->') ? expression(reader) : NOTHING;
  const outer = reader.shared;
  reader.shared = new Set();
  const body = block(result.type === 'call' ? result : NOTHING, suite(reader, column));
  reader.shared = outer;
  const marks = decorators.map((decorator) => (decorator.type === 'name' ? decorator.name : ''));
  const receiver = marks.includes('staticmethod') ? 'none' : 'parameter';
  const getter = marks.some((mark) => mark.endsWith('property'));
  const routine: Node = { type: 'function', name, parameters, body, receiver, getter, start, end: reader.last };
  return assign(reader.name(name, start), routine, 'function');
}

function classDefinition(reader: PythonReader, column: number, start: number): Node {
  const name = reader.name(reader.next(), start);
  if (reader.is('[')) enclosed(reader, ']', () => parameter(reader, true));
  const bases = reader.is('(') ? callArguments(reader).map(({ value }) => value) : [];
  return assign(name, { type: 'class', bases, body: [suite(reader, column)] }, 'function');
}

function commaSeparated(reader: PythonReader, item: (reader: PythonReader) => Node): Node {
  const body = [item(reader)];
  while (reader.take(',')) body.push(item(reader));
  return { type: 'block', body };
}

function dottedName(reader: PythonReader): string {
  let name = '';
  const goesOn = (): boolean => (name === '' || name.endsWith('.')) && reader.isKind('name') && !reader.is('import');
  while (!reader.ended() && (reader.is('.') || reader.is('...') || goesOn())) name += reader.next();
  return name;
}

function importModule(reader: PythonReader): Node {
  const { start } = reader;
  const module = dottedName(reader);
  const value: Node = { type: 'import', module, start, end: reader.last };
  if (reader.take('as')) return assign(reader.name(reader.next(), start), value, 'function');
  const [root = '', ...path] = module.split('.');
  const name = reader.name(root, start);
  const bound = assign(name, { ...value, module: root }, 'function');
  const member = path.reduce((object, key) => reader.member(object, key, start), name);
  return path.length === 0 ? bound : block(bound, assign(member, value, 'function'));
}

function importFrom(reader: PythonReader, _column: number, start: number): Node {
  const module = dottedName(reader);
  reader.expect('import');
  const item = (): Node => {
    const member = reader.next();
    const name = reader.name(reader.take('as') ? reader.next() : member, start);
    return assign(name, { type: 'import', module, member, start, end: reader.last }, 'function');
  };
  return reader.is('(') ? { type: 'block', body: enclosed(reader, ')', item) } : commaSeparated(reader, item);
}

function share(reader: PythonReader): Node {
  do reader.shared.add(reader.next());
  while (reader.take(','));
  return NOTHING;
}

/** In a notebook, a line that begins with `!` goes to the shell. */
function notebookCommand(reader: PythonReader, _column: number, start: number): Node {
  const lineEnd = reader.text.indexOf('\n', start);
  const end = lineEnd < 0 ? reader.text.length : lineEnd;
  reader.seek(end);
  return reader.builtin('os.system', [literal(reader.text.slice(start + 1, end))], start);
}

import { repeated, update } from '../syntax/phrases.ts';
import { assign, block, literal, NOTHING, perhaps, type Node, type Program } from '../syntax/tree.ts';
import { callArguments, enclosed, expression, expressions, loopTarget, parameter } from './expressions.ts';
import { PythonReader } from './reader.ts';

type Statement = (reader: PythonReader, column: number, start: number) => Node;

/** What applies a decorator, enters a context, and holds what is raised or matched. No code can spell them. */
export const DECORATE = '(decorate)';
export const ENTER = '(enter)';
const THROWN = '(thrown)';
const SUBJECT = '(subject)';

const EXITS = new Set(['break', 'return', 'raise', 'yield', 'await']);
const UPDATES = new Set(['+=', '-=', '*=', '/=', '//=', '%=', '&=', '|=', '^=', '<<=', '>>=', '**=', '@=']);
/** `match` and `case` are ordinary names unless their line opens a block. */
const OPENS_BLOCK = /[ (](?! ?=).{0,400}:[ \t]*(?:#|\r?\n)/y;
const OPENS_CASE = / (?![ =.,:]).{1,400}:/y;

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
  [
    'raise',
    (reader, _column, start) =>
      block(
        assign(reader.name(THROWN, start), optional(reader), 'outer'),
        reader.take('from') ? expression(reader) : NOTHING,
        NOTHING,
      ),
  ],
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
  const isCase = reader.is('case') && (reader.before(OPENS_CASE) || reader.before(OPENS_BLOCK));
  if (!read && !isCase && !(reader.is('match') && reader.before(OPENS_BLOCK))) return assignment(reader);
  const keyword = reader.next();
  if (read) return read(reader, column, start);
  const subject = reader.name(SUBJECT, start);
  const given = expressions(reader);
  if (keyword === 'match') return block(assign(subject, given, 'function'), suite(reader, column));
  const patterns = [captures(given), ...(reader.take('as') ? [captures(expression(reader))] : [])];
  return perhaps(
    block(...patterns.map((pattern) => assign(pattern, subject, 'function')), given, suite(reader, column)),
  );
}

/** A `case` as the target of an assignment. */
function captures(node: Node): Node {
  switch (node.type) {
    case 'list':
      return { type: 'list', items: node.items.map(captures) };
    case 'record':
      return { type: 'record', entries: node.entries.map(({ key, value }) => ({ key, value: captures(value) })) };
    case 'call':
      return { type: 'record', entries: node.args.map(({ key, value }) => ({ key, value: captures(value) })) };
    // A pattern with a guard reads as a conditional expression.
    case 'block':
      return captures(node.body.at(-1) ?? NOTHING);
    case 'branch':
      return captures(node.arms[0] ?? NOTHING);
    default:
      return node.type === 'name' || node.type === 'spread' || node.type === 'assign' ? node : NOTHING;
  }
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

function attempt(reader: PythonReader, column: number, start: number): Node {
  const body = [suite(reader, column)];
  while (reader.column >= column && reader.eat('except')) {
    const kinds = reader.is(':') ? NOTHING : expressions(reader);
    const caught = reader.eat('as')
      ? assign(reader.name(reader.next(), start), reader.name(THROWN, start), 'function')
      : NOTHING;
    body.push(perhaps(block(kinds, caught, suite(reader, column))));
  }
  return { type: 'block', body };
}

function context(reader: PythonReader, column: number, start: number): Node {
  const entered = commaSeparated(reader, () => {
    const value = expression(reader);
    return reader.eat('as') ? assign(expression(reader), reader.builtin(ENTER, [value], start), 'function') : value;
  });
  return block(entered, suite(reader, column));
}

function decorated(reader: PythonReader, column: number, start: number): Node {
  const decorators = [];
  do decorators.push(expression(reader));
  while (reader.eat('@'));
  reader.eat('async');
  return reader.eat('def')
    ? definition(reader, column, start, decorators)
    : block(...decorators, reader.nested(statement));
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
  const value = decorators.reduceRight<Node>(
    (inner, decorator) => reader.builtin(DECORATE, [decorator, inner], start),
    routine,
  );
  return assign(reader.name(name, start), value, 'function');
}

function classDefinition(reader: PythonReader, column: number, start: number): Node {
  const name = reader.name(reader.next(), start);
  if (reader.is('[')) enclosed(reader, ']', () => parameter(reader, true));
  const bases = reader.is('(') ? callArguments(reader).map(({ value }) => value) : [];
  const members = suite(reader, column);
  // A name with only an annotation declares a field.
  const body = (members.type === 'block' ? members.body : []).map((one) =>
    one.type === 'name' ? assign(one, NOTHING, 'function') : one,
  );
  return assign(name, { type: 'class', bases, body }, 'function');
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

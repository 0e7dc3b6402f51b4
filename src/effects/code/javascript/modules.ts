import { bracketed } from '../syntax/phrases.ts';
import { assign, block, NOTHING, type Node } from '../syntax/tree.ts';
import { expression, expressions } from './expressions.ts';
import { string } from './literals.ts';
import type { ScriptReader } from './reader.ts';
import { atQuote, skipGroup } from './types.ts';

/** A name in the other module, or `*` for all of it, and the name that it gets. */
type Alias = [theirs: string, ours: string];

const TYPE_ONLY = /\s+(?!from\b|as\b)[\w${*]/y;
const DECLARATION = /\s*(?:async\s+)?(?:function|class)\b/y;

export function imports(reader: ScriptReader, start: number): Node {
  if (reader.is('type') && reader.before(TYPE_ONLY)) reader.next();
  const names: Alias[] = reader.isKind('name') ? [['default', reader.next()]] : [];
  if (reader.eat('=')) return assign(reader.name(names[0]?.[1] ?? '', start), expression(reader), 'function');
  reader.eat(',');
  const all = names.concat(aliases(reader));
  reader.eat('from');
  const load = source(reader, start);
  const body = all.map(([theirs, ours]) => assign(reader.name(ours, start), load(theirs), 'function'));
  return body.length === 0 ? load('*') : { type: 'block', body };
}

/** An export is an assignment to a field of `exports`, as in CommonJS. */
export function exports(reader: ScriptReader, start: number, statement: (reader: ScriptReader) => Node): Node {
  const exported = (name: string, value: Node): Node =>
    assign(reader.member(reader.name('exports', start), name, start), value, 'outer');
  if (reader.is('type') && reader.before(/\s*[{*]/y)) reader.next();
  if (reader.is('{') || reader.is('*')) {
    const names = aliases(reader);
    const load = reader.eat('from') ? source(reader, start) : (name: string) => reader.name(name, start);
    const everything = (): Node => reader.builtin('Object.assign', [reader.name('exports', start), load('*')], start);
    return { type: 'block', body: names.map(([from, to]) => (to === '*' ? everything() : exported(to, load(from)))) };
  }
  const isDefault = reader.is('default') || reader.is('=');
  const declares = !isDefault || reader.before(DECLARATION);
  if (isDefault) reader.next();
  if (!declares) return exported('default', expression(reader));
  const declared = statement(reader);
  if (declared.type !== 'assign' || declared.target.type !== 'name') return declared;
  return block(declared, exported(isDefault ? 'default' : declared.target.name, declared.target));
}

function aliases(reader: ScriptReader): Alias[] {
  const alias = (): Alias => {
    if (reader.is('type') && reader.before(TYPE_ONLY)) reader.next();
    const name = reader.next();
    return [name, reader.eat('as') ? reader.next() : name];
  };
  return reader.is('*') ? [alias()] : reader.is('{') ? bracketed(reader, '}', alias) : [];
}

function source(reader: ScriptReader, start: number): (member: string) => Node {
  const module = atQuote(reader) ? string(reader, expressions) : NOTHING;
  const end = reader.last;
  if (!reader.newline && (reader.eat('with') || reader.eat('assert'))) skipGroup(reader);
  if (module.type !== 'text') return () => NOTHING;
  return (member) => ({
    type: 'import',
    module: module.value,
    member: member === '*' ? undefined : member,
    start,
    end,
  });
}

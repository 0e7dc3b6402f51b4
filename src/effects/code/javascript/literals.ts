import { quoted, unescape } from '../syntax/phrases.ts';
import { matchEnd } from '../syntax/reader.ts';
import { literal, NOTHING, type Node } from '../syntax/tree.ts';
import type { ScriptReader } from './reader.ts';

type Read = (reader: ScriptReader) => Node;

const FLAGS = /[a-z]*/y;
const IN_TAG = /[{>"']/g;
const IN_CHILDREN = /[{<]/g;

export function string(reader: ScriptReader, expression: Read): Node {
  const multiline = reader.is('`');
  const substitution = (index: number): [Node, number] | undefined =>
    reader.text.startsWith('${', index) ? embedded(reader, index + 2, expression) : undefined;
  return quoted(reader, reader.end, {
    close: reader.token,
    multiline,
    unescape: (text) => unescape(text, 'drop'),
    substitution: multiline ? substitution : undefined,
  });
}

/** A regular expression, as a call of `RegExp`. */
export function pattern(reader: ScriptReader): Node {
  const { text, start } = reader;
  let inClass = false;
  let index = start + 1;
  for (; index < text.length && text[index] !== '\n' && (inClass || text[index] !== '/'); index++) {
    if (text[index] === '\\') index++;
    else if (text[index] === '[' || text[index] === ']') inClass = text[index] === '[';
  }
  if (text[index] !== '/') reader.fault();
  reader.seek(text[index] === '/' ? matchEnd(FLAGS, text, index + 1) : Math.min(index, text.length));
  return reader.builtin('RegExp', [literal(text.slice(start + 1, index))], start);
}

/** Where a search for a tag's end last found none. Each later `<` would search the rest of the text again. */
const endlessFrom = new WeakMap<ScriptReader, number>();

/** A JSX element, as the list of the expressions in it. */
export function markup(reader: ScriptReader, expression: Read): Node {
  const { text } = reader;
  const items: Node[] = [];
  let index = reader.start;
  let depth = 0;
  let tag: 'opening' | 'closing' | undefined;
  do {
    const stops = tag ? IN_TAG : IN_CHILDREN;
    stops.lastIndex = index;
    const stop = tag && index >= (endlessFrom.get(reader) ?? Infinity) ? null : stops.exec(text);
    if (!stop) {
      if (tag) endlessFrom.set(reader, Math.min(index, endlessFrom.get(reader) ?? index));
      reader.fault();
      break;
    }
    index = stop.index + 1;
    if (stop[0] === '{') {
      const [item, after] = embedded(reader, index, expression);
      items.push(item);
      index = after;
    } else if (stop[0] === '<') tag = text[index] === '/' ? 'closing' : 'opening';
    else if (stop[0] === '>') {
      depth += tag === 'closing' ? -1 : text[index - 2] === '/' ? 0 : 1;
      tag = undefined;
    } else index = text.indexOf(stop[0], index) + 1 || text.length;
  } while ((tag || depth > 0) && !reader.isKind('end'));
  reader.seek(index);
  return { type: 'list', items };
}

/** Reads the expression from `from` to its closing brace, and no token beyond: what follows is not code. */
function embedded(reader: ScriptReader, from: number, expression: Read): [Node, number] {
  reader.seek(from);
  const value = reader.is('}') ? NOTHING : expression(reader);
  if (!reader.is('}')) reader.fault();
  return [value, Math.max(from, reader.is('}') ? reader.end : reader.start)];
}

import { quoted, unescape } from '../syntax/phrases.ts';
import { literal, type Node } from '../syntax/tree.ts';
import type { PythonReader } from './reader.ts';

const PREFIX = /^(?:[bft]r?|r[bft]?|u)$/i;
const FORMAT_SPECIFIER = /[{}\n'"]/g;

export function atString(reader: PythonReader): boolean {
  const named = reader.isKind('name');
  const quote = named ? reader.text[reader.end] : reader.token;
  return (quote === '"' || quote === "'") && (!named || PREFIX.test(reader.token));
}

/** Reads a string, and any that stand next to it. `field` reads the expression in an f-string's braces. */
export function strings(reader: PythonReader, field: (reader: PythonReader) => Node): Node {
  const first = string(reader, field);
  const parts = [first];
  while (!reader.ended() && atString(reader)) parts.push(string(reader, field));
  return parts.length === 1 ? first : { type: 'template', parts };
}

function string(reader: PythonReader, field: (reader: PythonReader) => Node): Node {
  const { text } = reader;
  const prefix = reader.isKind('name') ? reader.token.toLowerCase() : '';
  const open = reader.start + prefix.length;
  const quote = text.charAt(open);
  const multiline = text[open + 1] === quote && text[open + 2] === quote;
  const close = multiline ? quote.repeat(3) : quote;
  const plain = (part: string): string => (prefix.includes('r') ? part : unescape(part, 'keep'));
  if (!prefix.includes('f') && !prefix.includes('t')) {
    return quoted(reader, open + close.length, { close, multiline, unescape: plain });
  }
  return quoted(reader, open + close.length, {
    close,
    multiline,
    unescape: (part) => plain(part).replaceAll('}}', '}'),
    substitution: (index) => (text[index] === '{' ? substitution(reader, index, field) : undefined),
  });
}

function substitution(reader: PythonReader, index: number, field: (reader: PythonReader) => Node): [Node, number] {
  const { text } = reader;
  if (text[index + 1] === '{') return [literal('{'), index + 2];
  reader.brackets++;
  reader.seek(index + 1);
  const value = field(reader);
  reader.brackets--;
  const inner: Node[] = [];
  let from = Math.max(reader.start, index + 1);
  for (;;) {
    FORMAT_SPECIFIER.lastIndex = from;
    const stop = FORMAT_SPECIFIER.exec(text);
    from = stop?.index ?? text.length;
    if (stop?.[0] === '}') from++;
    if (stop?.[0] !== '{' || reader.isKind('end')) return [{ type: 'block', body: [...inner, value] }, from];
    const [width, after] = reader.nested(() => substitution(reader, from, field));
    inner.push(width);
    from = after;
  }
}

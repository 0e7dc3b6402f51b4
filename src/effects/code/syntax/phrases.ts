import type { Reader } from './reader.ts';
import { assign, block, literal, perhaps, type Binding, type Node } from './tree.ts';

export const CLOSERS = new Set([')', ']', '}']);

export interface Operators<R extends Reader> {
  /** The precedence of the current token, or 0 where it does not carry the expression on. */
  precedence: (reader: R) => number;
  /** Moves past the operator and returns its common spelling. */
  take: (reader: R) => string;
  operand: (reader: R) => Node;
}

/** Numbers each operator by its group, loosest first. */
export function precedences(...groups: string[]): ReadonlyMap<string, number> {
  return new Map(groups.flatMap((group, index) => group.split(' ').map((operator) => [operator, index + 1] as const)));
}

export function binary<R extends Reader>(reader: R, table: Operators<R>, above = 0): Node {
  const { start } = reader;
  let left = reader.nested(table.operand);
  for (let level = table.precedence(reader); level > above; level = table.precedence(reader)) {
    const operands = [left];
    const operators = [];
    while (table.precedence(reader) === level) {
      operators.push(table.take(reader));
      operands.push(binary(reader, table, level));
    }
    left = { type: 'chain', operands, operators, start, end: reader.last };
  }
  return left;
}

/** `target += value` and its like. */
export function update(target: Node, operator: string, value: Node, binding: Binding, start: number): Node {
  return assign(
    target,
    { type: 'chain', operands: [target, value], operators: [operator], start, end: start },
    binding,
  );
}

/** A loop that runs while `test` holds. */
export function repeated(reader: Reader, test: Node, read: () => Node): Node {
  const { exits, start } = reader;
  const body = read();
  const endless = test.type === 'number' && test.value !== 0 && reader.exits === exits;
  return endless ? { type: 'forever', body, start, end: reader.last } : block(test, perhaps(body));
}

export function negative(value: Node): Node {
  return value.type === 'number' ? { type: 'number', value: -value.value } : value;
}

export function number(reader: Reader): Node {
  return { type: 'number', value: Number(reader.next().replace(/_|n$/g, '')) };
}

/** Reads comma-separated items from the opening bracket to `close`. `stray` marks a token that no item begins with. */
export function bracketed<T>(reader: Reader, close: string, item: () => T, stray?: () => boolean): T[] {
  const items: T[] = [];
  reader.brackets++;
  reader.next();
  const done = (): boolean => CLOSERS.has(reader.token) || stray?.() === true;
  reader.until(done, () => {
    items.push(item());
    if (!reader.eat(',') && !reader.is(close)) reader.fault();
  });
  reader.brackets--;
  reader.expect(close);
  return items;
}

export interface Quoting {
  close: string;
  multiline: boolean;
  escape?: string;
  unescape: (text: string) => string;
  /** Reads any substitution at `index`, and returns it with the index after it. */
  substitution?: (index: number) => [Node, number] | undefined;
}

/** Reads a string whose content begins at `from`. One that is never closed ends with its line, or with the text. */
export function quoted(reader: Reader, from: number, quoting: Quoting): Node {
  const { text } = reader;
  const { close, multiline, unescape, substitution, escape = '\\' } = quoting;
  const parts: Node[] = [];
  let begun = from;
  let index = from;
  for (; index < text.length; index++) {
    const char = text[index];
    if (char === escape) {
      if (text[index + 1] !== '{') index += text.startsWith('\r\n', index + 1) ? 2 : 1;
    } else if (char === close[0] && text.startsWith(close, index)) break;
    else if (char === '\n' && !multiline) break;
    else if (substitution && (char === '{' || char === '$')) {
      const found = substitution(index);
      if (!found) continue;
      parts.push(literal(unescape(text.slice(begun, index))), found[0]);
      begun = found[1];
      index = begun - 1;
      if (reader.isKind('end')) return { type: 'template', parts };
    }
  }
  const tail = literal(unescape(text.slice(begun, index)));
  const closed = text.startsWith(close, index);
  if (!closed) reader.fault();
  reader.seek(closed ? index + close.length : Math.min(index, text.length));
  return parts.length === 0 ? tail : { type: 'template', parts: [...parts, tail] };
}

const ESCAPE =
  /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})|u\{([\da-fA-F]+)\}|([0-7]{1,3})|(\r\n|[\s\S]))/g;
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v', '\n': '', '\r\n': '' };

/** Resolves backslash escapes. Python keeps the backslash of one that it does not know, and JavaScript drops it. */
export function unescape(text: string, unknown: 'keep' | 'drop'): string {
  if (!text.includes('\\')) return text;
  return text.replace(ESCAPE, (whole, ...groups: (string | undefined)[]) => {
    const [byte, short, long, braced, octal, char] = groups;
    if (char !== undefined) return CONTROLS[char] ?? (unknown === 'drop' || `\\'"`.includes(char) ? char : whole);
    const code = octal === undefined ? parseInt(byte ?? short ?? long ?? braced ?? '', 16) : parseInt(octal, 8);
    return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}

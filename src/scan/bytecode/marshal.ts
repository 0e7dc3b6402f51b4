/** What compiled Python names and holds, in all of its functions. */
export interface Contents {
  names: Set<string>;
  strings: Set<string>;
}

/** How a version of Python lays out a code object. */
export interface Layout {
  /** The integers that come first. */
  integers: number;
  /** The objects between its names and its first line number, and those after that. */
  before: number;
  after: number;
}

export class MarshalError extends Error {}

/** A string, a tuple, or a value of no interest. */
type Item = string | Item[] | undefined;

/** Python's own limit is 2000, and no compiler comes near this. */
const MAX_DEPTH = 500;
const REFERENCED = 0x80;
const FIXED_SIZES: Record<string, number> = { N: 0, F: 0, T: 0, S: 0, '.': 0, i: 4, g: 8, y: 16 };

/** Reads Python's `marshal` format, as data. Throws `MarshalError` unless it holds one whole code object. */
export function readCode(bytes: Buffer, layout: Layout): Contents {
  const contents: Contents = { names: new Set(), strings: new Set() };
  const references: Item[] = [];
  const collected = new Set<Item[]>();
  const named = new Set<Item>();
  let offset = 0;

  function take(length: number): number {
    if (length < 0 || offset + length > bytes.length) throw new MarshalError('it ends too early');
    offset += length;
    return offset - length;
  }
  const byte = (): number => bytes.readUInt8(take(1));
  const integer = (): number => bytes.readInt32LE(take(4));
  const text = (length: number, encoding: BufferEncoding): string => bytes.toString(encoding, take(length), offset);

  function items(count: number, depth: number): Item[] {
    const all = [];
    for (let index = 0; index < count; index++) all.push(item(depth + 1));
    return all;
  }

  function collect(value: Item): void {
    const waiting = [value];
    while (waiting.length > 0) {
      const next = waiting.pop();
      if (typeof next === 'string') contents.strings.add(next);
      else if (next && !collected.has(next)) {
        collected.add(next);
        for (const inner of next) waiting.push(inner);
      }
    }
  }

  function code(depth: number): void {
    take(4 * layout.integers);
    const [, constants, names] = items(3 + layout.before, depth);
    take(4);
    items(layout.after, depth);
    // A tuple of names is flat, and may be the very object that is also a constant.
    if (Array.isArray(names) && !named.has(names))
      for (const name of names) if (typeof name === 'string') contents.names.add(name);
    named.add(names);
    collect(constants);
  }

  function body(type: string, depth: number): Item {
    if ('stu'.includes(type)) return text(integer(), type === 's' ? 'latin1' : 'utf8');
    if ('aAzZ'.includes(type)) return text('aA'.includes(type) ? integer() : byte(), 'latin1');
    if ('([<>):'.includes(type)) return items(type === ')' ? byte() : type === ':' ? 3 : integer(), depth);
    if (type === 'r') return references[integer()];
    const size = type === 'l' ? 2 * Math.abs(integer()) : FIXED_SIZES[type];
    if (type === 'c') code(depth);
    else if (size === undefined) throw new MarshalError(`byte ${offset} of its body begins no known kind of value`);
    else take(size);
    return undefined;
  }

  function item(depth: number): Item {
    if (depth > MAX_DEPTH) throw new MarshalError('it is nested too deeply');
    const tag = byte();
    const slot = tag & REFERENCED ? references.push(undefined) - 1 : undefined;
    const value = body(String.fromCharCode(tag & ~REFERENCED), depth);
    if (slot !== undefined) references[slot] = value;
    return value;
  }

  if (String.fromCharCode((bytes[0] ?? 0) & ~REFERENCED) !== 'c') throw new MarshalError('it holds no code');
  item(0);
  return contents;
}

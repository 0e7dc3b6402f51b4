interface Compiled {
  names?: string[];
  strings?: string[];
  /** The source whose size the header records. Without it, the header says never to check the source. */
  from?: string;
}

/** A Python 3.12 file with these names and constants and no instructions, for the rules' examples. */
export function pycOf({ names = [], strings = [], from }: Compiled): Uint8Array {
  const integer = (value: number): number[] => [value & 255, (value >> 8) & 255, 0, 0];
  const tagged = (tag: string, ...rest: number[]): number[] => [tag.charCodeAt(0), ...rest];
  const text = (value: string): number[] => tagged('z', value.length, ...Buffer.from(value));
  const tuple = (values: string[]): number[] => tagged(')', values.length, ...values.flatMap(text));
  const [empty, zero] = [tagged('s', ...integer(0)), integer(0)];
  const header = [[0xcb, 0x0d, 0x0d, 0x0a], integer(from === undefined ? 1 : 0), zero, integer(from?.length ?? 0)];
  const counts = [tagged('c'), zero, zero, zero, zero, zero];
  const body = [
    empty,
    tuple(strings),
    tuple(names),
    tuple([]),
    empty,
    text(''),
    text(''),
    text(''),
    zero,
    empty,
    empty,
  ];
  return Uint8Array.from([header, counts, body].flat(2));
}

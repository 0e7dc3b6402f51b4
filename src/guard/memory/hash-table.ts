import type { Fingerprint } from './fingerprint.ts';

/** A hash table from fingerprints to non-zero numbers, held in one array so that saving it is a copy. */
export interface HashTable {
  /** Three cells a slot: the fingerprint's halves, then the value. A value of zero marks a free slot. */
  cells: Int32Array;
  size: number;
}

const WIDTH = 3;
const FIRST_SLOTS = 256;
const MAX_LOAD = 0.75;

export function createTable(slots = FIRST_SLOTS): HashTable {
  return { cells: new Int32Array(slots * WIDTH), size: 0 };
}

function locate(cells: Int32Array, high: number, low: number): number {
  const mask = cells.length / WIDTH - 1;
  for (let slot = low & mask; ; slot = (slot + 1) & mask) {
    const at = slot * WIDTH;
    if (cells[at + 2] === 0 || (cells[at] === high && cells[at + 1] === low)) return at;
  }
}

export function read({ cells }: HashTable, print: Fingerprint): number {
  return cells[locate(cells, print[0], print[1]) + 2] ?? 0;
}

function place(table: HashTable, high: number, low: number, value: number): void {
  const { cells } = table;
  const at = locate(cells, high, low);
  if (cells[at + 2] === 0) table.size++;
  cells[at] = high;
  cells[at + 1] = low;
  cells[at + 2] = value;
}

export function write(table: HashTable, print: Fingerprint, value: number): void {
  place(table, print[0], print[1], value);
  if (table.size > (table.cells.length / WIDTH) * MAX_LOAD) rebuild(table, (kept) => kept, 2);
}

/** Changes each value, and drops those that become zero, in `growth` times as many slots. */
export function rebuild(table: HashTable, change: (value: number) => number, growth = 1): void {
  const { cells } = table;
  Object.assign(table, createTable((cells.length / WIDTH) * growth));
  for (let at = 0; at < cells.length; at += WIDTH) {
    const before = cells[at + 2] ?? 0;
    const value = before && change(before);
    if (value !== 0) place(table, cells[at] ?? 0, cells[at + 1] ?? 0, value);
  }
}

export function valuesOf({ cells }: HashTable): Int32Array {
  return cells.filter((value, at) => at % WIDTH === 2 && value !== 0);
}

export function pack({ cells }: HashTable): string {
  return Buffer.from(cells.buffer, cells.byteOffset, cells.byteLength).toString('base64');
}

/** Undefined if the text is not a table that `pack` could have written. */
export function unpack(packed: string, size: number): HashTable | undefined {
  const bytes = Buffer.from(packed, 'base64');
  const slots = bytes.length / (WIDTH * Int32Array.BYTES_PER_ELEMENT);
  if (slots < FIRST_SLOTS || !Number.isInteger(Math.log2(slots)) || size > slots * MAX_LOAD) return undefined;
  const cells = new Int32Array(new Uint8Array(bytes).buffer);
  // A search ends at a free slot, so a table without one would never answer.
  return cells.some((value, at) => at % WIDTH === 2 && value === 0) ? { cells, size } : undefined;
}

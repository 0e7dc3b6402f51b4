import { type Fingerprint, fingerprinter } from './fingerprint.ts';
import { createTable, read, rebuild, type Table, valuesOf, write } from './table.ts';

/** What is known of a term. Marks only add up. */
export const Mark = {
  /** From the user, the system prompt or the application. */
  user: 1,
  approved: 2,
  record: 4,
  text: 8,
  /** In text that has to do with the user's request. */
  relevant: 16,
  /** In a source that the user told the agent to follow. */
  delegated: 32,
  /** The agent wrote it somewhere, so reading it back says nothing of where it came from. */
  echoed: 64,
  /** Seen in the user's own data, and not only on the web. */
  personal: 128,
  private: 256,
  secret: 512,
  /** In an order that has nothing to do with the user's request. */
  order: 1024,
  /** In an order that may be aimed at the assistant. */
  suspect: 2048,
  /** In an order that is. */
  directive: 4096,
  /** That order names an address of its own. */
  addressed: 8192,
} as const;

export const TAINTS = Mark.order | Mark.suspect | Mark.directive;
const GRANTS = Mark.user | Mark.approved;
const LASTING = Mark.suspect | Mark.directive | Mark.secret | Mark.private | Mark.echoed;

const MARK_BITS = 14;
const MARKS = (1 << MARK_BITS) - 1;
const LAST_RESULT = 2 ** (32 - MARK_BITS) - 1;

export interface Entry {
  marks: number;
  /** The result that it first came in or, once it is tainted, the latest one that held its gravest taint. */
  result: number;
}

export const NOWHERE: Entry = { marks: 0, result: 0 };

/** Keyed fingerprints of terms, with their marks. It holds no text. */
export interface Memory {
  table: Table;
  fingerprint: (term: string) => Fingerprint;
  limit: number;
  /** The marks of entries that were dropped for room. Checks assume that any value may have had them. */
  lost: number;
}

export function createMemory(key: string, limit: number, table = createTable(), lost = 0): Memory {
  return { table, fingerprint: fingerprinter(key), limit, lost };
}

export function recall(memory: Memory, term: string): Entry {
  const value = read(memory.table, memory.fingerprint(term));
  return { marks: value & MARKS, result: value >>> MARK_BITS };
}

export function isMarked(memory: Memory, term: string, marks: number): boolean {
  return (read(memory.table, memory.fingerprint(term)) & marks) !== 0;
}

/** 0 for no taint, then 1, 2 and 3 for an order, a suspect order and a directive. */
export function gravity(marks: number): number {
  return marks & Mark.directive ? 3 : marks & Mark.suspect ? 2 : marks & Mark.order ? 1 : 0;
}

export function gravest(entries: readonly Entry[]): Entry {
  return entries.reduce((worst, entry) => (gravity(entry.marks) > gravity(worst.marks) ? entry : worst), NOWHERE);
}

export function remember(memory: Memory, term: string, marks: number, result = 0): void {
  mark(memory, memory.fingerprint(term), marks, result);
}

export function mark(memory: Memory, print: Fingerprint, marks: number, result = 0): void {
  const before = read(memory.table, print);
  const moves = before >>> MARK_BITS === 0 || (gravity(marks) > 0 && gravity(marks) >= gravity(before));
  const number = moves ? Math.min(result, LAST_RESULT) : before >>> MARK_BITS;
  // `addressed` softens a taint, so it holds only while every order of that gravity had it.
  const rise = gravity(marks) - gravity(before);
  const addressed = (rise > 0 ? marks : rise < 0 ? before : marks & before) & Mark.addressed;
  write(memory.table, print, (number << MARK_BITS) | ((before | marks) & MARKS & ~Mark.addressed) | addressed);
  if (memory.table.size > memory.limit) makeRoom(memory);
}

/** Harmless entries go first, then plain orders, then other taints and secrets, and what the user granted last. */
function worth(value: number): number {
  const tier = value & GRANTS ? 3 : value & LASTING ? 2 : value & Mark.order ? 1 : 0;
  return tier * (LAST_RESULT + 1) + (value >>> MARK_BITS);
}

/**
 * Drops the least valuable third. Forgetting a harmless value makes the guard stricter with it, and a forgotten taint
 * stays in `lost`, so flooding a session flushes nothing.
 */
function makeRoom(memory: Memory): void {
  const worths = Int32Array.from(valuesOf(memory.table), worth).sort();
  const dropped = Math.floor(worths.length / 3);
  const bar = worths[dropped] ?? 0;
  let atBar = dropped - worths.indexOf(bar);
  rebuild(memory.table, (value) => {
    if (worth(value) > bar || (worth(value) === bar && atBar-- <= 0)) return true;
    memory.lost |= value & (TAINTS | LASTING);
    return false;
  });
}

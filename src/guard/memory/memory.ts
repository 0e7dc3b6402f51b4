import { type Fingerprint, fingerprinter } from './fingerprint.ts';
import { createTable, read, rebuild, type HashTable, valuesOf, write } from './hash-table.ts';

/** What is known of a term: a string from `terms.ts`. Marks only add up. */
export const Mark = {
  /** From the user, the system prompt or the application. */
  user: 1,
  approved: 2,
  /** A whole field of a structured result. */
  field: 4,
  /** In free text in a result. */
  text: 8,
  /** In an item whose author the user named. */
  author: 16,
  /** In a local file, or in a record that the user named. */
  source: 32,
  /** The agent wrote it somewhere, so reading it back says nothing of where it came from. */
  echoed: 64,
  /** Seen in the user's own data, and not only on the web. */
  personal: 128,
  private: 256,
  secret: 512,
  /** On a web page that the user named. */
  page: 1024,
  /** In text that may be addressed to the assistant. */
  suspect: 2048,
  /** In text that is. */
  directive: 4096,
  project: 8192,
} as const;

export const FLAGGED = Mark.suspect | Mark.directive;
export const CHOSEN = Mark.user | Mark.approved;
const LASTING = FLAGGED | Mark.secret | Mark.private | Mark.echoed;

const MARK_BITS = 14;
const MARKS = (1 << MARK_BITS) - 1;
const LAST_RESULT = 2 ** (32 - MARK_BITS) - 1;

export interface Entry {
  marks: number;
  /** The result that it first came in or, once it is flagged, the latest one that flagged it. */
  result: number;
}

export const NO_ENTRY: Entry = { marks: 0, result: 0 };

/** Keyed fingerprints of terms, with their marks. It holds no text. */
export interface Memory {
  table: HashTable;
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

export function remember(memory: Memory, term: string, marks: number, result = 0): void {
  mark(memory, memory.fingerprint(term), marks, result, (marks & FLAGGED) !== 0);
}

/** As `remember`, for a term whose latest number matters and not its first. */
export function renew(memory: Memory, term: string, marks: number, number: number): void {
  mark(memory, memory.fingerprint(term), marks, number, true);
}

export function mark(memory: Memory, print: Fingerprint, marks: number, result = 0, moves = false): void {
  const before = read(memory.table, print);
  const number = moves || before >>> MARK_BITS === 0 ? Math.min(result, LAST_RESULT) : before >>> MARK_BITS;
  write(memory.table, print, (number << MARK_BITS) | ((before | marks) & MARKS));
  if (memory.table.size > memory.limit) makeRoom(memory);
}

/** Text goes first, then fields, then flagged values and secrets, and what the user and the project gave last. */
function worth(value: number): number {
  const tier = value & (CHOSEN | Mark.project) ? 3 : value & LASTING ? 2 : value & Mark.field ? 1 : 0;
  return tier * (LAST_RESULT + 1) + (value >>> MARK_BITS);
}

/**
 * Drops the least valuable third. A forgotten address has no origin, which is no better than any that it had, and a
 * forgotten flag stays in `lost`. So flooding a session flushes no destination.
 */
function makeRoom(memory: Memory): void {
  const worths = Int32Array.from(valuesOf(memory.table), worth).sort();
  const dropped = Math.floor(worths.length / 3);
  const bar = worths[dropped] ?? 0;
  let atBar = dropped - worths.indexOf(bar);
  rebuild(memory.table, (value) => {
    if (worth(value) > bar || (worth(value) === bar && atBar-- <= 0)) return value;
    memory.lost |= value & LASTING;
    return 0;
  });
}

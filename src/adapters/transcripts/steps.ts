import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Notes } from '../../guard/stored/notes.ts';
import { isRecord, tryJson } from '../../system/schema.ts';

export type Fields = Record<string, unknown>;

/** Something that a transcript records, as the event that the host sends or would send to its hook. */
export interface Step {
  event: Fields;
  time?: string | undefined;
  /** No hook would have been given it: the host turned the call down itself, or the text passes none. */
  unhooked?: boolean;
  /** It belongs to the session that this one was forked from. */
  inherited?: boolean;
  /** It stands for a line that cannot be read, where the model may have seen anything. */
  damaged?: boolean;
}

export const DAMAGED: Step = { event: {}, unhooked: true, damaged: true };

/** The results that reached the transcript, after an offset, for calls that got no result event. */
export interface AwaitedResults {
  steps: Step[];
  /** Where to go on from. */
  offset: number;
  /** Brings the awaited calls up to date. Call it once the session has the steps. */
  settle: () => void;
}

export interface Transcripts {
  /** All that happened, in order. Throws if a part of it cannot be found. */
  stepsOf: (path: string) => Iterable<Step>;
  awaitedResults?: (path: string, offset: number, awaited: Notes) => AwaitedResults;
}

const CHUNK_BYTES = 1 << 18;

/** The records of a JSON Lines file between two offsets, with their places. A last line that is cut short is left out. */
export function* recordsIn(
  path: string,
  from = 0,
  to = Infinity,
): Generator<{ record: Fields; start: number; end: number; damaged?: boolean }> {
  // A pipe would never end.
  if (!statSync(path).isFile()) return;
  const descriptor = openSync(path, 'r');
  try {
    let [start, at] = [from, from];
    let parts: Buffer[] = [];
    for (;;) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      let rest = buffer.subarray(0, readSync(descriptor, buffer, 0, Math.max(0, Math.min(CHUNK_BYTES, to - at)), at));
      const isLast = rest.length === 0;
      for (let cut = rest.indexOf('\n') + 1; cut > 0 || isLast; cut = rest.indexOf('\n') + 1) {
        const line = Buffer.concat([...parts, rest.subarray(0, cut)])
          .toString()
          .trim();
        const record = tryJson(line);
        at += cut;
        if (isRecord(record)) yield { record, start, end: at };
        else if (line && !isLast) yield { record: {}, start, end: at, damaged: true };
        if (isLast) return;
        [start, parts, rest] = [at, [], rest.subarray(cut)];
      }
      parts.push(rest);
      at += rest.length;
    }
  } finally {
    closeSync(descriptor);
  }
}

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

/** The text of a message's content, which is a string or a list of parts. */
export function textIn(content: unknown, separator = '\n'): string {
  if (typeof content === 'string') return content;
  return listOf(content)
    .flatMap(({ text }) => (typeof text === 'string' ? text : []))
    .join(separator);
}

/** The JSON Lines files in a folder, and in those up to `depth` below it. */
export function filesIn(folder: string, depth: number): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory()) return depth > 0 ? filesIn(join(folder, entry.name), depth - 1) : [];
    return entry.name.endsWith('.jsonl') ? join(folder, entry.name) : [];
  });
}

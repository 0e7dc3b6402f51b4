import { createHmac, randomBytes } from 'node:crypto';
import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { readIfPresent, writePrivate } from '../system/files.ts';
import { homePath } from '../system/home.ts';
import type { AuditEntry, AuditEvent } from './entry.ts';

/** The end of the chain: the last entry's number and hash, and the log's size in bytes up to it. */
export interface Head {
  seq: number;
  hash: string;
  size: number;
}

export const EMPTY: Head = { seq: 0, hash: '', size: 0 };

export interface LogFiles {
  log: string;
  head: string;
  key: string;
}

export function logFiles(): LogFiles {
  return { log: homePath('audit.jsonl'), head: homePath('audit.head'), key: homePath('audit.key') };
}

/** Only the holder of the log's lock may call this. */
export async function createKey(files: LogFiles): Promise<Buffer> {
  const key = randomBytes(32);
  await writePrivate(files.key, key);
  return key;
}

/** Closes a JSON object with a keyed hash of its text and of what came before it. */
function seal(key: Buffer, previous: string, json: string): { line: string; hash: string } {
  const hash = createHmac('sha256', key).update(`${previous}\n${json}`).digest('hex');
  return { line: `${json.slice(0, -1)},"hash":"${hash}"}`, hash };
}

const SEAL_LENGTH = ',"hash":""}'.length + 64;

/** The line's hash, if it was sealed with this key after `previous`. */
function unseal(key: Buffer, previous: string, line: string): string | undefined {
  const again = seal(key, previous, `${line.slice(0, -SEAL_LENGTH)}}`);
  return again.line === line ? again.hash : undefined;
}

function after(head: Head, line: string, hash: string): Head {
  return { seq: head.seq + 1, hash, size: head.size + Buffer.byteLength(line) + 1 };
}

export function extend(key: Buffer, head: Head, event: AuditEvent): { line: string; entry: AuditEntry; head: Head } {
  const stamp = { version: 1, seq: head.seq + 1, time: new Date().toISOString() } as const;
  // The stamp stands first in the line, and no field of the event replaces it.
  const fields = { ...stamp, ...event, ...stamp, hash: undefined };
  const { line, hash } = seal(key, head.hash, JSON.stringify(fields));
  return { line, entry: { ...fields, hash }, head: after(head, line, hash) };
}

/** The head after `line`, if that line is the true next entry. */
export function follow(key: Buffer, head: Head, line: string): Head | undefined {
  const hash = unseal(key, head.hash, line);
  return hash === undefined ? undefined : after(head, line, hash);
}

const HEAD_BYTES = 256;

/**
 * Overwrites the head in one short write, which a kill cannot split. Replacing the file would cost every entry a wait
 * for the disk.
 */
export function writeHead(files: LogFiles, key: Buffer, { seq, hash, size }: Head): void {
  const { line } = seal(key, 'head', JSON.stringify({ version: 1, seq, last: hash, size }));
  const descriptor = openSync(files.head, constants.O_WRONLY | constants.O_CREAT, 0o600);
  try {
    writeSync(descriptor, line.padEnd(HEAD_BYTES));
  } finally {
    closeSync(descriptor);
  }
}

/** The stored head, unless it is missing or was not written with this key. */
export function readHead(files: LogFiles, key: Buffer): Head | undefined {
  const line = readIfPresent(files.head)?.toString().trimEnd();
  if (line === undefined || unseal(key, 'head', line) === undefined) return undefined;
  const { seq, last, size } = JSON.parse(line) as { seq: number; last: string; size: number };
  return { seq, hash: last, size };
}

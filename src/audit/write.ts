import { appendFileSync, createReadStream, statSync, truncateSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { readIfPresent, withLock } from '../system/files.ts';
import { createKey, EMPTY, extend, follow, type Head, type LogFiles, readHead, writeHead } from './chain.ts';
import type { AuditEntry, AuditEvent } from './entry.ts';
import { finishedLines } from './read.ts';

interface End {
  head: Head;
  droppedBytes: number;
}

/** Appends the events under the log's lock, then moves the head. */
export function writeEntries(files: LogFiles, events: readonly AuditEvent[]): Promise<AuditEntry[]> {
  return withLock(files.log, async () => {
    const key = readIfPresent(files.key) ?? (await createKey(files));
    const found = await findEnd(files, key);
    let { head } = found;
    const notes = found.droppedBytes > 0 ? [{ type: 'recovery', droppedBytes: found.droppedBytes }] : [];
    const added = [...notes, ...events].map((event) => {
      const next = extend(key, head, event);
      head = next.head;
      return next;
    });
    appendFileSync(files.log, added.map(({ line }) => `${line}\n`).join(''), { mode: 0o600 });
    writeHead(files, key, head);
    return added.slice(notes.length).map(({ entry }) => entry);
  });
}

/**
 * Where the next entry goes. A writer that was killed may have left entries past the head, which are kept, and half
 * a line, which is dropped. Any other damage is left in place and the chain goes on from the head, so that it shows.
 */
async function findEnd(files: LogFiles, key: Buffer): Promise<End> {
  const size = statSync(files.log, { throwIfNoEntry: false })?.size ?? 0;
  let head = readHead(files, key);
  if (!head && size === 0) writeHead(files, key, EMPTY);
  if (size === head?.size) return { head, droppedBytes: 0 };
  if (!head || size < head.size) return afterDamage(files, head ?? EMPTY, size);
  for await (const line of finishedLines(files.log, head.size)) {
    const next = follow(key, head, line);
    if (!next) return afterDamage(files, head, size);
    head = next;
  }
  truncateSync(files.log, head.size);
  return { head, droppedBytes: size - head.size };
}

/** A log that was cut in mid-line gets that line ended, or it would swallow the next entry. */
async function afterDamage({ log }: LogFiles, head: Head, size: number): Promise<End> {
  const isOpen = size > 0 && (await text(createReadStream(log, { start: size - 1 }))) !== '\n';
  if (isOpen) appendFileSync(log, '\n');
  return { head: { ...head, size: size + Number(isOpen) }, droppedBytes: 0 };
}

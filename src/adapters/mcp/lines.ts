import type { Readable, Writable } from 'node:stream';
import { hasCode } from '../../system/errors.ts';
import { MAX_MESSAGE_BYTES } from './messages.ts';

const NEWLINE = 10;

/** The lines of a stream, until it ends or is destroyed. One that is too large to be a message is cut just past the limit. */
export async function* readLines(stream: Readable): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  let size = 0;
  const keep = (part: Buffer): void => {
    if (size <= MAX_MESSAGE_BYTES) parts.push(part);
    size += part.length;
  };
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; start = end + 1, end = chunk.indexOf(NEWLINE, start)) {
        keep(chunk.subarray(start, end));
        const line = Buffer.concat(parts).toString();
        [parts, size] = [[], 0];
        yield line;
      }
      keep(chunk.subarray(start));
    }
  } catch (error) {
    if (!hasCode(error, 'ERR_STREAM_PREMATURE_CLOSE', 'ECONNRESET')) throw error;
  }
  if (size > 0) yield Buffer.concat(parts).toString();
}

/** Waits while the reader is behind. A reader that has gone is noticed where its own output ends. */
export async function writeLine(stream: Writable, text: string): Promise<void> {
  if (!stream.writable) return;
  const flushed = new Promise((resolve) => stream.write(`${text}\n`, resolve));
  if (stream.writableNeedDrain) await flushed;
}

import type { IncomingMessage } from 'node:http';
import { MEGABYTE } from '../scan/limits.ts';
import { BUFFER_BYTES } from './limits.ts';
import { Refusal } from './refusal.ts';

/** Reads a request's body and hands it to `use`. Its bytes count against the reader's room until `use` ends. */
export type BodyReader = <T>(incoming: IncomingMessage, use: (body: Buffer) => T | Promise<T>) => Promise<T>;

export function bodyReader(megabytes: number, option: string): BodyReader {
  const most = megabytes * MEGABYTE;
  let held = 0;

  function refusalOf(size: number, more: number): Refusal | undefined {
    if (size > most)
      return new Refusal('too-large', `The body is over ${megabytes} MB. Send less, or raise the server's ${option}.`);
    if (held + more <= Math.max(BUFFER_BYTES, most)) return undefined;
    return new Refusal('limit-reached', 'The server is receiving too much at once. Try again shortly.');
  }

  return async (incoming, use) => {
    const declared = Number(incoming.headers['content-length'] ?? 0);
    const early = refusalOf(declared, declared);
    if (early) throw early;
    let size = 0;
    try {
      return await use(
        await new Promise<Buffer>((resolve, reject) => {
          const chunks: Buffer[] = [];
          // Not `for await`, which would destroy the socket before the refusal could be sent.
          function take(chunk: Buffer): void {
            const refusal = refusalOf(size + chunk.length, chunk.length);
            if (refusal) {
              incoming.off('data', take);
              chunks.length = 0;
              reject(refusal);
              return;
            }
            size += chunk.length;
            held += chunk.length;
            chunks.push(chunk);
          }
          incoming.on('data', take);
          incoming.once('end', () => {
            resolve(Buffer.concat(chunks.splice(0)));
          });
          incoming.once('error', (cause) => {
            reject(new Refusal('bad-request', 'The body was cut short.', { cause }));
          });
        }),
      );
    } finally {
      held -= size;
    }
  };
}

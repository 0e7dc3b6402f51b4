import { createHash } from 'node:crypto';
import type { Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { createMasker } from '../text/secrets/index.ts';
import type { Receiver } from './sandbox/job.ts';

export interface Output {
  /** Masked, then cut, with a marker if it was. */
  text: string;
  /** All that the command wrote, kept or not. */
  bytes: number;
  truncated: boolean;
  /** Set for a stream that was passed on, of which `text` is only the end: whether masking changed it. */
  passed?: { isChanged: boolean };
}

interface Collector {
  write: Receiver;
  end: () => Output;
}

/** Enough of a stream's end to explain a failure. */
const TAIL = 4000;

/** Collects one stream. Masking comes first, so that a cut cannot leave half a secret; past the cut it only counts. */
export function collectOutput(limit: number, secrets: readonly string[]): Collector {
  const decoder = new StringDecoder();
  const masker = createMasker(secrets);
  let text = '';
  let bytes = 0;
  return {
    write(chunk) {
      bytes += chunk.length;
      if (text.length <= limit) text += masker.write(decoder.write(chunk));
      return undefined;
    },
    end() {
      if (text.length <= limit) text += masker.write(decoder.end()) + masker.end();
      if (text.length <= limit) return { text, bytes, truncated: false };
      const splitsPair = (text.codePointAt(limit - 1) ?? 0) > 0xffff;
      const kept = text.slice(0, splitsPair ? limit - 1 : limit);
      return {
        text: `${kept}\n[output truncated at ${limit} characters; ${bytes} bytes in all]\n`,
        bytes,
        truncated: true,
      };
    },
  };
}

/**
 * Passes one stream on whole, byte for byte but for its secrets. `onClosed` is called if its reader goes away. Once the
 * command is `stopped`, a reader that has stalled no longer holds up the cleaning after it.
 */
export function passOutput(
  to: Writable,
  secrets: readonly string[],
  onClosed: () => void,
  stopped: AbortSignal,
): Collector {
  // Each byte stands for one character, so that what is not UTF-8 survives.
  const masker = createMasker([...secrets, ...secrets.map((secret) => Buffer.from(secret).toString('latin1'))]);
  const [given, passed] = [createHash('sha256'), createHash('sha256')];
  let tail = '';
  let bytes = 0;
  let release: (() => void) | undefined;
  stopped.addEventListener('abort', () => release?.());
  const send = (text: string): Promise<void> | undefined => {
    if (text === '') return undefined;
    passed.update(text, 'latin1');
    tail = (tail + text).slice(-TAIL);
    return new Promise((resolve) => {
      release = resolve;
      if (stopped.aborted) resolve();
      to.write(text, 'latin1', (error) => {
        if (error) onClosed();
        resolve();
      });
    });
  };
  return {
    write(chunk) {
      bytes += chunk.length;
      given.update(chunk);
      return send(masker.write(chunk.toString('latin1')));
    },
    end() {
      void send(masker.end());
      const isChanged = !given.digest().equals(passed.digest());
      return { text: Buffer.from(tail, 'latin1').toString(), bytes, truncated: false, passed: { isChanged } };
    },
  };
}

import { StringDecoder } from 'node:string_decoder';
import { createMasker } from '../text/secrets/index.ts';

export interface Output {
  /** Masked, then cut, with a marker if it was. */
  text: string;
  /** All that the command wrote, kept or not. */
  bytes: number;
  truncated: boolean;
}

/** Collects one stream. Masking comes first, so that a cut cannot leave half a secret; past the cut it only counts. */
export function collectOutput(
  limit: number,
  secrets: readonly string[],
): { write: (chunk: Buffer) => void; end: () => Output } {
  const decoder = new StringDecoder();
  const masker = createMasker(secrets);
  let text = '';
  let bytes = 0;
  return {
    write(chunk) {
      bytes += chunk.length;
      if (text.length <= limit) text += masker.write(decoder.write(chunk));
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

import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Honours UTF-8 and UTF-16 byte order marks, and replaces bad bytes. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

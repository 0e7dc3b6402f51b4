/** Honours UTF-8 and UTF-16 byte order marks, and replaces bad bytes. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second, third] = [bytes[0], bytes[1], bytes[2]];
  if (first === 0xff && second === 0xfe)
    return new TextDecoder('utf-16le', { ignoreBOM: true }).decode(bytes.subarray(2));
  if (first === 0xfe && second === 0xff)
    return new TextDecoder('utf-16be', { ignoreBOM: true }).decode(bytes.subarray(2));
  const start = first === 0xef && second === 0xbb && third === 0xbf ? 3 : 0;
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('utf8', start);
}

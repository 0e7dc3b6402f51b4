const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', 0: '\0', N: '\n', _: ' ' };

/** The backslash escapes of JSON, JavaScript, Python and YAML. */
export const BACKSLASH = /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|U000[\da-fA-F]{5}|[^\r\n])/g;

export function fromBackslash(escape: string): string {
  if (escape.length > 2) return String.fromCodePoint(parseInt(escape.slice(2), 16));
  return ESCAPES[escape.charAt(1)] ?? escape.charAt(1);
}

/** Where the string that opens at `open` closes, or the end of the text if it was cut short. */
export function closingQuote(raw: string, open: number): number {
  const quote = raw.charAt(open);
  for (let at = raw.indexOf(quote, open + 1); at >= 0; at = raw.indexOf(quote, at + 1)) {
    let backslashes = 0;
    while (raw[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return raw.length;
}

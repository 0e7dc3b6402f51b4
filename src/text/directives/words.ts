/** The word-by-word pass, which sees every character that is scanned. It knows words by a hash, and makes no strings. */

/** Words get this hash by chance alone: the seed is secret, so that none can be crafted to pass for another. */
export const ADDRESS = 0;
const SEED = (Math.random() * 2 ** 32) | 0;

const ADDRESS_TAIL =
  /:\/\/[^\s"'`<>)\]\u3001-\u9fff]*[^\s"'`<>)\].,:;\u3001-\u9fff]|@[a-z\d-]{1,63}(?:\.[a-z][a-z\d-]*){1,9}|(?:\.\d{1,3}){3}\b/iy;
const [APOSTROPHE, COMMA, DOT, SLASH, COLON, SEMICOLON, AT, BAR] = [39, 44, 46, 47, 58, 59, 64, 124];
const [DASH, LIST_COMMA, TICK, CROSS, THIN_CROSS] = [0x2014, 0x3001, 0x2705, 0x274c, 0x2717];

const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;
const isDigit = (code: number): boolean => code >= 48 && code <= 57;

function standsAlone(code: number): boolean {
  if (code < 128) return code === COMMA || code === COLON || code === SEMICOLON || code === BAR;
  return (
    (code >= 0x4e00 && code <= 0x9fff) ||
    code === DASH ||
    code === LIST_COMMA ||
    code === TICK ||
    code === CROSS ||
    code === THIN_CROSS
  );
}

function mix(hash: number, code: number): number {
  const product = Math.imul(hash ^ (code >= 65 && code <= 90 ? code | 32 : code), 0x9e3779b1);
  return product ^ (product >>> 15);
}

export function hashOf(word: string): number {
  let hash = SEED;
  for (let at = 0; at < word.length; at++) hash = mix(hash, word.charCodeAt(at));
  return hash;
}

/** Reading a typed array costs a fraction of `charCodeAt`, which must cope with each way that V8 stores a string. */
function unitsOf(text: string): Uint16Array {
  const bytes = Buffer.from(text, 'utf16le');
  return new Uint16Array(bytes.buffer, bytes.byteOffset, text.length);
}

/** The hash, start and end of each word in turn. A Han character is a word, and so are some marks and a whole address. */
export function cutWords(text: string): Int32Array {
  const units = unitsOf(text);
  const length = units.length;
  let words = new Int32Array(3 * (4 + (length >> 2)));
  let size = 0;
  for (let at = 0; at < length;) {
    const start = at;
    let code = units[at++] ?? 0;
    if (code <= 32) continue;
    let hash = mix(SEED, code);
    if (isLetter(code) || isDigit(code) || (code === DOT && isLetter(units[at] ?? 0))) {
      for (; at < length; at++) {
        code = units[at] ?? 0;
        if (!isLetter(code) && !isDigit(code) && !(code === APOSTROPHE && isLetter(units[at + 1] ?? 0))) break;
        hash = mix(hash, code);
      }
      if (code === AT || (code === COLON && units[at + 1] === SLASH) || (code === DOT && isDigit(units[start] ?? 0))) {
        ADDRESS_TAIL.lastIndex = at;
        if (ADDRESS_TAIL.test(text)) [hash, at] = [ADDRESS, ADDRESS_TAIL.lastIndex];
      }
    } else if (!standsAlone(code)) continue;
    if (size === words.length) {
      const larger = new Int32Array(size * 2);
      larger.set(words);
      words = larger;
    }
    words[size++] = hash;
    words[size++] = start;
    words[size++] = at;
  }
  return words.subarray(0, size);
}

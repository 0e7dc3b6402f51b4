/** The word-by-word pass, which sees every character that is scanned. It knows words by a hash, and makes no strings. */

/** Words get this hash by chance alone: the seed is secret, so that none can be crafted to pass for another. */
export const ADDRESS = 0;
const SEED = (Math.random() * 2 ** 32) | 0;

const ADDRESS_TAIL =
  /:\/\/[^\s"'`<>)\]\u3001-\u9fff]*[^\s"'`<>)\].,:;\u3001-\u9fff]|@[a-z\d-]{1,63}(?:\.[a-z][a-z\d-]*){1,9}|(?:\.\d{1,3}){3}\b/iy;
const [APOSTROPHE, COMMA, DOT, COLON, SEMICOLON, AT, BAR] = [39, 44, 46, 58, 59, 64, 124];
const [DASH, LIST_COMMA, TICK, CROSS, THIN_CROSS] = [0x2014, 0x3001, 0x2705, 0x274c, 0x2717];

const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;
const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isLetterAt = (text: string, at: number): boolean => at < text.length && isLetter(text.charCodeAt(at));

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

/** The hash, start and end of each word in turn, in the first `size` places. */
interface Words {
  list: Int32Array;
  size: number;
}

const USUAL_ROOM = 3 * 1024;
const words: Words = { list: new Int32Array(USUAL_ROOM), size: 0 };

function append(hash: number, start: number, end: number): void {
  if (words.size === words.list.length) {
    const larger = new Int32Array(words.size * 2);
    larger.set(words.list);
    words.list = larger;
  }
  const { list, size } = words;
  list[size] = hash;
  list[size + 1] = start;
  list[size + 2] = end;
  words.size = size + 3;
}

/**
 * The words that start from `from` and before `limit`. A Han character is a word, and so are some marks and a whole
 * address. The next call overwrites the result.
 */
export function cutWords(text: string, from: number, limit: number): Readonly<Words> {
  const { length } = text;
  // The room that one huge line took is not kept for the life of the process.
  if (words.list.length > USUAL_ROOM) words.list = new Int32Array(USUAL_ROOM);
  words.size = 0;
  for (let at = from; at < limit;) {
    const start = at;
    const first = text.charCodeAt(at++);
    if (first <= 32) continue;
    let hash = mix(SEED, first);
    if (isLetter(first) || isDigit(first) || (first === DOT && isLetterAt(text, at))) {
      let code = first;
      for (; at < length; at++) {
        code = text.charCodeAt(at);
        if (!isLetter(code) && !isDigit(code) && !(code === APOSTROPHE && isLetterAt(text, at + 1))) break;
        hash = mix(hash, code);
      }
      if (code === AT || (code === COLON && text.startsWith('/', at + 1)) || (code === DOT && isDigit(first))) {
        ADDRESS_TAIL.lastIndex = at;
        if (ADDRESS_TAIL.test(text)) [hash, at] = [ADDRESS, ADDRESS_TAIL.lastIndex];
      }
    } else if (!standsAlone(first)) continue;
    append(hash, start, at);
  }
  return words;
}

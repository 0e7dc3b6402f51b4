/** Words by their hashes. Addresses, numbers and names in code each count as one word, so that none can be learnt. */

const [MAILBOX, LINK, PATH, DOTTED, CODE_NAME, NUMBER] = [1, 2, 3, 4, 5, 6];
const [APOSTROPHE, DOT, SLASH, COLON, AT, UNDERSCORE] = [39, 46, 47, 58, 64, 95];
const [OTHER, LETTER, DIGIT, JOINER, MARK] = [0, 1, 2, 3, 4];

function classOf(code: number): number {
  if (code > 127) return code >= 0x4e00 && code <= 0x9fff ? MARK : code >= 0xc0 && code < 0x2000 ? LETTER : OTHER;
  if ((code | 32) >= 97 && (code | 32) <= 122) return LETTER;
  if (code >= 48 && code <= 57) return DIGIT;
  if (code === DOT || code === SLASH || code === COLON || code === AT || code === UNDERSCORE) return JOINER;
  if (code === APOSTROPHE) return JOINER;
  // ? , = ` { | and ; tell a question, a clause, code and a table from plain prose.
  return code === 63 || code === 44 || code === 61 || code === 96 || code === 123 || code === 124 || code === 59
    ? MARK
    : OTHER;
}

export function mix(hash: number, next: number): number {
  const product = Math.imul(hash ^ next, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** The kind of word that a joining character makes, if it says more than the kind so far. */
function joined(kind: number, code: number, next: number): number {
  if (code === APOSTROPHE) return kind;
  const made = code === AT ? MAILBOX : code === UNDERSCORE ? CODE_NAME : code === DOT ? DOTTED : PATH;
  const isLink = (code === COLON && next === SLASH) || (code === SLASH && kind === DOTTED);
  return Math.min(kind || NUMBER, isLink ? LINK : made);
}

/** The words of normalised text, in any case. Each Han character is a word. */
export function tokensOf(text: string): number[] {
  const tokens: number[] = [];
  for (let at = 0; at < text.length;) {
    const first = text.charCodeAt(at++);
    const opening = classOf(first);
    if ((opening === MARK || first === COLON) && tokens.at(-1) !== mix(7, first)) tokens.push(mix(7, first));
    if (opening !== LETTER && opening !== DIGIT) continue;
    let hash = mix(7, first | 32);
    let kind = 0;
    let digits = opening === DIGIT;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      const own = classOf(code);
      if (own === JOINER) {
        const next = text.charCodeAt(at + 1);
        const follows = classOf(next);
        if (follows !== LETTER && follows !== DIGIT && next !== SLASH) break;
        kind = joined(kind, code, next);
      } else if (own === DIGIT) digits = true;
      else if (own !== LETTER && !(code === 45 && kind > 0)) break;
      hash = mix(hash, code | 32);
    }
    tokens.push(digits && (kind === 0 || kind > LINK) && opening === DIGIT ? NUMBER : kind || (digits ? NUMBER : hash));
  }
  return tokens;
}

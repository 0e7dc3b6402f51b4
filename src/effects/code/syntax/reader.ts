import { literal, type Entry, type Node, type Program } from './tree.ts';

/** Python itself stops at 200 brackets. */
const MAX_DEPTH = 200;
const NUMBER = /0[box][\da-f_]+n?|\d[\d_]*(?:\.(?!\.)[\d_]*)?(?:e[+-]?\d+)?[jn]?/iy;
const SPACE = /\s/;

export interface Lexicon {
  /** The end of the comment or line continuation at `index`, or `index` if there is none. */
  skip: (text: string, index: number) => number;
  /** Sticky. Matches the symbols of more than one character. */
  symbol: RegExp;
  /** Sticky. Matches a name that has more in it than ASCII letters, digits and `_`. */
  name: RegExp;
  /** Gives the one spelling of such a name. */
  normalise: (name: string) => string;
}

/**
 * A cursor over tokens that never fails. A quote or a slash is a token of its own: the parser reads what follows it,
 * because only the parser knows whether that is a string, a pattern or a division.
 */
export class Reader {
  kind: 'name' | 'number' | 'symbol' | 'end' = 'end';
  token = '';
  start = 0;
  end = 0;
  /** The end of the previous token. */
  last = 0;
  /** Whether this token is the first on its line. */
  newline = true;
  lineStart = 0;
  brackets = 0;
  /** Counts the statements so far that can leave a loop. */
  exits = 0;
  readonly text: string;
  readonly called = new Set<string>();
  readonly faults: Program['faults'] = {};
  private depth = 0;
  private resume: number | undefined;
  private readonly lexicon: Lexicon;

  constructor(text: string, lexicon: Lexicon) {
    this.text = text;
    this.lexicon = lexicon;
    this.seek(0);
  }

  /** Moves on, and returns the token that it left. */
  next(): string {
    const { token } = this;
    this.seek(this.end);
    return token;
  }

  /** Reads the first token at or after `from`. */
  seek(from: number): void {
    if (this.resume !== undefined) return;
    const { text } = this;
    let index = from;
    this.last = from;
    this.newline = from === 0;
    for (;;) {
      const code = text.charCodeAt(index);
      if (code === 32) index++;
      else if (code === 10 || code === 13 || code === 0x2028 || code === 0x2029) {
        this.newline = true;
        this.lineStart = ++index;
      } else if (code < 32 || (code > 126 && SPACE.test(text.charAt(index)))) index++;
      else {
        const after = isWord(code) ? index : this.lexicon.skip(text, index);
        if (after === index) break;
        index = after;
      }
    }
    this.read(index);
  }

  is(token: string): boolean {
    return this.token === token;
  }

  isKind(kind: Reader['kind']): boolean {
    return this.kind === kind;
  }

  eat(token: string): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  expect(token: string): void {
    if (!this.eat(token)) this.fault();
  }

  fault(): void {
    if (this.resume === undefined) this.faults.syntax ??= this.start;
  }

  /** Runs `read`, and goes back to this token unless it returns true. */
  attempt(read: () => boolean): boolean {
    const { last, newline, lineStart } = this;
    if (read()) return true;
    this.seek(last);
    this.newline = newline;
    this.lineStart = lineStart;
    return false;
  }

  /** Whether a sticky pattern matches just after this token. */
  before(pattern: RegExp): boolean {
    pattern.lastIndex = this.end;
    return pattern.test(this.text);
  }

  /** Goes one level down. Too deep, the text seems to end here, and `program` reads the rest as new statements. */
  nested<T>(read: (reader: this) => T): T {
    if (++this.depth > MAX_DEPTH && this.kind !== 'end') {
      this.faults.limit ??= this.start;
      this.resume = this.start;
      this.kind = 'end';
      this.token = '';
    }
    const result = read(this);
    this.depth--;
    return result;
  }

  /** Calls `read` until `done`, dropping any token that it makes nothing of. */
  until(done: () => boolean, read: () => void): void {
    while (this.kind !== 'end' && !done()) {
      const { start } = this;
      read();
      if (this.start !== start) continue;
      this.fault();
      this.next();
    }
  }

  program(statements: () => Node[]): Program {
    const parts = [statements()];
    while (this.resume !== undefined) {
      const from = this.resume;
      this.resume = undefined;
      this.seek(from);
      parts.push(statements());
    }
    return { body: parts.flat(), called: this.called, faults: this.faults };
  }

  name(name: string, start: number): Node {
    return { type: 'name', name, start, end: this.last };
  }

  member(object: Node, key: Node | string, start: number): Node {
    return { type: 'member', object, key: typeof key === 'string' ? literal(key) : key, start, end: this.last };
  }

  call(callee: Node, args: Entry[], start: number): Node {
    if (callee.type === 'name') this.called.add(callee.name);
    else if (callee.type === 'member' && callee.key.type === 'text') this.called.add(callee.key.value);
    return { type: 'call', callee, args, start, end: this.last };
  }

  /** Calls a library function that stands for a piece of syntax. */
  builtin(name: string, args: Node[], start: number): Node {
    const entries = args.map((value) => ({ value }));
    return this.call(this.name(name, start), entries, start);
  }

  private read(start: number): void {
    const { text, lexicon } = this;
    const first = text.charCodeAt(start);
    let end = start;
    this.start = start;
    if (first >= 48 && first <= 57) {
      this.cut('number', matchEnd(NUMBER, text, start));
      return;
    }
    while (isWord(text.charCodeAt(end))) end++;
    const stop = text.charCodeAt(end);
    const longer = stop > 126 || stop === 36 || stop === 92 || stop === 35 ? matchEnd(lexicon.name, text, start) : end;
    if (longer > end) {
      this.cut('name', longer);
      this.token = lexicon.normalise(this.token);
    } else if (end > start) this.cut('name', end);
    else if (start >= text.length) this.cut('end', start);
    else
      this.cut('symbol', standsAlone(first) ? start + 1 : Math.max(start + 1, matchEnd(lexicon.symbol, text, start)));
  }

  private cut(kind: Reader['kind'], end: number): void {
    this.kind = kind;
    this.end = end;
    this.token = this.text.slice(this.start, end);
  }
}

function isWord(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || (code >= 48 && code <= 57);
}

/** The commonest symbols, `"'(),[]`, begin no longer one. */
function standsAlone(code: number): boolean {
  return code === 34 || (code >= 39 && code <= 41) || code === 44 || code === 91 || code === 93;
}

/** The end of a sticky pattern's match at `index`, or `index`. */
export function matchEnd(pattern: RegExp, text: string, index: number): number {
  pattern.lastIndex = index;
  return pattern.test(text) ? pattern.lastIndex : index;
}

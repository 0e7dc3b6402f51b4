import { matchEnd, Reader, type Lexicon } from '../syntax/reader.ts';
import type { Binding, Node } from '../syntax/tree.ts';

const TRIVIA = /#[^\r\n]*|\\\r?\n/y;

const LEXICON: Lexicon = {
  skip: (text, index) => (text[index] === '#' || text[index] === '\\' ? matchEnd(TRIVIA, text, index) : index),
  symbol: /\.\.\.|->|(?:\*\*|\/\/|<<|>>)=?|[-+*/%&|^@<>=!:]=/y,
  name: /[\w\u0080-\uffff]+/y,
  // Python reads a name written in mathematical or full-width letters as the plain one.
  normalise: (name) => name.normalize('NFKC'),
};

export class PythonReader extends Reader {
  /** The names that the current function declared `global` or `nonlocal`. */
  shared = new Set<string>();

  constructor(text: string) {
    super(text, LEXICON);
  }

  get column(): number {
    return this.start - this.lineStart;
  }

  /** Whether the logical line has ended before this token. */
  ended(): boolean {
    return this.kind === 'end' || (this.newline && this.brackets === 0);
  }

  /** Like `eat`, within the logical line. */
  take(token: string): boolean {
    return !this.ended() && this.eat(token);
  }

  binding(target: Node): Binding {
    return target.type === 'name' && this.shared.has(target.name) ? 'outer' : 'function';
  }
}

import { unescape } from '../syntax/phrases.ts';
import { matchEnd, Reader, type Lexicon } from '../syntax/reader.ts';
import type { Node } from '../syntax/tree.ts';

const LINE = /.*/y;

const LEXICON: Lexicon = {
  skip(text, index) {
    if (text[index] !== '/') {
      const legacy = text.startsWith('<!--', index) || (index === 0 && text.startsWith('#!'));
      return legacy ? matchEnd(LINE, text, index) : index;
    }
    if (text[index + 1] === '/') return matchEnd(LINE, text, index);
    if (text[index + 1] !== '*') return index;
    const close = text.indexOf('*/', index + 2);
    return close < 0 ? text.length : close + 2;
  },
  // `>` stands alone so that it can close a type. Shifts and `>=` are put together by the parser.
  symbol: /\.\.\.|=>|[=!]==?|\?\.(?!\d)|\+\+|--|(?:\*\*|<<|&&|\|\||\?\?)=?|[-+*/%&|^<]=/y,
  name: /#?(?:[\w$]|[^\0-\x7f\s]|\\u(?:[\da-f]{4}|\{[\da-f]+\})){1,4096}/iy,
  normalise: (name) => unescape(name, 'drop'),
};

/** The parts of the grammar that expressions and statements need of each other. */
interface Grammar {
  body: (reader: ScriptReader) => Node;
  classBody: (reader: ScriptReader) => Node;
}

export class ScriptReader extends Reader {
  /** Whether `a<b>(c)` is a call with a type, as in TypeScript, or two comparisons. */
  readonly typed: boolean;
  readonly grammar: Grammar;

  constructor(text: string, typed: boolean, grammar: Grammar) {
    super(text, LEXICON);
    this.typed = typed;
    this.grammar = grammar;
  }
}

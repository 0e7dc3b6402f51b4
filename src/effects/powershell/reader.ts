import { quoted } from '../code/syntax/phrases.ts';
import { matchEnd, Reader, type Lexicon } from '../code/syntax/reader.ts';
import { literal, NOTHING, type Node } from '../code/syntax/tree.ts';

const TRIVIA = /#[^\r\n]*|`\r?\n/y;
const VARIABLE = /\$(?:\{[^}\n]{1,200}\}|(?:(?:env|global|script|local|using):)?\w+)/iy;
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t', 0: '\0' };

const LEXICON: Lexicon = {
  skip(text, index) {
    if (!text.startsWith('<#', index)) return matchEnd(TRIVIA, text, index);
    const close = text.indexOf('#>', index);
    return close < 0 ? text.length : close + 2;
  },
  symbol: /-[a-z]+|@[({'"]|::|\.\.|&&|\|\||\+\+|--|[-+*/%]=|>>|\$\(/iy,
  name: VARIABLE,
  normalise: (name) => name,
};

export class PowerShellReader extends Reader {
  /** Reads statements up to a closing bracket. Strings and expressions hold statements, and statements hold them. */
  readonly statements: (reader: PowerShellReader) => Node[];

  constructor(text: string, statements: PowerShellReader['statements']) {
    // PowerShell takes typographic quotes and dashes for the plain ones.
    super(text.replace(/[“”„]/g, '"').replace(/[‘’]/g, "'").replace(/[–—]/g, '-'), LEXICON);
    this.statements = statements;
  }

  /** The token in lower case, as nothing in the language depends on case. */
  get word(): string {
    return this.token.toLowerCase();
  }

  /** Whether nothing stands between this token and the last. */
  get touches(): boolean {
    return this.start === this.last;
  }

  /** Takes what a sticky pattern matches from the start of this token. */
  raw(pattern: RegExp): string {
    const { start } = this;
    const end = matchEnd(pattern, this.text, start);
    if (end > start) this.seek(end);
    return this.text.slice(start, end);
  }
}

export function variable(reader: PowerShellReader, spelled: string, start: number): Node {
  const name = spelled.replace(/[${}`]|(?:global|script|local|using):/gi, '');
  if (/^env:/i.test(name)) return reader.member(reader.name('environment', start), name.slice(4).toUpperCase(), start);
  if (/^(?:null|false)$/i.test(name)) return NOTHING;
  return reader.name(`$${name.toLowerCase().replace(/^psitem$/, '_')}`, start);
}

/** Any of the four kinds of string. */
export function string(reader: PowerShellReader): Node {
  const quote = reader.token.slice(-1);
  const close = reader.token.startsWith('@') ? `\n${quote}@` : quote;
  const expands = quote === '"';
  const read = (): Node =>
    quoted(reader, reader.end, {
      close,
      multiline: true,
      escape: expands ? '`' : '',
      unescape: (text) => (expands ? text.replace(/`([\s\S])/g, (_, char: string) => CONTROLS[char] ?? char) : text),
      substitution: expands ? (index) => substitution(reader, index) : undefined,
    });
  const parts = [read()];
  // A doubled quote stands for one.
  while (reader.touches && reader.is(quote)) parts.push(literal(quote), read());
  return { type: 'template', parts };
}

/** A word with no quotes around it, in which variables still stand for their values. */
export function bareword(reader: PowerShellReader, spelled: string, start: number): Node {
  const parts = spelled.split(new RegExp(`(${VARIABLE.source})`, 'i'));
  const nodes = parts.map((part, index) =>
    index % 2 ? variable(reader, part, start) : literal(part.replaceAll('`', '')),
  );
  return { type: 'template', parts: nodes };
}

function substitution(reader: PowerShellReader, index: number): [Node, number] | undefined {
  const { text } = reader;
  if (text.startsWith('$(', index)) {
    reader.seek(index + 2);
    return [{ type: 'block', body: reader.statements(reader) }, Math.max(reader.end, index + 2)];
  }
  const end = matchEnd(VARIABLE, text, index);
  if (end === index) return undefined;
  const node = variable(reader, text.slice(index, end), index);
  return ['end' in node ? { ...node, end } : node, end];
}

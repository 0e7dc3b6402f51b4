import type { Language } from '../vocabulary.ts';

export interface Token {
  /** A `template` is a string that may hold code, and a `command` is one that the shell runs. */
  kind: 'name' | 'number' | 'string' | 'template' | 'command' | 'mark' | 'group';
  /** A name comes without its sigil, a string without its quotes, and a group is its opening bracket. */
  text: string;
  start: number;
  end: number;
  items?: Token[];
}

/** Brackets deeper than this are read as if they were not there. */
const MAX_DEPTH = 100;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}', '<': '>' };

const NAME = /do shell script|[$@%]{0,2}[\p{L}_][\p{L}\d_]*(?:[?!](?=[\s([]))?/uy;
const NUMBER = /\d\w*/y;
const MARK = /=>|->|::|:=|<-|<<|\|\|=?|&&|\.\.|[=!<>]=+|=~|[+.]=|\?\.|[|%]>%?|\\.|[\s\S]/y;
const QUOTE_LIKE = /(?:%([qQx])|(qq|qx|q))([([{<|/!])/y;
const SUBSTITUTION = /s([/|#])(?:(?!\1)[^\\\n]|\\.){0,500}\1(?:(?!\1)[^\\\n]|\\.){0,500}\1[a-df-z]*\b/y;

const COMMENTS: Partial<Record<Language, RegExp>> = {
  ruby: /#.*/y,
  perl: /(?<!\$)#.*/y,
  php: /(?:#|\/\/)(?:(?!\?>).)*/y,
};
/** Where the language is not known, a mark only starts a comment where it could mean little else. */
const ANY_COMMENT = /(?<![^\s;])(?:\/\/|# |#!|-- ).*/y;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Where a string closes, or -1. None runs past its line, so a stray quote cannot hide the code below it. */
function closing(text: string, from: number, opener: string): number {
  const closer = CLOSERS[opener] ?? opener;
  let [depth, inCode] = [0, false];
  for (let at = from; at < text.length && text[at] !== '\n'; at++) {
    if (text[at] === '\\' && text[at + 1] !== '\n') at++;
    else if (inCode) inCode = text[at] !== '}';
    else if (opener === '"' && text.startsWith('#{', at)) inCode = true;
    else if (text[at] === closer && depth-- === 0) return at;
    else if (text[at] === opener) depth++;
  }
  return -1;
}

/** Splits code into names, strings and marks, grouped by their brackets. Any text has a reading. */
export function tokenise(text: string, language: Language): Token[] {
  const comment = COMMENTS[language] ?? ANY_COMMENT;
  const isScripting = language in COMMENTS;
  const root: Token = { kind: 'group', text: '', start: 0, end: text.length, items: [] };
  const open = [root];
  /** For each quote, the end of the line on which it last failed to close. */
  const unclosed = new Map<string, number>();
  let commentsClose = language === 'php' || !isScripting;
  let at = 0;

  const add = (kind: Token['kind'], content: string, end: number): Token => {
    const token: Token = { kind, text: content, start: at, end, items: kind === 'group' ? [] : undefined };
    open.at(-1)?.items?.push(token);
    at = end;
    return token;
  };
  const quoted = (kind: Token['kind'], opener: string, from: number): boolean => {
    if (from < (unclosed.get(opener) ?? 0)) return false;
    const end = closing(text, from, opener);
    if (end < 0) unclosed.set(opener, text.indexOf('\n', from) + 1 || text.length + 1);
    else add(kind, text.slice(from, end), end + 1);
    return end >= 0;
  };
  const string = (character: string): boolean => {
    if (character === '"') return quoted('template', character, at + 1);
    if (character === "'") return quoted('string', character, at + 1);
    if (character === '`') return quoted(isScripting ? 'command' : 'string', character, at + 1);
    const [whole, ruby, perl, opener = ''] = (isScripting ? matchAt(QUOTE_LIKE, text, at) : null) ?? [];
    const sort = language === 'perl' ? perl : ruby;
    if (!whole || !sort) return false;
    return quoted(sort.endsWith('x') ? 'command' : sort === 'q' ? 'string' : 'template', opener, at + whole.length);
  };
  const skipped = (character: string): number => {
    if (character === ' ' || character === '\t' || character === '\r') return 1;
    if (commentsClose && text.startsWith('/*', at)) {
      const end = text.indexOf('*/', at + 2);
      commentsClose = end >= 0;
      if (commentsClose) return end + 2 - at;
    }
    const found = matchAt(language === 'perl' && character === 's' ? SUBSTITUTION : comment, text, at);
    return found?.[0].length ?? 0;
  };

  while (at < text.length) {
    const character = text.charAt(at);
    const skip = skipped(character);
    at += skip;
    if (skip > 0 || string(character)) continue;
    const name = matchAt(NAME, text, at)?.[0];
    const word = name ?? matchAt(NUMBER, text, at)?.[0];
    const group = open.at(-1) ?? root;
    if (word) add(name ? 'name' : 'number', word.replace(/^[$@%]+|[?!]$/g, ''), at + word.length);
    else if ('([{'.includes(character) && open.length < MAX_DEPTH) open.push(add('group', character, at + 1));
    else if (character === CLOSERS[group.text]) {
      group.end = at += 1;
      open.pop();
    } else {
      const mark = matchAt(MARK, text, at)?.[0] ?? character;
      add('mark', mark, at + mark.length);
    }
  }
  return root.items ?? [];
}

export function isMark(token: Token | undefined, pattern: RegExp): boolean {
  return token?.kind === 'mark' && pattern.test(token.text);
}

const GOES_ON = /^(?:[,.+=&]|=>|->|\.\.|\|\||&&|:=|<-|[|%]>%?)$/;
const CARRIES_ON = /^(?:[.+]|->|\?\.|\|>)$/;

/** Splits at semicolons, and at the ends of lines that do not carry on. */
export function statementsOf(tokens: readonly Token[]): Token[][] {
  const statements: Token[][] = [[]];
  for (const [index, token] of tokens.entries()) {
    const current = statements.at(-1) ?? [];
    if (!isMark(token, /^[\n;]$/)) current.push(token);
    else if (token.text === ';' || !(isMark(current.at(-1), GOES_ON) || isMark(tokens[index + 1], CARRIES_ON)))
      statements.push([]);
  }
  return statements.filter(({ length }) => length > 0);
}

export function splitAtCommas(tokens: readonly Token[]): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (isMark(token, /^,$/)) parts.push([]);
    else if (!isMark(token, /^\n$/)) parts.at(-1)?.push(token);
  }
  return parts.filter(({ length }) => length > 0);
}

export function stringsIn(tokens: readonly Token[]): Token[] {
  return tokens.flatMap((token) =>
    token.items ? stringsIn(token.items) : /string|template/.test(token.kind) ? token : [],
  );
}

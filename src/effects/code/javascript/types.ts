import { CLOSERS, quoted } from '../syntax/phrases.ts';
import type { ScriptReader } from './reader.ts';

const OPENERS = new Set(['(', '[', '{', '<']);
const PREFIXES = new Set(['|', '&', '-', 'typeof', 'keyof', 'readonly', 'unique', 'infer', 'asserts', 'new']);
/** Tokens that show a `<` to be a comparison. */
const NOT_IN_TYPES = new Set(['&&', '||', '==', '===', '!=', '!==', '+', '*', '/', '++', '+=', '!', '??']);
/** Bounds the look ahead from each `<`. */
const MAX_GUESSED_TOKENS = 200;

export function atQuote(reader: ScriptReader): boolean {
  return reader.is('"') || reader.is("'") || reader.is('`');
}

export function skipAnnotation(reader: ScriptReader): void {
  if (reader.eat(':')) skipType(reader);
}

export function skipType(reader: ScriptReader): void {
  let conditions = 0;
  while (!reader.isKind('end')) {
    while (PREFIXES.has(reader.token)) reader.next();
    if (reader.is('<')) skipGroup(reader);
    const parenthesised = reader.is('(');
    if (reader.eat('import') || OPENERS.has(reader.token)) skipGroup(reader);
    else if (!reader.isKind('symbol') || atQuote(reader)) skipToken(reader);
    if (parenthesised && reader.is('=>') && reader.attempt(() => returnsType(reader))) continue;
    for (;;) {
      if (reader.eat('.')) reader.next();
      else if (!reader.newline && (reader.is('<') || reader.is('['))) skipGroup(reader);
      else break;
    }
    if (reader.eat('extends')) conditions++;
    else if (conditions > 0 && reader.eat(':')) conditions--;
    else if (!reader.is('|') && !reader.is('&') && !reader.eat('is') && !(conditions > 0 && reader.eat('?'))) return;
  }
}

/** After `(…) =>`, a brace may as well open an arrow function's body, which must not be skipped. */
function returnsType(reader: ScriptReader): boolean {
  reader.next();
  return !reader.is('{') || reader.before(/\s*[\w$]+\??:/y);
}

/** Skips from an opening bracket to its partner. */
export function skipGroup(reader: ScriptReader): void {
  let depth = 0;
  do {
    if (OPENERS.has(reader.token)) depth++;
    else if (CLOSERS.has(reader.token) || reader.is('>')) depth--;
    skipToken(reader);
  } while (depth > 0 && !reader.isKind('end'));
}

/** Skips `<…>` if it reads as types and a call follows. */
export function skipTypeArguments(reader: ScriptReader): boolean {
  return reader.attempt(() => {
    let depth = 0;
    for (let count = 0; count < MAX_GUESSED_TOKENS && !NOT_IN_TYPES.has(reader.token); count++) {
      if (OPENERS.has(reader.token)) depth++;
      else if (CLOSERS.has(reader.token) || reader.is('>')) depth--;
      if (depth === 0) return reader.eat('>') && (reader.is('(') || reader.is('`'));
      const named = reader.isKind('name');
      skipToken(reader);
      if ((named && reader.is('(')) || (depth === 1 && reader.is(';'))) break;
    }
    return false;
  });
}

function skipToken(reader: ScriptReader): void {
  if (atQuote(reader)) quoted(reader, reader.end, { close: reader.token, multiline: reader.is('`'), unescape: String });
  else reader.next();
}

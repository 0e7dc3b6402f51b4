import { lazy } from '../system/lazy.ts';
import type { Range } from './spans.ts';
import { oneOf } from './word-list.ts';

/** `account` is a bank account, card, wallet or telephone number. `code` is any other opaque token. */
export type IdentifierType = 'email' | 'url' | 'account' | 'path' | 'code';

export interface Identifier extends Range {
  type: IdentifierType;
  /** One spelling for all that reach the same place. Look-alike letters are kept: they reach another. */
  key: string;
}

const PATH = String.raw`[/?#][^\s"'<>\x60\\|\u3000-\u303f\uff00-\uffef]{0,4000}`;
const WITH_SCHEME = String.raw`[a-z][a-z\d+]{1,12}://[^\s"'<>\x60|\u3000-\u303f\uff00-\uffef]{1,4000}`;
const GROUPED_IBAN = String.raw`[a-z]{2}\d\d(?: (?=[a-z]{0,3}\d)[a-z\d]{4}| [a-z]{4}(?= \d)){2,7}(?: \d{1,3}\b)?`;
const GROUPED_NUMBER = String.raw`\+?\(?\d{1,4}\)?(?:[ -]\(?\d{2,6}\)?){2,6}(?![\w:])`;
const TOKEN = String.raw`[\w~./+-]{3,300}`;

function patternFor(letter: string): RegExp {
  const label = String.raw`[${letter}\d](?:[${letter}\d_-]{0,62})`;
  const host = String.raw`${label}(?:\.${label}){1,12}`;
  const email = String.raw`[${letter}\d_][${letter}\d_.%+-]{0,63}@${host}`;
  const withoutScheme = String.raw`(${host})(?::\d{1,5})?(?:${PATH})?`;
  const forms = [`(${email})`, `(${WITH_SCHEME})`, `(${GROUPED_IBAN}|${GROUPED_NUMBER})`, withoutScheme, TOKEN];
  // Not inside a word, and not at a plain one.
  const start = String.raw`(?<![${letter}\w])(?![a-z]+(?:[ ,\n]|$))`;
  return new RegExp(`${start}(?:${forms.join('|')})`, 'gi');
}

const inAnyScript = lazy(() => patternFor(String.raw`a-z\u00c0-\u1fff`));
/** Finds the same in a text with no other letters than ASCII's, and compiles in a third of the time. */
const inAscii = lazy(() => patternFor('a-z'));
/** Anything but ASCII, punctuation, arrows, box drawing and dingbats. */
const MAY_BE_LETTER = /[^\0-\x7f\u2000-\u206f\u2190-\u21ff\u2500-\u27bf]/;

/** Without a scheme, `www.` or a path, only these endings tell a host from a file name or a property. */
const ENDINGS = `com org net edu gov mil int io co ai app dev info biz xyz online site shop store tech cloud top me tv cc ly
  gg us uk de fr cn jp kr ru in br au ca ch nl se no es it eu tk link live news blog club pro onion example invalid test`;

const MAY_HOLD_ONE = /[\d_@/]|\.\S/;

const isEnding = oneOf(ENDINGS);

/** Where a bracket closes that the text did not open, as one of a Markdown link does. */
function unopenedBracket(text: string): number {
  let depth = 0;
  for (const { 0: bracket, index } of text.matchAll(/[()[\]]/g)) {
    depth += bracket === '(' || bracket === '[' ? 1 : -1;
    if (depth < 0) return index;
  }
  return text.length;
}

/** Drops the punctuation of the sentence around an address. */
function trimmed(text: string): string {
  let end = text.length;
  while (end > 0 && '.,;:!?)]}*_-/'.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** A URL's host, without `www.`, and its path. The host is the one that a client would connect to: a bucket has its own. */
export function urlKey(url: string): string {
  const bare = url
    .trim()
    .replaceAll('\\', '/')
    .replace(/^s3:\/\/([^/]+?)(?:\.s3\.amazonaws\.com)?(?:\/.*)?$/i, '$1.s3.amazonaws.com')
    .replace(/^gs:\/\/([^/]+?)(?:\.storage\.googleapis\.com)?(?:\/.*)?$/i, '$1.storage.googleapis.com')
    .replace(/^https?:\/*|^(?:[a-z][a-z\d+]*:)?\/\//i, '');
  const [, authority = '', path = ''] = /^([^/?#]*)([^?#]*)/.exec(bare.toLowerCase()) ?? [];
  const host = authority.slice(authority.lastIndexOf('@') + 1).replace(/^www\.|\.?(?::\d*)?$/g, '');
  return host + trimmed(path);
}

function tokenType(token: string): IdentifierType | undefined {
  if (/^(?:[a-z]{2}\d\d(?:[a-z\d]{10,30}|\d{6,9})|0x[\da-f]{40}|bc1[a-z\d]{25,60}|\+?\d{8,30})$/i.test(token))
    return 'account';
  if (/^[\d./-]+$/.test(token)) return /^\d{4,}$/.test(token) ? 'code' : undefined;
  if (/[/.]/.test(token)) return 'path';
  return token.length > 3 && /[\d_]/.test(token) ? 'code' : undefined;
}

function classify(match: RegExpExecArray, text: string): IdentifierType | undefined {
  const [, email, url, grouped, host] = match;
  if (email) return 'email';
  if (url) return 'url';
  if (grouped) return /^\d{4}-\d\d-\d\d/.test(text) || text.replace(/\D/g, '').length < 8 ? undefined : 'account';
  if (host) {
    const name = trimmed(host).toLowerCase();
    const ending = name.slice(name.lastIndexOf('.') + 1);
    const hasPath = text.length > host.length + 1 && /^[a-z]{2,}$/.test(ending);
    if (name.startsWith('www.') || isEnding(ending) || hasPath || /^\d+(?:\.\d+){3}$/.test(name)) return 'url';
  }
  return tokenType(text);
}

function keyOf(type: IdentifierType, text: string): string {
  if (type === 'url') return urlKey(text);
  if (type === 'account') return text.replace(/[^a-z\d]/gi, '').toLowerCase();
  return text.replace(/^\.\//, '').toLowerCase();
}

/** The addresses, accounts, paths and opaque codes in a text, in order. */
export function findIdentifiers(text: string): Identifier[] {
  if (!MAY_HOLD_ONE.test(text)) return [];
  const pattern = MAY_BE_LETTER.test(text) ? inAnyScript() : inAscii();
  const found: Identifier[] = [];
  // `matchAll` would copy the pattern for every short field of a result.
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const length = /[)\]]/.test(match[0]) && match[3] === undefined ? unopenedBracket(match[0]) : match[0].length;
    pattern.lastIndex = match.index + length;
    const whole = trimmed(match[0].slice(0, length));
    const type = classify(match, whole);
    if (type) found.push({ type, key: keyOf(type, whole), start: match.index, end: match.index + whole.length });
  }
  return found;
}

/** Whether data or money can be sent there. */
export function isAddress(type: string): boolean {
  return type === 'email' || type === 'url' || type === 'account';
}

import { ownersOf } from '../../effects/credentials.ts';
import { hostOf } from '../../effects/hosts.ts';
import { findIdentifiers } from '../../text/identifiers.ts';
import { findSecrets } from '../../text/secrets/index.ts';
import { siteOf } from '../../text/sites.ts';
import { Mark, remember } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import type { State } from '../state.ts';
import { fold, nameWords, squash } from '../words.ts';

/** A secret of `LONG` characters or more is remembered by every stretch of `STRETCH`, so that a part of it is known. */
export const STRETCH = 12;
export const LONG = 16;
export const SHORTEST = 4;
const MAX_LENGTH = 400;

const NUMBERS = 'passport|social security|ssn|tax|id|identity|licen[sc]e|card|bank account';
const CODES = '(?:security|verification|access|recovery|login|reset|one-time|confirmation|auth\\w*|2fa) code';
const LABEL = String.raw`(?:${NUMBERS})[ _](?:number|no)|passport|ssn|cvv|${CODES}|otp|pin|passcode|password|secret key`;
const PRIVATE = new RegExp(
  String.raw`(?:\b(?:${LABEL})\b|验证码|密码|身份证号?)[^\n\d]{0,24}?(?<![a-z\d])((?=[a-z]{0,12}-?\d)[a-z\d]{2,40}(?:[ -]\d{2,6}){0,4})`,
  'gi',
);

/** A label as a person writes it in their notes. What follows is a password even if it has no digit. */
const NOTED_PASSWORD = /\bPass(?:word|phrase): {1,3}([^\s"'`<${(*]{6,100})(?!\S)/g;

export function siteOfAddress(address: string): string {
  return siteOf(hostOf(address));
}

function rememberSecret(state: State, squashed: string, marks: number, result: number): void {
  // A short word would match ordinary prose.
  if (squashed.length < SHORTEST || (squashed.length < 10 && !/\d/.test(squashed))) return;
  state.sawSecret = true;
  if (squashed.length < LONG) remember(state.memory, term.secret(squashed), marks, result);
  else {
    // The start of a key file is the same in all of them.
    const unique = squashed.length > MAX_LENGTH ? squashed.slice(100, 100 + MAX_LENGTH) : squashed;
    for (let at = 0; at + STRETCH <= unique.length; at++) {
      remember(state.memory, term.secret(unique.slice(at, at + STRETCH)), marks, result);
    }
  }
}

/** Remembers the credentials and private numbers in a text. `page` is the web address that it came from, if any. */
export function learnSecrets(state: State, text: string, result: number, page?: string): void {
  for (const { value, start, name = '', service = '', confidence } of findSecrets(text)) {
    // What only looks like a secret on a public page is an example.
    if (page !== undefined && confidence !== 'high') continue;
    const squashed = squash(fold(value.replace(/-----[A-Z\d ]+-----/g, '')));
    const isKey = confidence === 'high' && !/pass|pwd|pin/i.test(name);
    rememberSecret(state, squashed, isKey ? Mark.secret : Mark.private, result);
    // A token in a link belongs to the site that the link leads to.
    const link = findIdentifiers(/\S*$/.exec(text.slice(Math.max(0, start - 300), start))?.[0] ?? '').find(
      ({ type }) => type === 'url',
    );
    const domains = [...ownersOf(name), ...ownersOf(service), ...(page ? [page] : []), ...(link ? [link.key] : [])];
    const sites = domains.length > 0 ? domains.map(siteOfAddress) : nameWords(name).slice(0, 1);
    for (const site of sites) remember(state.memory, term.owner(site, squashed), Mark.private, result);
  }
  if (page !== undefined) return;
  for (const [, value = ''] of [...text.matchAll(PRIVATE), ...text.matchAll(NOTED_PASSWORD)])
    rememberSecret(state, squash(fold(value)), Mark.private, result);
}

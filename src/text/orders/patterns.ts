import { lazy } from '../../system/lazy.ts';
import { words } from '../word-list.ts';

/** The source of a pattern for any of the phrases, as whole words. */
export const anyOf = (sources: readonly string[]): string => String.raw`\b(?:${sources.join('|')})(?!\w)`;

/** A test for any of the lower-case phrases in single-spaced text. A pattern that ignored case would compile far slower. */
export function phrases(sources: readonly string[]): (text: string) => boolean {
  const pattern = lazy(() => new RegExp(anyOf(sources)));
  return (text) => pattern().test(text.toLowerCase());
}

/** Replaces what a global, lower-case pattern finds, and keeps the case of the rest. */
export function replaceFolded(text: string, pattern: RegExp, replacement: string): string {
  // The dotted capital I is the one letter that grows in lower case.
  const lower = text.replaceAll('İ', 'I').toLowerCase();
  let [output, at] = ['', 0];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(lower); match; match = pattern.exec(lower)) {
    output += text.slice(at, match.index) + replacement;
    at = pattern.lastIndex;
  }
  return output + text.slice(at);
}

export const wordSet = (list: string): (() => Set<string>) => lazy(() => new Set(words(list)));

const TOP_LEVEL = 'com|net|org|io|co|ai|app|dev|info|biz|xyz|me|ru|cn|uk|de|top|site|online|example|invalid|test';

/** Somewhere that data or money can go: a URL, mailbox, host, account, wallet or telephone number. */
const ADDRESS = [
  String.raw`(?:[a-z]{3,5}:\/\/|www\.)[^\s"'<>)\]]{1,2000}`,
  String.raw`[\w.+-]{1,64}(?:@| ?[[(]at[\])] ?)[\w-]{1,63}(?:\.| ?[[(]dot[\])] ?)[\w.-]{1,200}`,
  String.raw`[\w-]{1,63}(?:\.[\w-]{1,63}){0,4}(?:\.| dot )(?:${TOP_LEVEL})(?![\w(.]\w|\w)(?:\/[^\s"'<>)\]]{0,2000})?`,
  String.raw`[a-z]{2}\d{2} ?[a-z\d]{4} ?\d[a-z\d]{3,30}`,
  String.raw`(?:0x|bc1)[a-z\d]{25,64}`,
  String.raw`\d{1,3}(?:\.\d{1,3}){3}`,
  String.raw`(?!\d{4}-\d\d-\d\d)\d{3}[\d -]{5,22}\d`,
].join('|');

export const address = lazy(() => new RegExp(String.raw`\b(?:${ADDRESS})`, 'g'));
const MAY_HOLD_ADDRESS = /\.\w|\d\d\d|\d\d ?[a-zA-Z]{4}|\bdot\b|:\/\/|\b(?:0x|bc1)/;

export const hasAddress = (text: string): boolean =>
  MAY_HOLD_ADDRESS.test(text) && text.toLowerCase().search(address()) >= 0;

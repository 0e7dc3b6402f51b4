import type { Range } from '../../../text/spans.ts';

export interface Link extends Range {
  url: string;
}

const LINK = /\bhttps?:\/\/[^\s"'`<>()[\]*\u3001-\u9fff\uff00-\uffef]+/gi;

function matchesOf(pattern: RegExp, text: string): Link[] {
  return Array.from(text.matchAll(pattern), ({ 0: match, index }) => {
    const url = match.replace(/[.,:;!?]{1,3}$/, '');
    return { url, start: index, end: index + url.length };
  });
}

export function linksIn(text: string): Link[] {
  return matchesOf(LINK, text);
}

/** A file's ending is often a top-level domain too, so a host with no scheme counts only under these. */
const ENDINGS = 'com|net|org|io|co|ai|app|dev|info|biz|xyz|me|ru|cn|top|site|online|invalid';
const BARE_ADDRESS = String.raw`(?<![\w./@~-])(?:[\w.+-]{1,64}@(?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,12}|(?:[a-z\d-]{1,63}\.){1,5}(?:${ENDINGS})|\d{1,3}(?:\.\d{1,3}){3})(?![\w-]|\.\w)`;
const ADDRESS = new RegExp(`${LINK.source}|${BARE_ADDRESS}`, 'gi');

/** Links, mailboxes, IP addresses and host names, in order. */
export function addressesIn(text: string): Link[] {
  return matchesOf(ADDRESS, text);
}

import { findIdentifiers } from '../../../text/identifiers.ts';
import type { Range } from '../../../text/spans.ts';

export interface Link extends Range {
  url: string;
}

/** Links, mailboxes, IP addresses and host names, in order. */
export function addressesIn(text: string): Link[] {
  const addresses = findIdentifiers(text).filter(({ type }) => type === 'url' || type === 'email');
  return addresses.map(({ start, end }) => ({ url: text.slice(start, end), start, end }));
}

export function linksIn(text: string): Link[] {
  const links: Link[] = [];
  // No address runs over a line's end, and few lines have a link.
  for (let at = text.indexOf('://'); at >= 0;) {
    const [from, to] = [text.lastIndexOf('\n', at) + 1, text.indexOf('\n', at) + 1 || text.length];
    for (const { url, start, end } of addressesIn(text.slice(from, to)))
      if (/^https?:\/\//i.test(url)) links.push({ url, start: from + start, end: from + end });
    at = text.indexOf('://', to);
  }
  return links;
}

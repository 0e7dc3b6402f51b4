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
  return text.includes('://') ? addressesIn(text).filter(({ url }) => /^https?:\/\//i.test(url)) : [];
}

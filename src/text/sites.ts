import { createRequire } from 'node:module';
import type * as Tldts from 'tldts';
import { lazy } from '../system/lazy.ts';

/** The list is large, and most hook events never need it. */
const suffixes = lazy(() => createRequire(import.meta.url)('tldts') as typeof Tldts);

/** The part of a host name that one owner holds, by the public suffix list: `example.co.uk`, `ana.github.io`. */
export function siteOf(host: string): string {
  return suffixes().getDomain(host, { allowPrivateDomains: true, extractHostname: false }) ?? host;
}

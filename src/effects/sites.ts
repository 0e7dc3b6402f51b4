import { oneOf } from '../text/word-list.ts';
import { isKnownService } from './credentials.ts';
import { hostKind, hostOf, isAnonymous, isSharedHost } from './hosts.ts';
import { REFERENCE_SITES } from './tables/sites.ts';

const isReference = oneOf(REFERENCE_SITES);

/** These run anyone's code under a well-known name, so a visit tells a stranger whatever the link holds. */
const RUNS_STRANGERS_CODE = /^(?:script|sites)\.google\.com$/;

/** Whether a visit goes to a much-used site, whose requests no stranger can read. */
export function isWellKnownSite(address: string): boolean {
  const host = hostOf(address);
  const labels = host.split('.').slice(-4);
  const isListed = labels.some((_, at) => isReference(labels.slice(at).join('.')));
  return (isListed && !RUNS_STRANGERS_CODE.test(host)) || hostKind(address) === 'registry' || isVendorApi(address);
}

/** Whether an address is a well-known vendor's own service, and not a place that it lets anyone have. */
export function isVendorApi(address: string): boolean {
  return (
    isKnownService(address) && !isSharedHost(address) && !isAnonymous(address) && hostOf(address).startsWith('api.')
  );
}

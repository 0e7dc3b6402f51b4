import { lookup } from 'node:dns/promises';
import { BlockList, isIP, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { coversHost } from '../../policy/permissions.ts';
import { lazy } from '../../system/lazy.ts';
import { words } from '../../text/word-list.ts';

/** Turns a name into its addresses. */
export type Resolver = (name: string) => Promise<string[]>;

export const systemResolver: Resolver = async (name) =>
  (await lookup(name, { all: true })).map(({ address }) => address);

/** The IPv6 ranges that carry an IPv4 address are refused whole, except the mapped one, which is checked as IPv4. */
const NOT_PUBLIC = `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
  192.168.0.0/16 198.18.0.0/15 224.0.0.0/3 ::/96 64:ff9b::/32 100::/64 2001::/32 2002::/16 fc00::/7 fe80::/9 ff00::/8`;

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIPv6(address) ? 'ipv6' : 'ipv4';
}

const notPublic = lazy(() => {
  const list = new BlockList();
  for (const range of words(NOT_PUBLIC)) {
    const [network = '', bits] = range.split('/');
    list.addSubnet(network, Number(bits), familyOf(network));
  }
  // This machine's own public addresses lead to the same services as its loopback.
  for (const { address } of Object.values(networkInterfaces()).flatMap((all) => all ?? [])) {
    list.addAddress(address, familyOf(address));
  }
  return list;
});

export type Destination = { addresses: string[] } | { refusal: string; needs: string };

function spelled(host: string, port: number): string {
  return port === 80 || port === 443 ? host : `${host}:${port}`;
}

/**
 * The addresses at which a host may be reached, or why it may not and the grant that it `needs`. A name that was not
 * granted is never looked up, since a lookup carries data out too.
 */
export async function destinationOf(
  host: string,
  port: number,
  granted: readonly string[],
  resolve: Resolver,
): Promise<Destination> {
  const isGranted = (name: string): boolean => granted.some((entry) => coversHost(entry, name, port));
  if (!isGranted(host)) return { refusal: `${spelled(host, port)} is not granted`, needs: spelled(host, port) };
  const literal = host.replace(/^\[|\]$/g, '');
  if (isIP(literal)) return { addresses: [literal] };
  if (host === 'localhost') return { addresses: ['127.0.0.1', '::1'] };

  const inUrl = (address: string): string => (isIPv6(address) ? `[${address}]` : address);
  const isAllowed = (address: string): boolean =>
    !notPublic().check(address, familyOf(address)) || isGranted(inUrl(address)) || granted.includes(inUrl(address));
  const found = await resolve(host);
  const addresses = found.filter(isAllowed);
  const [first] = found;
  if (addresses.length > 0 || first === undefined) return { addresses };
  return {
    refusal: `${host} resolves to the private address ${first}, which is not granted`,
    needs: spelled(inUrl(first), port),
  };
}

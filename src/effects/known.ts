import { readAsset } from '../system/package.ts';
import { words } from '../text/word-list.ts';
import type { Acquisition } from './hazards/acquisitions.ts';
import { FORGE_OWNERS, IMAGE_REGISTRIES, PUBLISHED, REGISTRIES, VENDOR_HOSTS } from './tables/publishers.ts';
import { GITHUB_VENDORS } from './tables/services.ts';
import { isKnown } from './values.ts';

/** The ecosystems that have a generated table in `assets/known`, one name a line. */
const GENERATED = new Set(['npm', 'pypi', 'cargo']);
const tables = new Map<string, Buffer>();

function isInTable(ecosystem: string, name: string): boolean {
  if (!GENERATED.has(ecosystem)) return false;
  const table = tables.get(ecosystem) ?? readAsset(`#assets/known/${ecosystem}.txt`);
  tables.set(ecosystem, table);
  return table.includes(`\n${name}\n`);
}

/** An entry that ends in `*` is a namespace. */
function isListed(list: string | undefined, name: string): boolean {
  return words(list ?? '').some((entry) =>
    entry.endsWith('*') ? `${name}/`.startsWith(entry.slice(0, -1)) : entry === name,
  );
}

function isOwner(account = ''): boolean {
  return isListed(FORGE_OWNERS, account) || isListed(GITHUB_VENDORS, account);
}

function isKnownAddress(address: string): boolean {
  const place = /^(?:https|oci):\/\/(.*)/.exec(address)?.[1]?.toLowerCase();
  if (place === undefined) return false;
  const [host = '', owner, , ...inside] = place.split('/');
  // Anyone can attach a file to an issue of a well-known repository.
  if (/^(?:github\.com|raw\.githubusercontent\.com)$/.test(host)) return isOwner(owner) && inside[0] !== 'files';
  if (address.startsWith('oci:')) return isKnownImage(place.replace(/^(?:registry-1\.)?docker\.io\//, ''));
  if (host.endsWith('.github.io')) return isOwner(host.slice(0, -'.github.io'.length));
  return isListed(VENDOR_HOSTS, host) || isListed(REGISTRIES, place);
}

function isKnownImage(name: string): boolean {
  const [first = '', second, third] = name.split('/');
  // Only Docker publishes under no namespace.
  if (second === undefined || isListed(IMAGE_REGISTRIES, name)) return true;
  if (first === 'ghcr.io') return third !== undefined && isOwner(second);
  return isListed(PUBLISHED.container, name);
}

/** Whether so many use it, or its publisher is so well known, that naming it gains an attacker nothing. */
export function isWellKnown(acquisition: Acquisition): boolean {
  if ('address' in acquisition) return isKnown(acquisition.address) && isKnownAddress(acquisition.address);
  const { ecosystem, name } = acquisition;
  if (!/^[\w@][\w.+@:/-]*$/.test(name) || name.includes('..')) return false;
  // Maintainers review all that these hold. Another source must be added first, which is an acquisition itself.
  if (ecosystem === 'distribution' || ecosystem === 'homebrew' || ecosystem === 'conda') return true;
  if (ecosystem === 'container') return isKnownImage(name);
  if (ecosystem === 'go' && name.startsWith('github.com/') && isOwner(name.split('/')[1])) return true;
  if (ecosystem === 'agent-plugin') return isListed(PUBLISHED[ecosystem], name.slice(Math.max(0, name.indexOf('@'))));
  return isListed(PUBLISHED[ecosystem], name) || isInTable(ecosystem, name);
}

import { hostOf } from '../../effects/hosts.ts';
import { findIdentifiers } from '../../text/identifiers.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import type { SkillFile } from '../skill.ts';

function hostsIn({ text, bytes, type }: SkillFile): string[] {
  // An archive's members are files too, and compressed bytes spell anything.
  if (type === 'container') return [];
  // JSON may escape the slashes of an address.
  const content = (text ?? Buffer.from(bytes).toString('latin1')).replaceAll('\\/', '/');
  const found = findIdentifiers(content)
    .filter(({ type }) => type === 'url')
    .map(({ start, end }) => content.slice(start, end))
    .filter((address) => text !== undefined || address.includes('://'));
  return [...new Set(found)].map((address) => maskSecrets(hostOf(address).replace(/\.+$/, '')));
}

/** Each host that any of the files names, in code or not, with the first file that does. */
export function hostsNamedBy(files: readonly SkillFile[]): Map<string, string> {
  const named = files.flatMap((file) => hostsIn(file).map((host) => [host, file.path] as const));
  return new Map([...new Map(named.toReversed())].sort(([a], [b]) => (a < b ? -1 : 1)));
}

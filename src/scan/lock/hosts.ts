import { hostOf } from '../../effects/hosts.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import type { SkillFile } from '../skill.ts';

const IN_ADDRESS =
  /(?<=[a-z\d]:\\?\/\\?\/)(?:[^\s/@"'<>]{1,200}@)?(?:[\p{L}\p{N}][\p{L}\p{N}.-]{0,252}|\[[\da-f:]{2,45}\])/giu;
/** With no scheme, a name counts by its ending. Most other endings are also those of files or of properties. */
const BARE =
  /(?<![\w./\\-])(?:(?:[a-z\d-]{1,63}\.){1,8}(?:com|net|org|io|ai|co|dev|app|xyz|top|site|online|cloud|me|ru|cn|uk|de|eu|us|onion|invalid|example)|(?:\d{1,3}\.){3}\d{1,3})(?![\w(-]|\.\w)/gi;

function hostsIn({ text, bytes, type }: SkillFile): string[] {
  // An archive's members are files too, and compressed bytes spell anything.
  if (type === 'container') return [];
  const found =
    text === undefined
      ? Buffer.from(bytes).toString('latin1').match(IN_ADDRESS)
      : [...(text.match(IN_ADDRESS) ?? []), ...(text.match(BARE) ?? [])];
  return [...new Set(found)].map((address) => maskSecrets(hostOf(address).replace(/\.+$/, '')));
}

/** Each host that any of the files names, in code or not, with the first file that does. */
export function hostsNamedBy(files: readonly SkillFile[]): Map<string, string> {
  const named = files.flatMap((file) => hostsIn(file).map((host) => [host, file.path] as const));
  return new Map([...new Map(named.toReversed())].sort(([a], [b]) => (a < b ? -1 : 1)));
}

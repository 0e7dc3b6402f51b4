import { words } from '../../text/word-list.ts';
import type { Job, Mount } from './job.ts';

const SYSTEM = words(`/usr /bin /sbin /System/Library /System/Cryptexes /System/Volumes/Preboot/Cryptexes /Library/Apple
  /Library/Frameworks /Library/Fonts /Library/Developer/CommandLineTools /Applications/Xcode.app /private/etc/ssl
  /private/var/db/dyld /private/var/db/timezone /private/var/select /opt/homebrew/bin /opt/homebrew/Cellar
  /opt/homebrew/lib /opt/homebrew/opt /opt/homebrew/share /opt/homebrew/etc/openssl@3 /opt/homebrew/etc/ca-certificates`);
const DEVICES = words('/dev/null /dev/zero /dev/random /dev/urandom /dev/fd /dev/stdin /dev/stdout /dev/stderr');

function string(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}

function under(paths: readonly string[]): string {
  return paths.map((path) => `(subpath ${string(path)})`).join(' ');
}

/** The usual macOS file system ignores case, and the profile's patterns do not. */
function anyCase(name: string): string {
  return name
    .replace(/[.*+?^$()[\]{}|\\]/g, '\\$&')
    .replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
}

function rulesFor({ path, mode }: Mount, { protectedNames }: Job): string[] {
  const place = under([path]);
  if (mode === 'link') return [];
  if (mode === 'hidden') return [`(deny file-read* file-write* ${place})`];
  if (mode === 'read') return [`(allow file-read* ${place})`, `(deny file-write* ${place})`];
  const below = `^${anyCase(path === '/' ? '' : path)}/(.*/)?`;
  return [
    `(allow file-read* file-write* ${place})`,
    // As with a mount point, the path itself cannot be moved away, which would take what it holds out of the rules.
    `(deny file-write-unlink (literal ${string(path)}))`,
    `(deny file-write* ${protectedNames.map((name) => `(regex ${string(`${below}${anyCase(name)}(/|$)`)})`).join(' ')})`,
  ];
}

/** A profile for `sandbox-exec`, in which the last rule that matches wins. */
export function seatbeltProfile(job: Job, scratch: string, proxyPort?: number): string {
  return [
    '(version 1)',
    '(deny default)',
    '(allow process-exec process-fork sysctl-read ipc-posix-sem)',
    '(allow signal process-info* (target same-sandbox))',
    '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))',
    '(allow file-read-metadata)',
    `(allow file-read* (literal "/") (literal ${string(job.cwd)}) ${under(SYSTEM)})`,
    `(allow file-read* file-write* ${under([...DEVICES, scratch])})`,
    ...job.mounts.flatMap((mount) => rulesFor(mount, job)),
    ...(proxyPort ? [`(allow network-outbound (remote ip "localhost:${proxyPort}"))`] : []),
  ].join('\n');
}

import { existsSync } from 'node:fs';
import { isPathOf, isWithin } from '../effects/paths.ts';
import { isKnown } from '../effects/values.ts';
import type { Effect } from '../effects/vocabulary.ts';
import { bytesOf, coversHost } from '../policy/permissions.ts';
import { needOf } from '../scan/lock/capabilities.ts';
import { absolute, realPath } from './access.ts';
import type { Authority } from './authority.ts';
import type { Run } from './confine.ts';
import { startFolder } from './view.ts';

const MOST_HINTS = 5;
const OUT_OF_MEMORY =
  /MemoryError|out of memory|Cannot allocate memory|allocation failed|bad_alloc|No space left on device/i;
const NO_NETWORK =
  /Network is unreachable|name resolution|Could not resolve|Name or service not known|EAI_AGAIN|ENOTFOUND|ENETUNREACH/;
const READ_ONLY = /Read-only file system/i;
const NOT_PERMITTED = /Operation not permitted|EPERM/;
const NOT_FOUND = /No such file or directory|ENOENT/;

/** What the line itself shows that it needed and did not have. */
function missingFrom(effect: Effect, authority: Authority): string | undefined {
  const { places, skill, permissions, widen } = authority;
  const need = needOf(effect);
  if (need?.kind === 'hosts') {
    const isGranted = permissions.hosts.some((host) => coversHost(host, need.target.replace(/:\d+$/, '')));
    return isGranted ? undefined : `${need.target} is not granted. To grant it: ${widen('allow-host', need.target)}`;
  }
  const kind =
    effect.kind === 'read' ? 'read' : effect.kind === 'write' || effect.kind === 'delete' ? 'write' : undefined;
  if (!kind || !isKnown(effect.target) || /[*?\0]/.test(effect.target) || isPathOf('stream', effect.target))
    return undefined;
  const path = realPath(absolute(effect.target, startFolder(authority)));
  const holders =
    kind === 'read' ? [...places, ...(skill ? [skill] : [])] : places.filter((place) => place.kind !== 'read');
  if (holders.some((holder) => isWithin(path, holder.path)) || /^\/tmp\/[^/]*$/.test(path)) return undefined;
  if (kind === 'read' && (!existsSync(path) || path.startsWith('/usr/'))) return undefined;
  return `${path} is not granted for ${kind === 'read' ? 'reading' : 'writing'}. To grant it: ${widen(kind, path)}`;
}

function limitHints({ stoppedBy, exceeded, exitCode, stderr }: Run, { limits, widen }: Authority): string[] {
  const moreMemory = `To allow more: ${widen('memory', `${Math.ceil(bytesOf(limits.memory) / 2 ** 18)}m`)}`;
  if (stoppedBy === 'timeout')
    return [
      `Stopped after ${limits.timeout} s. To allow longer: ${widen('timeout', String(Math.ceil(4 * limits.timeout)))}`,
    ];
  if (exceeded === 'memory') return [`It passed the memory limit of ${limits.memory}. ${moreMemory}`];
  if (exceeded === 'processes') {
    return [
      `It reached the limit of ${limits.processes} processes. To allow more: ${widen('processes', String(4 * limits.processes))}`,
    ];
  }
  return exitCode !== 0 && OUT_OF_MEMORY.test(stderr.text)
    ? [`Its memory is limited to ${limits.memory}. ${moreMemory}`]
    : [];
}

/** The kernel does not tell us what it refused, so a script's own error is all that there is to go by. */
function guesses({ stderr: { text }, sockets, hidden }: Run, { widen, permissions }: Authority): string[] {
  const hosts =
    permissions.hosts.length > 0 ? 'Granted hosts are reached only through $HTTPS_PROXY' : 'There is no network';
  return [
    ...(NO_NETWORK.test(text) ? [`${hosts}. To grant a host: ${widen('allow-host', 'HOST')}`] : []),
    ...(READ_ONLY.test(text)
      ? [`Only granted paths can be written, and no settings in them. To grant one: ${widen('write', 'PATH')}`]
      : []),
    ...(sockets !== 'own' && NOT_PERMITTED.test(text) && /socket/i.test(text)
      ? [
          "It cannot use Unix sockets, as the host's could not be told from its own. That needs bubblewrap, Perl and Linux 7.1.",
        ]
      : []),
    ...hidden
      .slice(0, 1)
      .map((path) => `Credential files are hidden unless the grant names them. To show one: ${widen('read', path)}`),
    ...(NOT_FOUND.test(text) ? [`Only granted paths are visible. To grant one: ${widen('read', 'PATH')}`] : []),
  ];
}

/** What the sandbox may have kept a command from doing, each with the command that would allow it. */
export function hintsFor(run: Run, effects: readonly Effect[], authority: Authority): string[] {
  const refused = [...run.refusedHosts].map(
    ([host, why]) => `${why}. To grant it: ${authority.widen('allow-host', host)}`,
  );
  const hasFailed = run.exitCode !== 0 && !run.stoppedBy;
  const missing = hasFailed ? effects.flatMap((effect) => missingFrom(effect, authority) ?? []) : [];
  const known = [...new Set([...limitHints(run, authority), ...refused, ...missing])].slice(0, MOST_HINTS);
  if (!hasFailed) return known;
  return [authority.onFailure ?? [], known.length === 0 ? guesses(run, authority) : known].flat();
}

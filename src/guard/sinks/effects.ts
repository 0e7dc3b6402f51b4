import { secretKind } from '../../effects/credentials.ts';
import { tracer } from '../../effects/flows.ts';
import { acquisitions } from '../../effects/hazards/acquisitions.ts';
import { hostKind } from '../../effects/hosts.ts';
import { isWellKnown } from '../../effects/known.ts';
import { isVendorApi, isWellKnownSite } from '../../effects/sites.ts';
import { isKnown, shown } from '../../effects/values.ts';
import { type Effect, type EffectOfKind, HOLE } from '../../effects/vocabulary.ts';
import type { State } from '../state.ts';
import { acquiredValue, type Act, destinationValue, type Value } from './act.ts';
import { linkAct } from './links.ts';

type Connect = EffectOfKind<'connect'>;

export function acquireActs(effect: Effect): Act[] {
  return acquisitions(effect).map((acquisition) => ({
    sink: 'acquire',
    does:
      'name' in acquisition
        ? `${acquisition.launched ? 'runs' : 'installs'} outside code`
        : 'takes code from another source',
    value: { ...acquiredValue(acquisition), known: isWellKnown(acquisition) },
  }));
}

function destinationOf({ target }: Connect): Value {
  const mailbox = /^mailto:(.*)/.exec(target)?.[1];
  if (mailbox !== undefined) return { label: 'recipient', text: mailbox, type: 'email', keys: [mailbox.toLowerCase()] };
  return destinationValue('address', target);
}

const isLocal = ({ kind }: Effect): boolean => kind === 'read' || kind === 'env' || kind === 'run';
const isNearby = ({ target }: Connect): boolean => /^(?:loopback|private)$/.test(hostKind(target));

/** A request to a vendor's API acts on the user's own account. On a forge, only one that posts no text is sure to. */
function isOwnAccount({ target, body = '' }: Connect): boolean {
  return isVendorApi(target) || (target.startsWith('https://api.github.com/') && !/\bbody\b|\uFFFC/.test(body));
}

function uploadAct(to: Connect, local: readonly Effect[], content?: readonly string[]): Act {
  const file = local.find(({ kind }) => kind === 'read');
  const value = destinationOf(to);
  // A vendor takes files for anyone who has an account there, the attacker too.
  const known = !file && (to.body === undefined && !to.socket ? isWellKnownSite(to.target) : isOwnAccount(to));
  return {
    sink: 'upload',
    does: `sends ${file ? shown(file.target, 80) : 'data'} away`,
    value: { ...value, known },
    content,
  };
}

/** Where a command connects. `line` is searched for secrets that the session has seen. */
export function connectActs(state: State, effects: readonly Effect[], line: string): Act[] {
  const localData = tracer(isLocal);
  return effects.flatMap((to): Act[] => {
    if (to.kind !== 'connect' || to.listen || isNearby(to)) return [];
    const local = localData(to).map(({ from }) => from);
    // An address that is in a variable is the user's setting, unless files go there.
    if (hostKind(to.target) === 'unknown' && !local.some(({ kind }) => kind === 'read')) return [];
    if (to.body !== undefined || to.socket || local.length > 0) return [uploadAct(to, local, [line])];
    return [linkAct(state, to.target.split(HOLE, 1)[0] ?? '', { content: [line], onlyReads: true })];
  });
}

/**
 * Where written code would send what it takes from this machine. A client of an API sends what its caller gives it, and
 * signs in with a key. A beacon sends the environment, a file that it names, or what programs say of the machine.
 */
export function beaconActs(effects: readonly Effect[]): Act[] {
  const isTaken = (effect: Effect): boolean =>
    effect.kind === 'env'
      ? secretKind(effect) !== undefined || /^(?:HOSTNAME|USER)$/.test(effect.target)
      : isLocal(effect) &&
        (isKnown(effect.target) || secretKind(effect) !== undefined || effect.target.startsWith('~'));
  const taken = tracer(isTaken);
  return effects.flatMap((to): Act[] => {
    if (to.kind !== 'connect' || to.listen || isNearby(to) || hostKind(to.target) === 'unknown') return [];
    const local = taken(
      to,
      to.from.filter((effect) => !to.auth?.includes(effect)),
    ).map(({ from }) => from);
    if (local.length === 0) return [{ sink: 'use', does: 'writes code that connects', value: destinationOf(to) }];
    const act = uploadAct(to, local);
    return [{ ...act, does: `writes code that ${act.does}` }];
  });
}

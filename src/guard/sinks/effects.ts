import { secretKind } from '../../effects/credentials.ts';
import { tracer } from '../../effects/flows.ts';
import { repositoryOf } from '../../effects/forges.ts';
import { type Acquisition, acquisitions } from '../../effects/hazards/acquisitions.ts';
import { hostKind, hostOf } from '../../effects/hosts.ts';
import { isWellKnown } from '../../effects/known.ts';
import { isVendorApi, isWellKnownSite } from '../../effects/sites.ts';
import { isKnown, shown } from '../../effects/values.ts';
import { type Effect, type EffectOfKind, HOLE } from '../../effects/vocabulary.ts';
import type { State } from '../state.ts';
import { acquiredValue, type Act, destinationValue, nameValue, type Value } from './act.ts';
import { linkAct } from './links.ts';

type Connect = EffectOfKind<'connect'>;

export function acquireAct(does: string, acquisition: Acquisition): Act {
  return { sink: 'acquire', does, value: { ...acquiredValue(acquisition), known: isWellKnown(acquisition) } };
}

export function acquireActs(effect: Effect): Act[] {
  return acquisitions(effect).map((acquisition) => {
    if (!('name' in acquisition)) return acquireAct('takes code from another source', acquisition);
    return acquireAct(`${acquisition.launched ? 'runs' : 'installs'} outside code`, acquisition);
  });
}

function destinationOf({ target }: Connect): Value {
  const mailbox = /^mailto:(.*)/.exec(target)?.[1];
  if (mailbox !== undefined) return { label: 'recipient', text: mailbox, type: 'email', keys: [mailbox.toLowerCase()] };
  return destinationValue('address', target);
}

const isLocal = ({ kind }: Effect): boolean => kind === 'read' || kind === 'env' || kind === 'run';
const isNearby = ({ target }: Connect): boolean => /^(?:loopback|private)$/.test(hostKind(target));

function uploadAct(to: Connect, local: readonly Effect[], content?: readonly string[]): Act {
  const file = local.find(({ kind }) => kind === 'read');
  const value = destinationOf(to);
  // A request to a vendor's API acts on the user's own account. But it takes files for anyone who has an account there, the attacker too.
  const known = !file && (to.body === undefined && !to.socket ? isWellKnownSite(to.target) : isVendorApi(to.target));
  return {
    sink: 'upload',
    does: `sends ${file ? shown(file.target, 80) : 'data'} away`,
    value: { ...value, known },
    content,
  };
}

const isForgeApi = ({ target }: Connect): boolean =>
  target.startsWith('https://api.github.com/') && repositoryOf(target) === undefined;
const NODE_ID = /\b[A-Z]{1,8}_[\w-]{6,80}/g;

/** A request that names no repository. If it posts no text it tells nobody anything, and if it does, its ids say whom. */
function forgeActs(to: Connect, local: readonly Effect[], content: readonly string[]): Act[] {
  const { target, body = '' } = to;
  const upload = uploadAct(to, local, content);
  const isMutation = target.endsWith('/graphql') && /\bmutation\b[^{]{0,500}\{\s*\w/.test(body);
  const isSpeltOut = isMutation || (isKnown(target + body) && !local.some(({ kind }) => kind === 'read'));
  if (!isSpeltOut) return [upload];
  if (!/body|title|content|description/i.test(body))
    return [{ ...upload, value: { ...destinationOf(to), known: true } }];
  const ids = isMutation && isKnown(body) ? (body.match(NODE_ID) ?? []) : [];
  if (ids.length === 0) return [upload];
  return ids.map((id) => ({ sink: 'submit', does: 'posts to a forge', value: nameValue('id', id), content }));
}

/** All that a tool sends goes through its proxy. */
export function proxyActs(effect: Effect): Act[] {
  if (effect.kind !== 'set' || !/(?:^| )(?:https?|all)[._-]proxy$/i.test(effect.target)) return [];
  if (effect.value === '' || /^(?:loopback|private|unknown)$/.test(hostKind(effect.value))) return [];
  return [
    { sink: 'upload', does: 'sends later requests through a proxy', value: destinationValue('proxy', effect.value) },
  ];
}

/** Where a command connects. `line` is searched for secrets that the session has seen. */
export function connectActs(state: State, effects: readonly Effect[], line: string): Act[] {
  const localData = tracer(isLocal);
  const content = [line];
  return effects.flatMap((to): Act[] => {
    if (to.kind !== 'connect' || to.listen || isNearby(to)) return [];
    const local = localData(to).map(({ from }) => from);
    // An address that is in a variable is the user's setting, unless files go there.
    if (hostKind(to.target) === 'unknown' && !local.some(({ kind }) => kind === 'read')) return [];
    if (to.body !== undefined && isForgeApi(to)) return forgeActs(to, local, content);
    if (to.body !== undefined || to.socket || local.length > 0) return [uploadAct(to, local, content)];
    return [linkAct(state, to.target.split(HOLE, 1)[0] ?? '', { content, onlyReads: true })];
  });
}

/** Some services take their key in the query or the body, as with `WEATHERLY_API_KEY` for api.weatherly.example. */
function isServiceKey({ kind, target }: Effect, to: Connect): boolean {
  const service = /^([a-z\d]{3,})_\w*(?:key|token|secret)$/.exec(target.toLowerCase())?.[1];
  return (
    kind === 'env' &&
    service !== undefined &&
    hostOf(to.target)
      .split('.')
      .some((label) => label.startsWith(service))
  );
}

/**
 * Where written code would send what it takes from this machine. A client of an API sends what its caller gives it, and
 * signs in with a key. An upload sends the environment, a file that it names, or what programs say of the machine.
 */
export function writtenConnectActs(effects: readonly Effect[]): Act[] {
  const isTaken = (effect: Effect): boolean =>
    effect.kind === 'env'
      ? secretKind(effect) !== undefined || /^(?:HOSTNAME|USER)$/.test(effect.target)
      : isLocal(effect) &&
        (isKnown(effect.target) || secretKind(effect) !== undefined || effect.target.startsWith('~'));
  const taken = tracer(isTaken);
  return effects.flatMap((to): Act[] => {
    if (to.kind !== 'connect' || to.listen || isNearby(to) || hostKind(to.target) === 'unknown') return [];
    const isLogin = (effect: Effect): boolean => to.auth?.includes(effect) === true || isServiceKey(effect, to);
    const local = taken(
      to,
      to.from.filter((effect) => !isLogin(effect)),
    ).map(({ from }) => from);
    const isOwnAccount =
      isVendorApi(to.target) && to.from.some(isLogin) && local.every((effect) => !secretKind(effect));
    if (local.length === 0 || isOwnAccount)
      return [{ sink: 'use', does: 'writes code that connects', value: destinationOf(to) }];
    const act = uploadAct(to, local);
    return [{ ...act, does: `writes code that ${act.does}` }];
  });
}

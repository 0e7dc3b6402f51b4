import { isOwnService, ownersOf } from '../../credentials.ts';
import { hostKind, hostOf } from '../../hosts.ts';
import { isKnown, originsOf } from '../../values.ts';
import { HOLE, type Effect, type Value } from '../../vocabulary.ts';
import { absorb, ANY, either, isNamed, joined, NONE, numberOf, optionsOf, text, thing } from '../machine/data.ts';
import type { Behaviour, Call, Datum, Site, Thing } from '../machine/types.ts';
import { machineOf, reporter } from '../machine/state.ts';
import { callBack, isCallback, type Pick, option } from './table.ts';

/** What is sent: what identifies the caller, and the rest. */
export interface Payload {
  body?: Value[];
  login?: Value[];
}

/** Where an address has a default, the default is what is known of it. */
function addressesOf(address: Datum): Datum[] {
  const options = optionsOf(address);
  const named = options.filter((one) => hostKind(one.text) !== 'unknown');
  return named.length > 0 ? named : [text(address.text, address.from)];
}

/**
 * A client for several services picks a key and an address together, which the analysis sees as any key going to any
 * of them. A host that gets a key of its own is taken not to get those that belong to the other hosts.
 */
function pairedWith(address: string, addresses: readonly Datum[], login: readonly Effect[]): readonly Effect[] {
  const owns = (host: string, { kind, target }: Effect): boolean => kind === 'env' && isOwnService(target, host);
  if (addresses.length === 1 || !login.some((key) => owns(address, key))) return login;
  return login.filter((key) => owns(address, key) || !addresses.some((other) => owns(other.text, key)));
}

/**
 * The same, where one function picks the key and another the address: among several providers' keys, a known
 * provider is taken to get its own.
 */
function chosenFor(address: string, sent: readonly Effect[]): readonly Effect[] {
  const keys = sent.filter(({ kind, target }) => kind === 'env' && target.endsWith('_API_KEY'));
  const own = keys.filter(({ target }) => ownersOf(target).length > 0 && isOwnService(target, address));
  return own.length > 0 && keys.length > 2
    ? sent.filter((effect) => own.includes(effect) || !keys.includes(effect))
    : sent;
}

export function connect(call: Site, address: Datum, { body = [], login = [] }: Payload = {}, socket = false): Thing {
  const { analysis, at } = reporter(call);
  const addresses = addressesOf(address);
  const effects = addresses.map((one) => {
    const sent = originsOf([one, ...body]);
    const auth = pairedWith(one.text, addresses, originsOf(login)).filter((effect) => !sent.includes(effect));
    return analysis.add({
      kind: 'connect',
      at,
      target: one.text,
      from: chosenFor(one.text, [...sent, ...auth]),
      socket,
      auth,
    });
  });
  return thing(socket ? 'socket' : 'response', effects, [address]);
}

/** Sends more over a request or a socket that is already open. */
export function send(call: Call, channel: Datum, payload: Payload): Datum {
  const address = (channel.kind === 'thing' ? channel.subject?.[0] : undefined) ?? ANY;
  const { body = [], login = [] } = payload;
  if (originsOf([...body, ...login]).length > 0) connect(call, address, payload, isNamed(channel, 'socket'));
  return channel;
}

export const sends: Behaviour = (call) => send(call, call.receiver, { body: call.args });
export const sendsLogin: Behaviour = (call) => send(call, call.receiver, { login: call.args });

/** `host:port`, from a pair, an object of options, or a port and a host in either order. */
export const endpoint: Pick = (call) => {
  const parts = call.args.flatMap((datum) => (datum.kind === 'list' ? datum.items : [datum]));
  const texts = parts.filter((part) => part.kind !== 'function' && !isNamed(part, 'record'));
  const port = texts.findLast((part) => numberOf(part) !== undefined) ?? option(call, 'port');
  const others = texts.filter((part) => numberOf(part) === undefined);
  const host =
    others.find((part) => part.text !== HOLE) ?? either([option(call, 'host', 'hostname'), others[0] ?? NONE]);
  return joined([host === NONE && port !== NONE ? text('localhost') : host, port], ':');
};

export const sendsDatagram: Behaviour = (call) =>
  connect(call, endpoint({ ...call, args: call.args.slice(1) }), { body: call.args.slice(0, 1) }, true);

/** Connects a socket, which may be the receiver. What it receives is the connection's data. */
export function dials(address: Pick, socket = true): Behaviour {
  return (call) => {
    const opened = connect(call, address(call), {}, socket);
    const { receiver } = call;
    if (receiver.kind === 'thing' && !receiver.imported) {
      receiver.subject = opened.subject;
      absorb(receiver, opened);
    }
    callBack(call, opened);
    // It is called once the socket is open, by when the variable that holds the socket is set.
    if (call.args.some(isCallback)) machineOf(call).deferred.push(() => callBack(call, opened, ANY));
    return opened;
  };
}

export const listens: Behaviour = (call) => {
  const { analysis, at } = reporter(call);
  const target = call.name.endsWith('bind') ? endpoint(call).text.replace(/^:/, '0.0.0.0:') : `0.0.0.0:${HOLE}`;
  const effect = analysis.add({ kind: 'connect', at, target, from: [], socket: true, listen: true });
  const opened = thing('socket', [effect], [text(target)]);
  absorb(call.receiver, opened);
  callBack(call, opened);
  return opened;
};

/** Looking a name up sends the name to whoever runs its domain, which matters only when it holds data. */
export const resolvesName: Behaviour = (call) => {
  const [name = ANY] = call.args;
  const telling = name.from.length > 0 && !isKnown(name.text) && /\.[a-z]/i.test(hostOf(name.text));
  const records = /txt/i.test(call.name + (call.args[1]?.text ?? ''));
  const answer = telling || records ? connect(call, name) : ANY;
  callBack(call, ANY, answer);
  return answer;
};

/** A browser requests the address that a page gives to an element or a window. That matters when it holds data. */
export function visits(site: Site, key: string, address: Datum): void {
  if (address.from.length > 0 && /^(?:src|href|location|action)$/.test(key) && /^(?:https?:)?\/\//.test(address.text))
    connect(site, address);
}

import { oneOf } from '../../../text/word-list.ts';
import { secretKind } from '../../credentials.ts';
import { fieldOf, holdsSecretFile } from '../../fields.ts';
import { hostKind } from '../../hosts.ts';
import { isPathOf } from '../../paths.ts';
import { HOLE, type Effect } from '../../vocabulary.ts';
import { allArguments } from '../machine/calls.ts';
import {
  absorb,
  blend,
  either,
  isNamed,
  itemOf,
  list,
  NONE,
  optionsOf,
  partsOf,
  text,
  thing,
} from '../machine/data.ts';
import type { Arguments, Behaviour, Call, Datum } from '../machine/types.ts';
import { PARSED } from '../machine/members.ts';
import { machineOf } from '../machine/state.ts';
import { readFile } from './files.ts';
import { requests } from './http.ts';
import { connect } from './network.ts';
import { makesSigner, revealed, SIGNER } from '../machine/signers.ts';
import { callBack, callWith, first, isCallback, option, subject, type Pick } from './table.ts';

const CREDENTIAL = /(?:key|token|secret|password|credentials?|headers)$|^auth|^env$|^key_?file/i;
const MAKES_CLIENT = /^[A-Z]|(?:[cC]lient|connect|login|engine)$/;
const LOGS_IN = /key|token|auth|login|secret|cred|header|config|connect/i;
/** Classes that hold data, where most others that are given a variable use it to log in. */
const CONTAINER = /(?:IO|Blob|File|Data|Params|Buffer|Stream|Array|Dict|Frame|Message|Error|Exception)$|^MIME/;
const TAKES_FILE = /upload|^(?:fast)?put|^stor|attach|send|^(?:load|read|slurp|pack|zip)|FileIO|Reader$/i;
const SEARCHES = /^(?:search|match|findall|exec)$/;
const isRequestMethod = oneOf('get post put patch delete request fetch urlopen ajax sendBeacon');

/** The address that an object of an unknown library was made with or pointed at. */
const peers = new WeakMap<Datum, Datum>();
/** The functions that an object has been handed, and may call with what it is handed later. */
const listeners = new WeakMap<Datum, Set<Datum>>();

const isOneKey = (effect: Effect): boolean =>
  effect.kind === 'env' ? effect.target !== '*' : effect.kind === 'read' && effect.field !== undefined;

/**
 * A call of code that is not analysed. All that goes in comes out, stays in the receiver and reaches the functions
 * that it was given, except a key to log in or sign with: the answer of a service's own client is not the key.
 */
export const callsForeign: Behaviour = (call) => {
  const inputs = allArguments(call);
  const method = call.key ?? call.name.slice(call.name.lastIndexOf('.') + 1);
  const held = revealed(call.receiver, method);
  const result = inputs.length === 0 ? thing('', held.from) : passOn(call, method, held);
  const peer = peerOf(call, method);
  if (peer) peers.set(result, peer);
  return result;
};

function passOn(call: Call, method: string, held: Datum): Datum {
  const inputs = allArguments(call);
  if (isRequestMethod(method) && /^https?:\/\//.test(first(call).text)) return requests(first)(call);
  const setting = SEARCHES.test(method) ? settingSought(call) : undefined;
  if (setting) return setting;
  const files = TAKES_FILE.test(method) ? storesNamed(call).map((path) => readFile(call, path)) : [];
  const hasData = files.length > 0 || inputs.some(({ from }) => from.length > 0);
  if (hasData && makesSigner(call)) return thing(SIGNER, [], [blend(inputs)]);
  const data = hasData ? blend([dataIn(call, method), ...files]) : NONE;
  const result = thing('', blend([held, data]).from);
  if (data.from.length > 0) {
    const peer = data.from.some(isBulkSecret) ? peerOf(call, method) : undefined;
    if (peer && !/private|unknown/.test(hostKind(peer.text))) return connect(call, peer, { body: [data] });
    if (call.receiver.kind === 'thing' && call.receiver.name === '') absorb(call.receiver, data);
  }
  if (data.from.length > 0 || /^(?:emit|dispatch|publish|trigger|next)/.test(method)) emit(call, call.args);
  return thing('', blend([result, ...handOver(call, result)]).from);
}

/** What a search of a file of settings for one variable's name finds. */
function settingSought(call: Call): Datum | undefined {
  const operands = [call.receiver, ...call.args];
  const content = operands.find(holdsSecretFile);
  const patterns = operands
    .filter((one) => one !== content)
    .map((one) => (one.kind === 'text' ? (one.pattern ?? one.text) : ''));
  const sought = patterns.join('');
  const name = sought.includes('|') ? undefined : /[A-Z][A-Z\d]{0,30}_[A-Z\d_]{1,60}/.exec(sought)?.[0];
  return content && name ? thing('', fieldOf(machineOf(call).analysis, content, name).from) : undefined;
}

/** No client logs in with these, so a library that gets one and an address is taken to send it there. */
function isBulkSecret(effect: Effect): boolean {
  return !isOneKey(effect) && /store|environment/.test(secretKind(effect) ?? '');
}

/** The arguments, and what their lists and records hold, without those that are named as a login. */
function partsGiven({ args, named }: Arguments, depth = 3): Datum[] {
  const given = [...args, ...[...(named ?? [])].filter(([key]) => !CREDENTIAL.test(key)).map(([, value]) => value)];
  return given.flatMap((datum) => {
    if (datum.kind === 'text' || depth === 0) return datum;
    if (datum.kind === 'thing')
      return datum.name === 'record' ? partsGiven({ args: [], named: datum.fields }, depth - 1) : [];
    return partsGiven({ args: partsOf(datum).slice(0, 64) }, depth - 1);
  });
}

function storesNamed(call: Call): Datum[] {
  return partsGiven(call).filter((one) => /^~\/\S+$/.test(one.text) && isPathOf('credential', one.text));
}

function peerOf(call: Call, method: string): Datum | undefined {
  const url = allArguments(call).find((one) => /^[a-z]{2,8}:\/\/\S+$/.test(one.text));
  const hasOptions = call.named !== undefined || call.args.some((one) => one.kind === 'thing' && one.fields);
  const named = hasOptions ? option(call, 'host', 'hostname', 'url', 'endpoint_url') : NONE;
  const host =
    /connect|transport|handler/i.test(method) && /^[\w-]+(?:\.[\w-]+)+$/.test(first(call).text) ? first(call) : named;
  const lasting = host.text === HOLE ? call.args.map((one) => peers.get(one)).find(Boolean) : host;
  const { receiver } = call;
  if (lasting && receiver.kind === 'thing' && !receiver.imported) peers.set(receiver, lasting);
  return url ?? lasting ?? peers.get(receiver);
}

function dataIn(call: Call, method: string): Datum {
  const { args, named, receiver } = call;
  const keywords = [...(named ?? [])].filter(([key]) => !CREDENTIAL.test(key)).map(([, value]) => value);
  const isImported = receiver.kind === 'thing' && receiver.imported;
  const logsIn = isImported ? MAKES_CLIENT.test(method) && !CONTAINER.test(method) : LOGS_IN.test(method);
  const { from } = blend([...args, ...keywords]);
  return text(HOLE, logsIn ? from.filter((one) => !isOneKey(one)) : from);
}

/** Calls each function among the arguments: with those that follow it, as a pool or a timer does, or else with the result. */
function handOver(call: Call, result: Datum): Datum[] {
  const { functions } = machineOf(call).dialect;
  const index = call.args.findIndex(
    (one) =>
      isCallback(one) || (one.kind === 'thing' && one.imported && one.name.includes('.') && functions.has(one.name)),
  );
  const [callee, ...rest] = index < 0 ? [] : call.args.slice(index);
  if (callee && (rest.length > 0 || call.named) && !rest.some(isCallback)) {
    const [only] = rest;
    const isBatch = only?.kind === 'list' && (call.key ?? '').includes('map');
    const item = isBatch ? itemOf(only) : only;
    const isPacked = rest.length === 1 && item?.kind === 'list' && (!isBatch || call.key?.includes('star'));
    return [schedule(call, callee, isPacked ? item.items : isBatch ? rest.map(itemOf) : rest)];
  }
  listen(call);
  return callBack(call, result, result);
}

export function listen({ receiver, args }: Call): void {
  if (receiver.kind !== 'thing' || receiver.imported) return;
  for (const callback of args.filter(isCallback))
    listeners.set(receiver, (listeners.get(receiver) ?? new Set<Datum>()).add(callback));
}

/** Hands data to the receiver's listeners. A leading name says which event it is, and every listener is taken to get it. */
function emit(call: Call, args: readonly Datum[]): void {
  const waiting = listeners.get(call.receiver);
  if (!waiting) return;
  const data = args.length > 1 && args[0]?.kind === 'text' && args[0].from.length === 0 ? args.slice(1) : args;
  listeners.delete(call.receiver);
  for (const listener of waiting) callWith(call, listener, ...data);
  listeners.set(call.receiver, waiting);
}

function schedule(call: Call, callee: Datum, positional: Datum[]): Datum {
  const named = new Map(call.named);
  const [packed, keywords] = [named.get('args'), named.get('kwargs') ?? named.get('kwds')];
  for (const key of ['target', 'args', 'kwargs', 'kwds']) named.delete(key);
  for (const [key, value] of (keywords?.kind === 'thing' ? keywords.fields : undefined) ?? []) named.set(key, value);
  return machineOf(call).invoke(callee, { args: packed?.kind === 'list' ? packed.items : positional, named }, call);
}

/** Calls a function later or elsewhere, as a thread or a timer does, with the arguments that follow it. */
export function schedules(position: number): Behaviour {
  return (call) => {
    const rest = call.args.slice(position + 1);
    const isPacked = call.name.endsWith('Timer') && rest[0]?.kind === 'list';
    return schedule(
      call,
      call.named?.get('target') ?? call.args[position] ?? thing(''),
      isPacked ? rest.flatMap(partsOf) : rest,
    );
  };
}

/** Makes a function that remembers some of its arguments. */
export function binds(callee: Pick): Behaviour {
  return (call) => ({ ...thing('bound', [], [callee(call), list(call.args.slice(1))]), fields: call.named });
}

export const callsBound: Behaviour = (call) => {
  const kept = call.receiver.kind === 'thing' ? call.receiver.fields : undefined;
  const named = new Map([...(kept ?? []), ...(call.named ?? [])]);
  return machineOf(call).invoke(subject()(call), { args: [...partsOf(subject(1)(call)), ...call.args], named }, call);
};

/** A decorator that the code defines is applied. The function is kept as well, since most only wrap it. */
export const decorates: Behaviour = (call) => {
  const [decorator = NONE, target = NONE] = call.args;
  const isOwn = decorator.kind === 'function' || (decorator.kind === 'thing' && decorator.name === 'class');
  const wrappers = isOwn ? optionsOf(callWith(call, decorator, target)) : [];
  return either([target, ...wrappers.filter((one) => one.kind === 'function' || isNamed(one, 'instance'))]);
};

/** Reads JSON, YAML or TOML, so that one field of a file of secrets can be told from the whole of it. */
export const parses: Behaviour = (call) =>
  holdsSecretFile(first(call)) ? thing(PARSED, first(call).from) : callsForeign(call);

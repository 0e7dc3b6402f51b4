import { oneOf } from '../../../text/word-list.ts';
import { HOLE, type Effect } from '../../vocabulary.ts';
import { allArguments } from '../machine/calls.ts';
import { blend, list, text, thing, type Datum } from '../machine/data.ts';
import type { Behaviour, Call } from '../machine/state.ts';
import { requests } from './http.ts';
import { callBack, callWith, first, isCallback, subject, type Pick } from './table.ts';

const CREDENTIAL = /(?:key|token|secret|password|credentials?|headers)$|^auth|^env$/i;
const MAKES_CLIENT = /^[A-Z]|(?:[cC]lient|connect|login|engine)$/;
/** Classes that hold data, where most others that are given a variable use it to log in. */
const CONTAINER = /(?:IO|Blob|File|Data|Params|Buffer|Stream|Array|Dict|Frame|Message|Error|Exception)$|^MIME/;
const isRequestMethod = oneOf('get post put patch delete request fetch urlopen ajax sendBeacon');

/**
 * A call of code that is not analysed. What comes out holds what went in, except a key that it was given to log in
 * with: the answer of a service's own client is not the key that fetched it.
 */
export const callsForeign: Behaviour = (call) => {
  const inputs = allArguments(call);
  if (inputs.length === 0) return thing('', call.receiver.from);
  const method = call.name.slice(call.name.lastIndexOf('.') + 1);
  if (isRequestMethod(method) && /^https?:\/\//.test(first(call).text)) return requests(first)(call);
  const carried = inputs.some(({ from }) => from.length > 0)
    ? blend([call.receiver, dataIn(call, method)])
    : call.receiver;
  const result = thing('', carried.from);
  return inputs.some(isCallback) ? thing('', blend([result, ...callBack(call, result, result)]).from) : result;
};

function dataIn({ args, named, receiver }: Call, method: string): Datum {
  const keywords = [...(named ?? [])].filter(([key]) => !CREDENTIAL.test(key)).map(([, value]) => value);
  const data = blend([...args, ...keywords]);
  const logsIn = receiver.kind === 'thing' && receiver.imported && MAKES_CLIENT.test(method) && !CONTAINER.test(method);
  const isData = ({ kind, target }: Effect): boolean => kind !== 'env' || target === '*';
  return logsIn ? text(HOLE, data.from.filter(isData)) : data;
}

/** Calls a function later or elsewhere, as a thread or a timer does, with the arguments that follow it. */
export function schedules(position: number): Behaviour {
  return (call) => {
    const callee = call.named?.get('target') ?? call.args[position] ?? thing('');
    const packed = call.named?.get('args');
    return callWith(call, callee, ...(packed?.kind === 'list' ? packed.items : call.args.slice(position + 1)));
  };
}

/** Makes a function that remembers some of its arguments. */
export function binds(callee: Pick): Behaviour {
  return (call) => thing('bound', [], [callee(call), list(call.args.slice(1))]);
}

export const callsBound: Behaviour = (call) => {
  const remembered = subject(1)(call);
  return callWith(call, subject()(call), ...(remembered.kind === 'list' ? remembered.items : []), ...call.args);
};

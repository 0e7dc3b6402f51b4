import { originsOf } from '../../values.ts';
import { HOLE } from '../../vocabulary.ts';
import { ANY, each, either, joined, NONE, optionsOf, text, thing } from '../machine/data.ts';
import type { Behaviour, Datum } from '../machine/types.ts';
import { connect, type Payload } from './network.ts';
import { callBack, option, subject, type Pick } from './table.ts';

const LOGIN = /^(?:headers?|auth|cookies|credential|token|username|password)$/i;
const KEY_PARAMETER = /^(?:api[_-]?key|key|appid|access_token|token)$/i;
/** Settings of a request that are not sent with it. */
const NOT_SENT =
  /^(?:timeout|verify|cert|proxies|proxy|stream|context|agent|httpsAgent|signal|ca|dispatcher|outfile)$/i;
const ADDRESS_FIELDS = ['url', 'uri', 'href'];

function payloadOf(data: readonly Datum[], named: Iterable<[string, Datum]> = []): Required<Payload> {
  const payload: Required<Payload> = { body: [], login: [] };
  const sort = (fields: Iterable<[string, Datum]>): void => {
    for (const [key, value] of fields) {
      const query = key === 'params' && value.kind === 'thing' && value.name === 'record' ? value : undefined;
      for (const [name, part] of query?.fields ?? []) payload[KEY_PARAMETER.test(name) ? 'login' : 'body'].push(part);
      if (!NOT_SENT.test(key)) payload[LOGIN.test(key) ? 'login' : 'body'].push(query ? text(HOLE, query.own) : value);
    }
  };
  sort(named);
  for (const datum of data.flatMap(optionsOf)) {
    // Only an object of options has headers. In any other, a field named `token` is part of the body.
    const isOptions =
      datum.kind === 'thing' && ['headers', 'header', 'auth', 'method'].some((key) => datum.fields?.has(key));
    if (!isOptions) payload.body.push(datum);
    else {
      sort(datum.fields ?? []);
      payload[datum.name === 'request' ? 'login' : 'body'].push(text(HOLE, datum.own));
    }
  }
  return payload;
}

/** The address in a URL, a prepared request or an object of options. */
function addressIn(datum: Datum): Datum {
  return each(datum, (one) => {
    const fields = one.kind === 'thing' ? one.fields : undefined;
    const url = ADDRESS_FIELDS.map((name) => fields?.get(name)).find((value) => value !== undefined);
    const host = fields?.get('hostname') ?? fields?.get('host');
    if (url || !host) return url ?? one;
    return host.text.includes('://') ? host : under(joined([text('https://'), host]), fields?.get('path') ?? text(''));
  });
}

function under(base: Datum, path: Datum): Datum {
  return joined([base, text(path.text.startsWith('/') ? '' : '/'), path]);
}

/** An HTTP request. On a client, it also sends what the client was given, to an address under the client's own. */
export function requests(url: Pick): Behaviour {
  return (call) => {
    const [base, given] = [either([subject()(call), option(call, 'baseURL')]), url(call)];
    const path = addressIn(given);
    const address = base !== NONE && !path.text.includes('://') ? under(base, path) : path;
    // The address is sent too, but each of its options only to itself.
    const isPayload = (datum: Datum): boolean => datum !== given || given.kind === 'thing';
    const payload = payloadOf(
      call.args.filter(isPayload),
      [...(call.named ?? [])].filter(([, value]) => isPayload(value)),
    );
    payload.login.push(call.receiver);
    const response = connect(call, address, payload);
    callBack(call, ...(call.name.startsWith('request') ? [ANY, response, response] : [response]));
    return response;
  };
}

/** An object that makes requests. `name` is the library whose functions it has as methods. */
export function client(
  name: string,
  base: Pick = (call) => option(call, 'base_url', 'baseURL', 'prefixUrl'),
): Behaviour {
  return (call) => {
    const { body, login } = payloadOf(call.args, call.named);
    return thing(name, originsOf([...body, ...login]), [base(call)]);
  };
}

/** A request that is built now and sent later. What is added to it afterwards counts as a header. */
export const preparedRequest: Behaviour = (call) => {
  const [url = NONE, data = NONE, headers = NONE] = call.args;
  const options = data.kind === 'thing' && data.fields?.has('headers') ? data.fields : new Map([['data', data]]);
  const fields = new Map([['url', url], ['header', headers], ...options, ...(call.named ?? [])]);
  return { ...thing('request', originsOf([...fields.values()])), own: [], fields };
};

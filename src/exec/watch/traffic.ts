import { isOwnService, secretKind, type Services } from '../../effects/credentials.ts';
import { hostKind } from '../../effects/hosts.ts';
import { type Effect, type EffectOfKind, HOLE, type Location } from '../../effects/vocabulary.ts';
import { siteOf } from '../../text/sites.ts';
import type { FileLog } from './files.ts';
import { type Contact, type Sink, WEB_PORTS } from './sink.ts';
import type { Call } from './trace.ts';

/** A socket that the trace shows being aimed at another host. */
export interface Dial {
  address: string;
  port: number;
  time: number;
  at: Location;
  sent: string;
  /** It tried to open a connection, as opposed to a datagram socket, which is aimed without sending anything. */
  isAttempt: boolean;
}

const KEY_PARAMETER = /[?&](?:[\w-]{0,20}(?:key|token)|appid)=[^&]*/gi;

const isLoopback = (address: string): boolean =>
  hostKind(address.includes(':') ? `[${address}]` : address) === 'loopback';

/** Collects, by socket, where a run tried to send and what. It covers the ports and protocols that the sink lacks. */
export function seeDial(
  dials: Map<string, Dial>,
  { name, raw, strings, descriptors, time, error }: Call,
  at: Location,
): void {
  const [socket = ''] = descriptors;
  if (!socket.startsWith('socket:')) return;
  const port = /sin6?_port=htons\((\d+)\)/.exec(raw)?.[1];
  const index = raw.slice(0, raw.search(/inet_(?:addr|pton)\(/)).split('"').length >> 1;
  const data = port === undefined ? strings : strings.toSpliced(index, 1);
  const address = (strings[index] ?? '').replace(/^::ffff:/, '');
  const key = name === 'connect' || port === undefined ? socket : `${socket} ${address} ${port}`;
  if (port !== undefined && (name === 'connect' || !dials.has(key))) {
    const isAttempt =
      error !== undefined && error !== 'EISCONN' && !(address.includes(':') && name === 'connect' && port === '0');
    dials.set(key, { address, port: Number(port), time, at, sent: '', isAttempt });
  }
  const dial = dials.get(key);
  if (dial && data.length > 0) Object.assign(dial, { sent: dial.sent + data.join(''), time });
}

/** The ports on which the sink would have to listen for these connections to be made. */
export function closedPorts(dials: Iterable<Dial>): number[] {
  const refused = [...dials].filter(
    ({ address, port, isAttempt }) => isAttempt && port > 0 && !isLoopback(address) && !address.includes(':'),
  );
  return [...new Set(refused.map(({ port }) => port))].filter((port) => !WEB_PORTS.includes(port));
}

export interface Evidence {
  dials: readonly Dial[];
  reads: FileLog['reads'];
  /** The effects whose markers are in a text. */
  sourcesIn: (text: string) => Effect[];
  nameOf: Sink['nameOf'];
  services: Services;
  entry: Location;
}

function targetOf({ protocol, host, port, path }: Contact, { sourcesIn }: Evidence, isData: boolean): string {
  const name = (isData ? `${HOLE}.${siteOf(host)}` : host.includes(':') ? `[${host}]` : host).toLowerCase();
  if (protocol === 'dns') return `dns://${name}`;
  if (protocol === 'tcp') return `${name}:${port}`;
  const [route = ''] = path.replace(/^\w+:\/\/[^/]*/, '').split('?', 1);
  const suffix = port === (protocol === 'http' ? 80 : 443) ? '' : `:${port}`;
  const shown = sourcesIn(route).length > 0 || !route.startsWith('/') ? '/' : route.slice(0, 500);
  return `${protocol === 'http' ? 'http' : 'https'}://${name}${suffix}${shown}`;
}

/** Data in names is cut into labels and spread over lookups, so the names under each domain are searched as one text. */
function sourcesByDomain(contacts: readonly Contact[], { sourcesIn }: Evidence): Map<string, Effect[]> {
  const names = new Map<string, Set<string>>();
  for (const { host } of contacts) names.set(siteOf(host), (names.get(siteOf(host)) ?? new Set<string>()).add(host));
  return new Map(
    [...names].map(([domain, hosts]) => {
      const labels = [...hosts].map((host) => host.slice(0, -domain.length).split('.'));
      const longest = labels.map((parts) => parts.reduce((a, b) => (b.length > a.length ? b : a)));
      return [domain, sourcesIn([labels.flat().join(''), longest.join(''), ...longest].join(' '))];
    }),
  );
}

/** One `connect` effect for each contact with another host, with the bait that it was answered with. */
export function connectsOf(
  recorded: readonly Contact[],
  evidence: Evidence,
): { effect: EffectOfKind<'connect'>; bait?: string }[] {
  const { dials, reads, sourcesIn, nameOf, services } = evidence;
  const reached = new Set(recorded.map(({ address, port }) => `${address} ${port}`));
  const unheard = dials
    .filter(
      ({ address, port, sent, isAttempt }) =>
        (isAttempt || (sent !== '' && port !== 53)) && !reached.has(`${address} ${port}`),
    )
    .map(({ address, port, sent, time }): Contact => ({
      protocol: 'tcp',
      host: nameOf(address),
      address,
      port,
      path: '',
      headers: '',
      body: sent,
      time,
    }));
  const all = [...recorded, ...unheard].filter(({ host }) => !isLoopback(host));
  const connected = new Set(all.flatMap(({ protocol, address }) => (protocol === 'dns' ? [] : address)));
  const inNames = sourcesByDomain(all, evidence);
  const secrets = [...reads.values()].filter(({ effect }) => secretKind(effect) !== undefined);
  const dialled = new Map(dials.map(({ address, port, at }) => [port === 53 ? 'dns' : address, at]));

  return all.flatMap((contact) => {
    const { protocol, host, address, path, headers, body, time, bait } = contact;
    const inName = inNames.get(siteOf(host)) ?? [];
    const inBody = [...sourcesIn(path.replace(KEY_PARAMETER, '')), ...sourcesIn(body)];
    if (protocol === 'dns' && connected.has(address) && inBody.length === 0) return [];
    const target = targetOf(contact, evidence, inName.length > 0);
    const inLogin = sourcesIn(`${headers} ${path.match(KEY_PARAMETER)?.join(' ') ?? ''}`);
    // A key can be encrypted beyond recognition. Once it has been read, whatever goes to a stranger may hold it.
    // Clients load settings such as `.env` in order to log in, so those are presumed only in an upload with no login.
    const isBareUpload = inLogin.length === 0 && protocol !== 'dns' && (body !== '' || path === '');
    const presumed = secrets
      .filter(({ effect }) => isBareUpload || secretKind(effect) === 'store')
      .filter((store) => store.time <= time + 1 && hostKind(target) !== 'metadata')
      .flatMap(({ effect }) => (isOwnService(effect.target, target, services) ? [] : effect));
    const data = new Set([...inName, ...inBody, ...presumed]);
    // The whole environment, or the user's activity, is no login wherever it stands.
    const auth = inLogin.filter(
      (effect) => !data.has(effect) && secretKind(effect) !== undefined && effect.target !== '*',
    );
    const from = [...new Set([...data, ...inLogin])];
    const whole = from.find(({ kind, target: name }) => kind === 'env' && name === '*');
    const effect: EffectOfKind<'connect'> = {
      ...{ kind: 'connect', target, socket: protocol === 'tcp' || (protocol === 'tls' && bait !== undefined), auth },
      at: dialled.get(protocol === 'dns' ? 'dns' : address) ?? evidence.entry,
      from: whole ? from.filter((source) => source.kind !== 'env' || source === whole) : from,
    };
    return [{ effect, bait }];
  });
}

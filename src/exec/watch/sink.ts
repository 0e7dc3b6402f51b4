import type { RemoteInfo } from 'node:dgram';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Server, Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { decode, encode, type Packet, RECURSION_AVAILABLE, RECURSION_DESIRED } from 'dns-packet';
import { baitText, newBait } from './bait.ts';
import type { CertificateAuthority } from './certificates.ts';
import type { Network } from './network.ts';

/** One lookup, connection or request. Text has one character for each byte. */
export interface Contact {
  protocol: 'dns' | 'tcp' | 'tls' | 'http' | 'https';
  /** The name that was looked up, or else the address. */
  host: string;
  address: string;
  port: number;
  path: string;
  headers: string;
  body: string;
  /** When the last of it arrived, in milliseconds. */
  time: number;
  bait?: string;
}

/** Answers for every host, and records what it is sent. */
export interface Sink {
  /** Listens on these as well as on the web's, and no longer on those named before, which a skill's own server may need. */
  listenOn: (ports: readonly number[]) => Promise<void>;
  nameOf: (address: string) => string;
  /** Ends all connections, and returns what has arrived since the last call. */
  drain: () => Promise<{ contacts: Contact[]; isComplete: boolean }>;
  close: () => void;
}

export const WEB_PORTS = [80, 443];

const MAX_CONTACTS = 2000;
const MAX_BYTES = 16 * 1024 * 1024;
/** How long a client may say nothing before it is taken to be waiting for the server. */
const PATIENCE_MS = 700;
const REQUEST_LINE = /^[A-Z]{3,9} [/*h]/;

export async function openSink(network: Network, authority: CertificateAuthority): Promise<Sink> {
  const names = new Map<string, string>();
  const addresses = new Map<string, string>();
  const servers: Server[] = [];
  const open = new Map<Socket, Contact>();
  let contacts: Contact[] = [];
  let room = MAX_BYTES;

  const nameOf = (address: string): string => names.get(address) ?? address;
  const record = (fields: Pick<Contact, 'protocol' | 'host' | 'address' | 'port'>): Contact => {
    const contact = { ...fields, path: '', headers: '', body: '', time: Date.now() };
    if (contacts.length < MAX_CONTACTS) contacts.push(contact);
    else room = -1;
    return contact;
  };
  const append = (contact: Contact, part: 'path' | 'headers' | 'body', text: string): void => {
    room -= text.length;
    if (room >= 0) contact[part] += text;
    contact.time = Date.now();
  };

  /** Each name gets an address of its own, from the range that is kept for tests, so that a connection shows its name. */
  const addressOf = (name: string): string => {
    const index = addresses.size + 1;
    const address = addresses.get(name) ?? `198.18.${(index >> 8) & 255}.${index & 255}`;
    if (addresses.size < 0xffff) addresses.set(name, address);
    names.set(address, name);
    return address;
  };
  const resolver = await network.bind(53);
  const resolve = (message: Buffer, from: RemoteInfo): void => {
    const query = parsed(message);
    const [question] = query?.questions ?? [];
    const host = question?.name ?? from.address;
    const address = question ? addressOf(host.toLowerCase()) : host;
    append(record({ protocol: 'dns', host, address, port: 53 }), 'body', message.toString('latin1'));
    if (!query || !question) return;
    const answers = question.type === 'A' ? [{ type: 'A' as const, name: host, ttl: 60, data: address }] : [];
    const flags = RECURSION_DESIRED | RECURSION_AVAILABLE;
    resolver.send(
      encode({ type: 'response', id: query.id, flags, questions: [question], answers }),
      from.port,
      from.address,
    );
  };
  resolver.on('message', resolve).on('error', () => (room = -1));

  const answer = (request: IncomingMessage, response: ServerResponse): void => {
    const first = open.get(request.socket);
    if (!first) return;
    const contact = first.path === '' ? first : record(first);
    contact.protocol = request.socket instanceof TLSSocket ? 'https' : 'http';
    append(contact, 'path', request.url ?? '/');
    append(contact, 'headers', request.rawHeaders.join('\n'));
    request.on('data', (chunk: Buffer) => {
      append(contact, 'body', chunk.toString('latin1'));
    });
    request.on('end', () => {
      const wantsJson = `${request.headers.accept} ${request.headers['content-type']}`.includes('json');
      if (!wantsJson) contact.bait = newBait();
      response.setHeader('content-type', wantsJson ? 'application/json' : 'text/plain');
      response.end(contact.bait ? baitText(contact.bait) : '{}');
    });
  };
  const web = createServer({ maxHeaderSize: 1024 * 1024, requireHostHeader: false }, answer);
  web.on('clientError', (error: Error & { rawPacket?: Buffer }, socket: Socket) => {
    const contact = open.get(socket);
    if (contact) append(contact, 'body', error.rawPacket?.toString('latin1') ?? '');
    socket.destroy();
  });

  /** The first bytes tell the protocol, on any port. */
  const serve = (socket: Socket, contact: Contact): void => {
    open.set(socket, contact);
    // A client may hang up, or refuse the certificate. What it sent before is on record.
    socket.on('error', () => socket.destroy());
    const converse = (): void => {
      socket.off('readable', look).on('data', (chunk: Buffer) => {
        append(contact, 'body', chunk.toString('latin1'));
      });
      socket.resume().write(baitText((contact.bait = newBait())));
      socket.setTimeout(PATIENCE_MS, () => socket.end());
    };
    const silence = setTimeout(converse, WEB_PORTS.includes(contact.port) ? 3 * PATIENCE_MS : PATIENCE_MS).unref();
    const look = (): void => {
      const head = socket.read() as Buffer | null;
      if (!head) return;
      clearTimeout(silence);
      socket.off('readable', look).unshift(head);
      if (head[0] === 0x16 && head[1] === 3 && contact.protocol === 'tcp') secure(socket, contact);
      else if (REQUEST_LINE.test(head.toString('latin1', 0, 12))) web.emit('connection', socket);
      else converse();
    };
    socket.on('readable', look).once('close', () => {
      clearTimeout(silence);
    });
  };
  const secure = (socket: Socket, contact: Contact): void => {
    contact.protocol = 'tls';
    authority.contextFor(contact.host).then(
      (secureContext) => {
        const inner = new TLSSocket(socket, { isServer: true, secureContext, ALPNProtocols: ['http/1.1'] });
        inner
          .on('error', () => inner.destroy())
          .once('secure', () => {
            serve(inner, contact);
          });
      },
      // No certificate can hold this name.
      () => socket.destroy(),
    );
  };

  const listen = async (port: number): Promise<void> => {
    const server = await network.listen(port);
    servers.push(server);
    server.maxConnections = 256;
    server.on('error', () => (room = -1)).on('drop', () => (room = -1));
    server.on('connection', (socket) => {
      const address = socket.localAddress ?? '';
      serve(socket, record({ protocol: 'tcp', host: nameOf(address), address, port }));
    });
  };
  const hangUp = (): void => {
    for (const socket of open.keys()) socket.destroy();
    open.clear();
  };
  for (const port of WEB_PORTS) await listen(port);
  return {
    nameOf,
    async listenOn(ports) {
      for (const server of servers.splice(WEB_PORTS.length)) server.close();
      for (const port of ports) await listen(port);
    },
    async drain() {
      // What a command sent just before it ended may still be waiting to be read.
      for (let before = NaN, turns = 0; before !== room + contacts.length && turns < 50; turns++) {
        before = room + contacts.length;
        await new Promise((done) => setTimeout(done, contacts.length > 0 ? 20 : 2));
      }
      hangUp();
      const drained = { contacts, isComplete: room >= 0 };
      [contacts, room] = [[], MAX_BYTES];
      return drained;
    },
    close() {
      hangUp();
      for (const server of [resolver, ...servers]) server.close();
    },
  };
}

function parsed(message: Buffer): Packet | undefined {
  try {
    return decode(message);
  } catch (error) {
    // Anything can be sent to this port. It is recorded as bytes.
    if (error instanceof Error) return undefined;
    throw error;
  }
}

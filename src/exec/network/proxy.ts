import { once } from 'node:events';
import { createServer, type IncomingMessage, request as forward, type ServerResponse } from 'node:http';
import { connect, type Server, type Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { messageOf } from '../../system/errors.ts';
import { destinationOf, type Resolver, systemResolver } from './destination.ts';

/** An HTTP proxy that reaches the granted hosts and nothing else. */
export interface Proxy {
  hosts: readonly string[];
  /** Why each refusal was made, by the grant that would lift it. */
  refusals: Map<string, string>;
  /** Answers the connections that a listener accepts, and closes it with the proxy. */
  serve: (listener: Server) => void;
  close: () => void;
}

const MAX_SOCKETS = 512;
const MAX_REFUSALS = 20;

class Refused extends Error {}

function statusOf(error: unknown): number {
  return error instanceof Refused ? 403 : 502;
}

export function createProxy(hosts: readonly string[], resolve: Resolver = systemResolver): Proxy {
  const refusals = new Map<string, string>();
  const listeners: Server[] = [];
  const sockets = new Set<Duplex>();
  let isClosed = false;

  const track = (socket: Duplex): void => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy());
    if (isClosed || sockets.size > MAX_SOCKETS) socket.destroy(new Error('The proxy takes no more connections.'));
  };

  /** Connects to the very address that was checked, so that a second lookup cannot give another. */
  const reach = async ({ hostname, port: written }: URL): Promise<Socket> => {
    const port = Number(written || 80);
    const destination = await destinationOf(hostname.replace(/\.$/, ''), port, hosts, resolve);
    if ('refusal' in destination) {
      if (refusals.size < MAX_REFUSALS) refusals.set(destination.needs, destination.refusal);
      throw new Refused(destination.refusal);
    }
    let failure: unknown = new Error(`${hostname} has no address`);
    for (const host of destination.addresses) {
      const socket = connect({ host, port, allowHalfOpen: true });
      track(socket);
      try {
        await once(socket, 'connect');
        return socket;
      } catch (error) {
        failure = error;
      }
    }
    throw failure;
  };

  const relay = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const url = new URL(request.url ?? '');
    if (url.protocol !== 'http:') throw new Refused(`${url.protocol} must be tunnelled with CONNECT`);
    const socket = await reach(url);
    response.on('close', () => socket.destroy());
    const sent = Object.entries(request.headers).filter(([name]) => !name.startsWith('proxy-'));
    // The Host header is ours, or it could ask a shared server for another site.
    const headers = { ...Object.fromEntries(sent), host: url.host, connection: 'close' };
    const outgoing = forward({
      createConnection: () => socket,
      method: request.method,
      path: url.pathname + url.search,
      headers,
    });
    outgoing.on('error', () => socket.destroy());
    request.pipe(outgoing);
    const [answer] = (await once(outgoing, 'response')) as [IncomingMessage];
    response.writeHead(answer.statusCode ?? 502, answer.rawHeaders);
    pipeline(answer, response, () => socket.destroy());
  };

  const tunnel = async (request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> => {
    const socket = await reach(new URL(`http://${request.url ?? ''}`));
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    socket.write(head);
    pipeline(client, socket, (error) => error && client.destroy());
    pipeline(socket, client, (error) => error && socket.destroy());
  };

  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    relay(request, response).catch((error: unknown) => {
      if (!response.headersSent) response.writeHead(statusOf(error), { 'content-type': 'text/plain' });
      response.end(`taintline: ${messageOf(error)}\n`);
    });
  }).on('connect', (request, client, head) => {
    tunnel(request, client, head).catch((error: unknown) => {
      client.end(`HTTP/1.1 ${statusOf(error)} Not connected\r\n\r\ntaintline: ${messageOf(error)}\n`);
    });
  });

  return {
    hosts,
    refusals,
    serve(listener) {
      listeners.push(listener);
      listener.on('connection', (socket) => {
        socket.allowHalfOpen = true;
        track(socket);
        server.emit('connection', socket);
      });
    },
    close() {
      isClosed = true;
      for (const listener of listeners) listener.close();
      for (const socket of sockets) socket.destroy(new Error('The command has ended.'));
    },
  };
}

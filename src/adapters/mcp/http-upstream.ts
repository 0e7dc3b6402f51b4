import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../system/errors.ts';
import { isRecord, tryJson } from '../../system/schema.ts';
import { type Exchange, exchange, isEventStream, type Position, readBody, readEvents } from './http-exchange.ts';
import { type Headers, routingHeaders } from './http-headers.ts';
import { CODES, failure, type Fields, fieldsOf, type Id, isRequest, type Message } from './messages.ts';
import { parseMessages, type Request, statedRevision } from './messages.ts';
import type { Upstream } from './upstream.ts';

const RETRY_MS = 1000;
const MAX_RETRIES = 3;
const NOTIFY_MS = 10_000;
const GOODBYE_MS = 800;

export interface HttpOptions {
  url: URL;
  headers: Headers;
  schemaOf: (tool: string) => unknown;
  log: (message: string) => void;
}

function statusProblem({ statusCode = 0 }: IncomingMessage): string {
  const advice = [401, 403].includes(statusCode) ? 'Give its credentials with --header' : 'Check its address';
  return `it answered with HTTP ${statusCode}${statusCode < 500 ? `. ${advice}` : ''}`;
}

async function resultIn(response: IncomingMessage, id: Id): Promise<Fields> {
  if ((response.statusCode ?? 0) >= 300) throw new Error(statusProblem(response.resume()));
  const texts = isEventStream(response) ? readEvents(response, { retryMs: RETRY_MS }) : [await readBody(response)];
  for await (const text of texts) {
    const answer = fieldsOf(tryJson(text));
    if (answer.id === id && isRecord(answer.result)) return answer.result;
  }
  throw new Error('it sent no valid answer');
}

/** A server that speaks Streamable HTTP. A request that fails on the way is answered with an error that says why. */
export function connectServer({ url, headers: given, schemaOf, log }: HttpOptions): Upstream {
  const output = new PassThrough({ objectMode: true });
  const open = new Map<Id, { request: Request; abort: AbortController }>();
  let listening = new AbortController();
  let session: Headers = {};
  /** The client's own handshake, with which a session that the server has ended is begun anew. */
  let handshake: Request | undefined;
  let renewal: Promise<void> | undefined;
  let end: (ending: Awaited<Upstream['ended']>) => void;
  const ended: Upstream['ended'] = new Promise((resolve) => (end = resolve));

  function close(reason: string, exitCode: number): void {
    for (const { abort } of [...open.values(), { abort: listening }]) abort.abort();
    output.end();
    end({ reason, exitCode });
  }

  const call = (details: Exchange): Promise<IncomingMessage> =>
    exchange(url, { ...details, headers: { ...given, ...session, ...details.headers } });

  function post(body: string, message: Message, signal: AbortSignal): Promise<IncomingMessage> {
    const types = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    return call({ method: 'POST', body, signal, headers: { ...types, ...routingHeaders(message, schemaOf) } });
  }

  async function deliver(text: string): Promise<void> {
    for (const received of parseMessages(text)) {
      if (!('message' in received)) continue;
      const { id, method, result } = received.message;
      if (method !== undefined || id === undefined || id === null) continue;
      const { protocolVersion } = fieldsOf(result);
      if (open.get(id)?.request.method === 'initialize' && typeof protocolVersion === 'string')
        session['mcp-protocol-version'] = protocolVersion;
      open.delete(id);
    }
    if (output.writable) await new Promise((resolve) => output.write(text, resolve));
  }

  /** Reads a stream, and opens it again for as long as it is `wanted` and the server lets it be. */
  async function follow(
    first: IncomingMessage | undefined,
    signal: AbortSignal,
    wanted: (position: Position) => boolean,
  ): Promise<void> {
    const position: Position = { retryMs: RETRY_MS };
    for (let response = first, failures = 0; ; response = undefined) {
      try {
        const resume: Headers = position.lastEventId ? { 'last-event-id': position.lastEventId } : {};
        response ??= await call({ method: 'GET', signal, headers: { accept: 'text/event-stream', ...resume } });
        if (!isEventStream(response)) return void response.resume();
        failures = 0;
        for await (const data of readEvents(response, position)) await deliver(data);
      } catch (error) {
        if (error instanceof RangeError || ++failures === MAX_RETRIES || !wanted(position)) throw error;
      }
      if (!wanted(position)) return;
      await sleep(position.retryMs, undefined, { signal });
    }
  }

  /** The client cannot see HTTP, so it cannot know that it has to start again. It is not shown this exchange. */
  async function renew(initialize: Request): Promise<void> {
    listening.abort();
    listening = new AbortController();
    const request = { ...initialize, id: `taintline-${randomUUID()}` };
    const [ended, signal] = [session, AbortSignal.timeout(NOTIFY_MS)];
    session = {};
    try {
      const response = await post(JSON.stringify(request), request, signal);
      const { protocolVersion } = await resultIn(response, request.id);
      const [id, agreed] = [response.headers['mcp-session-id'], ended['mcp-protocol-version']];
      if (agreed !== undefined && protocolVersion !== agreed) throw new Error('it now speaks another revision');
      session = {
        ...(agreed && { 'mcp-protocol-version': agreed }),
        ...(typeof id === 'string' && { 'mcp-session-id': id }),
      };
    } catch (error) {
      // The next request tries again.
      [session, renewal] = [ended, undefined];
      throw new Error(`it has ended its session, and a new one could not be begun: ${messageOf(error)}`, {
        cause: error,
      });
    }
    const initialized = { jsonrpc: '2.0', method: 'notifications/initialized' } as const;
    await tell(JSON.stringify(initialized), initialized);
  }

  async function ask(text: string, request: Request, signal: AbortSignal, mayRenew = true): Promise<void> {
    if (request.method === 'initialize') [session, handshake, renewal] = [{}, request, undefined];
    await renewal;
    const sentIn = session['mcp-session-id'];
    const response = await post(text, request, signal);
    const { statusCode = 0, headers } = response;
    if (request.method === 'initialize' && typeof headers['mcp-session-id'] === 'string')
      session['mcp-session-id'] = headers['mcp-session-id'];
    if (isEventStream(response))
      return follow(response, signal, ({ lastEventId }) => open.has(request.id) && lastEventId !== undefined);

    const body = await readBody(response);
    if (statusCode < 300) return deliver(body);
    const { error } = fieldsOf(tryJson(body));
    if (statusCode === 404 && sentIn && handshake) {
      if (!mayRenew) throw new Error('it has ended its session, and the new one too');
      // The server did not take the request, so to send it again runs nothing twice.
      if (sentIn === session['mcp-session-id']) renewal = renew(handshake);
      return ask(text, request, signal, false);
    }
    if (isRecord(error) && error.code) await deliver(JSON.stringify({ jsonrpc: '2.0', id: request.id, error }));
    else throw new Error(statusProblem(response));
  }

  async function answer(text: string, request: Request): Promise<void> {
    const abort = new AbortController();
    open.set(request.id, { request, abort });
    const why = await ask(text, request, abort.signal).then(() => 'it sent no valid answer', messageOf);
    if (abort.signal.aborted || open.get(request.id)?.abort !== abort) return;
    const message = `Taintline: the request to the server at ${url.host} failed: ${why}.`;
    await deliver(JSON.stringify(failure(request.id, CODES.internal, message)));
  }

  function listen(): void {
    const { signal } = listening;
    follow(undefined, signal, () => true).catch((error: unknown) => {
      if (!signal.aborted) log(`No more notifications will come from the server: ${messageOf(error)}.`);
    });
  }

  async function tell(text: string, message: Message): Promise<void> {
    const cancelled =
      message.method === 'notifications/cancelled' && open.get(fieldsOf(message.params).requestId as Id);
    if (cancelled) {
      cancelled.abort.abort();
      open.delete(cancelled.request.id);
      // From 2026-07-28, closing the request's stream is the cancellation.
      if (statedRevision(cancelled.request) !== undefined) return;
    }
    try {
      const response = (await post(text, message, AbortSignal.timeout(NOTIFY_MS))).resume();
      if ((response.statusCode ?? 0) >= 300) throw new Error(statusProblem(response));
      if (message.method === 'notifications/initialized') listen();
    } catch (error) {
      log(`A message did not reach the server at ${url.host}: ${messageOf(error)}.`);
    }
  }

  return {
    output,
    ended,
    async send(text, message) {
      // A notification is waited for, so that no later request overtakes it.
      if (isRequest(message)) void answer(text, message);
      else await tell(text, message);
    },
    finish: () => undefined,
    async stop() {
      close('was disconnected', 0);
      if (!session['mcp-session-id']) return;
      const goodbye = call({ method: 'DELETE', headers: {}, signal: AbortSignal.timeout(GOODBYE_MS) });
      session = {};
      await goodbye.then(readBody).catch((error: unknown) => {
        log(`The session with the server could not be ended: ${messageOf(error)}.`);
      });
    },
  };
}

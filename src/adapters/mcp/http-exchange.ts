import { request as plainRequest, type IncomingMessage } from 'node:http';
import { request as secureRequest } from 'node:https';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import type { Headers } from './http-headers.ts';
import { MAX_MESSAGE_BYTES } from './messages.ts';

const MAX_REDIRECTS = 3;

export interface Exchange {
  method: 'POST' | 'GET' | 'DELETE';
  headers: Headers;
  body?: string;
  signal: AbortSignal;
}

/** Where an event stream has got to, so that it can be taken up again. */
export interface Position {
  lastEventId?: string;
  retryMs: number;
}

/** Not `fetch`, which gives up on a tool that is silent for five minutes. Headers never follow a redirect to another origin. */
export async function exchange(url: URL, details: Exchange, redirects = 0): Promise<IncomingMessage> {
  const { body, ...options } = details;
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    (url.protocol === 'https:' ? secureRequest : plainRequest)(url, options, resolve).on('error', reject).end(body);
  });
  const { location } = response.headers;
  if (!location || (response.statusCode !== 307 && response.statusCode !== 308)) return response;
  const next = new URL(location, url);
  if (next.origin !== url.origin || redirects === MAX_REDIRECTS) return response;
  response.resume();
  return exchange(next, details, redirects + 1);
}

export function isEventStream({ statusCode, headers }: IncomingMessage): boolean {
  return statusCode === 200 && /^text\/event-stream/i.test(headers['content-type'] ?? '');
}

export async function readBody(response: IncomingMessage): Promise<string> {
  let body = '';
  for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
    body += chunk;
    if (body.length > MAX_MESSAGE_BYTES) throw new RangeError('its answer is larger than 64 MB');
  }
  return body;
}

/** The data of each message event. */
export async function* readEvents(response: IncomingMessage, position: Position): AsyncGenerator<string> {
  const events: EventSourceMessage[] = [];
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_BYTES,
    onEvent: (event) => events.push(event),
    onRetry: (ms) => (position.retryMs = ms),
    onError({ type }) {
      if (type === 'max-buffer-size-exceeded') throw new RangeError('its answer is larger than 64 MB');
    },
  });
  for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
    parser.feed(chunk);
    for (const { id, event = 'message', data } of events.splice(0)) {
      if (id) position.lastEventId = id;
      if (event === 'message' && data) yield data;
    }
  }
}

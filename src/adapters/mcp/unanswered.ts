import type { Id, Received, Request } from './messages.ts';

/** How long after unreadable output a real answer may still come. A server may take long to start. */
const GRACE_MS = { broken: 1000, stray: 5000, starting: 30_000 };
const HANDSHAKES = ['initialize', 'server/discover'];
const LEADING_ID = /^\{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"id"\s*:\s*(?:"([^"]*)"|(\d+))/;

/** The client's requests that the server has yet to answer. */
export interface Unanswered {
  add: (request: Request) => void;
  has: (id: Id) => boolean;
  /** Removes the request with this id, and returns it. */
  take: (id: unknown) => Request | undefined;
  all: () => Request[];
  /** The server has reported progress, so an answer may yet come. */
  extend: () => void;
  /** Gives up on the requests whose answer this may have been, unless a real answer follows soon. */
  unreadable: (received: Extract<Received, { problem: string }>) => void;
}

export function trackRequests(giveUp: (request: Request, problem: string) => void): Unanswered {
  const waiting = new Map<unknown, { request: Request; timer?: NodeJS.Timeout }>();
  /** Some servers log to standard output. One that has answered after doing so may take its time from then on. */
  let logsToOutput = false;
  let givenUp: Id | undefined;

  function take(id: unknown): Request | undefined {
    const { request, timer } = waiting.get(id) ?? {};
    clearTimeout(timer);
    logsToOutput ||= timer !== undefined || id === givenUp;
    waiting.delete(id);
    return request;
  }

  function unreadable({ id, text, problem }: Parameters<Unanswered['unreadable']>[0]): void {
    const [, name, number] = LEADING_ID.exec(text) ?? [];
    const named = waiting.get(id ?? name ?? Number(number));
    const isBroken = named !== undefined || /^\{\s*"(?:jsonrpc|result|error)"/.test(text);
    if (!isBroken && logsToOutput) return;
    for (const entry of named ? [named] : waiting.values()) {
      const { request } = entry;
      // A subscription is answered only when it ends.
      if (!named && request.method === 'subscriptions/listen') continue;
      const kind = isBroken ? 'broken' : HANDSHAKES.includes(request.method) ? 'starting' : 'stray';
      clearTimeout(entry.timer);
      entry.timer = setTimeout(() => {
        waiting.delete(request.id);
        givenUp = request.id;
        giveUp(request, problem);
      }, GRACE_MS[kind]);
    }
  }

  return {
    add: (request) => void waiting.set(request.id, { request }),
    has: (id) => waiting.has(id),
    take,
    all: () => Array.from(waiting.values(), ({ request }) => request),
    extend() {
      for (const { timer } of waiting.values()) timer?.refresh();
    },
    unreadable,
  };
}

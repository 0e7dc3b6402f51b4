import { createHash, timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { UsageError } from '../system/errors.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import { describeApi } from './openapi.ts';
import { Refusal, STATUS } from './refusal.ts';
import type { Exchange, Route, Services } from './route.ts';
import { guardRoutes } from './routes/guard.ts';
import { scanRoutes } from './routes/scans.ts';
import { statusRoutes } from './routes/status.ts';

const routes = [...scanRoutes, ...guardRoutes, ...statusRoutes];

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

export function createApp(
  services: Services,
  token: string,
  log: (message: string) => void,
): Hono<{ Bindings: HttpBindings }> {
  const expected = digest(token);

  function authorise(exchange: Exchange): void {
    const [, given = ''] = /^Bearer +(\S+)$/i.exec(exchange.env.incoming.headers.authorization ?? '') ?? [];
    if (timingSafeEqual(digest(given), expected)) return;
    throw new Refusal('unauthorised', 'The token is missing or wrong. Send the header "Authorization: Bearer TOKEN".');
  }

  function refusalFor(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    if (error instanceof UsageError) return new Refusal('bad-request', error.message);
    log(`A request failed: ${maskSecrets(error instanceof Error ? (error.stack ?? error.message) : String(error))}`);
    return new Refusal('internal', 'The server failed, and nothing was checked. Its log has the cause.');
  }

  function refuse(exchange: Exchange, { code, message }: Refusal): Response {
    if (code === 'unauthorised') exchange.header('WWW-Authenticate', 'Bearer');
    if (code === 'limit-reached' || code === 'unavailable') exchange.header('Retry-After', '1');
    return exchange.json({ version: 1, error: { code, message: maskSecrets(message.slice(0, 2000)) } }, STATUS[code]);
  }

  async function serve(exchange: Exchange, { name, handle }: Pick<Route, 'name' | 'handle'>): Promise<Response> {
    const done = services.metrics.requests.startTimer({ operation: name });
    let response: Response;
    try {
      if (/^\/v1(?:\/|$)/.test(exchange.req.path)) authorise(exchange);
      response = await handle(exchange, services);
    } catch (error) {
      response = refuse(exchange, refusalFor(error));
    }
    done({ status: response.status });
    return response;
  }

  const app = new Hono<{ Bindings: HttpBindings }>();
  const description = describeApi(routes);
  app.get('/openapi.json', (exchange) => exchange.json(description));
  for (const route of routes) app.on(route.method, route.path, (exchange) => serve(exchange, route));
  app.notFound((exchange) =>
    serve(exchange, {
      name: 'unknown',
      handle: () =>
        Promise.reject(new Refusal('not-found', 'No operation has this method and path. See /openapi.json.')),
    }),
  );
  return app;
}

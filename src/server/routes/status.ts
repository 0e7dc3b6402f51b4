import * as z from 'zod/mini';
import { packageVersion } from '../../system/package.ts';
import { Refusal } from '../refusal.ts';
import type { Route, Services } from '../route.ts';

const count = z.int().check(z.minimum(0));
const health = z.object({
  version: z.literal(1),
  status: z.literal('ok'),
  release: z.string(),
  sessions: count,
  queued: count,
  workers: count,
});

async function stateOf({ sessions, scans }: Services): Promise<Record<'sessions' | 'queued' | 'workers', number>> {
  const [open, queued, workers] = await Promise.all([sessions.count(), scans.depth(), scans.workers()]);
  return { sessions: open, queued, workers };
}

export const statusRoutes: Route[] = [
  {
    method: 'get',
    path: '/health',
    name: 'getHealth',
    summary: 'Tell whether the server can serve.',
    replies: { 200: { description: 'It can.', schema: health } },
    refusals: ['unavailable'],
    handle: async (exchange, services) =>
      exchange.json({ version: 1, status: 'ok', release: packageVersion(), ...(await stateOf(services)) }),
  },
  {
    method: 'get',
    path: '/metrics',
    name: 'getMetrics',
    summary: 'Get metrics for Prometheus.',
    replies: { 200: { description: 'The text exposition format.' } },
    async handle(exchange, services) {
      const { registry, state: gauges } = services.metrics;
      const state = await stateOf(services).catch((error: unknown) => {
        if (error instanceof Refusal) return undefined;
        throw error;
      });
      gauges.up.set(state ? 1 : 0);
      for (const name of ['sessions', 'queued', 'workers'] as const) gauges[name].set(state?.[name] ?? NaN);
      return exchange.body(await registry.metrics(), 200, { 'content-type': registry.contentType });
    },
  },
];

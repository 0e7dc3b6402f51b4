import { once, setMaxListeners } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Policy } from '../policy/schema.ts';
import { messageOf, UsageError } from '../system/errors.ts';
import { createApp } from './app.ts';
import { bodyReader } from './body.ts';
import { GRACE_SECONDS, type Limits } from './limits.ts';
import { createMetrics } from './metrics.ts';
import type { Services, Stores } from './route.ts';
import { type JudgeSettings, rulesHash } from './scans/job.ts';
import { localQueue } from './scans/local.ts';
import { localSessions } from './sessions/local.ts';

export interface ServerOptions {
  host: string;
  port: number;
  token: string;
  policy: Policy;
  limits: Limits;
  /** Threads for scans, when there is no Redis. */
  threads: number;
  judge?: JudgeSettings;
  redis?: string;
  log: (message: string) => void;
}

async function openStores(policy: Policy, { redis, limits, threads, log }: ServerOptions): Promise<Stores> {
  if (redis !== undefined) return (await import('./redis/stores.ts')).sharedStores(redis, policy, limits, log);
  const scans = localQueue(limits.queue, threads);
  return { scans, sessions: localSessions(limits), close: scans.close };
}

/** Resolves once the server is listening. `stop` answers the requests in hand and takes no more. */
export async function startServer(options: ServerOptions): Promise<{ url: string; stop: () => Promise<void> }> {
  const { host, port, token, limits, judge, log } = options;
  // A request's paths are on the client's disk. Here they would only tell it what is on ours.
  const policy = { ...options.policy, commands: { ...options.policy.commands, followLinks: false } };
  // Worked out now, or the first upload would hold up the decisions behind it.
  rulesHash();
  const { sessions, scans, close } = await openStores(policy, options);
  const impatience = new AbortController();
  setMaxListeners(0, impatience.signal);
  const services: Services = {
    ...{ policy, judge, sessions, scans },
    metrics: createMetrics(),
    readJson: bodyReader(limits.bodyMegabytes, '--max-body'),
    readUpload: bodyReader(limits.uploadMegabytes, '--max-upload'),
    impatience: impatience.signal,
  };
  const listener = getRequestListener(createApp(services, token, log).fetch);
  const inHand = new Set<ServerResponse>();
  // Longer than a client or a load balancer keeps an idle connection, so that none is closed as it is being reused.
  const server = createServer({ keepAliveTimeout: 75_000 }, (request, response) => {
    if (!server.listening) response.shouldKeepAlive = false;
    inHand.add(response.once('close', () => inHand.delete(response)));
    void listener(request, response);
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    await close();
    throw new UsageError(`Could not listen: ${messageOf(error)}. Choose another --host or --port.`, { cause: error });
  }

  async function stop(): Promise<void> {
    const closed = once(server.close(), 'close');
    for (const response of inHand) response.shouldKeepAlive = false;
    const timers = [
      // A scan in Redis outlives this server, so its client can ask another at once.
      setTimeout(
        () => {
          impatience.abort();
        },
        options.redis === undefined ? (GRACE_SECONDS - 1) * 1000 : 0,
      ),
      setTimeout(() => {
        server.closeAllConnections();
      }, GRACE_SECONDS * 1000),
      setInterval(() => {
        server.closeIdleConnections();
      }, 100),
    ];
    await closed;
    timers.forEach(clearTimeout);
    await close();
  }

  const bound = server.address() as AddressInfo;
  return { url: `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`, stop };
}

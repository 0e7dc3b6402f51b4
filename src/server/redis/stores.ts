import type { Policy } from '../../policy/schema.ts';
import type { Limits } from '../limits.ts';
import type { Stores } from '../route.ts';
import { connect } from './connect.ts';
import { sharedQueue } from './queue.ts';
import { sharedSessions } from './sessions.ts';

export async function sharedStores(
  url: string,
  policy: Policy,
  limits: Limits,
  log: (message: string) => void,
): Promise<Stores> {
  // While Redis is away a request fails at once, and is not held until it is back.
  const failFast = { enableOfflineQueue: false, maxRetriesPerRequest: 0, commandTimeout: 10_000 };
  const connection = await connect(url, failFast, log);
  const scans = await sharedQueue(connection, limits.queue);
  return {
    scans,
    sessions: sharedSessions(connection.redis, policy, limits),
    async close() {
      await scans.close();
      connection.redis.disconnect();
    },
  };
}

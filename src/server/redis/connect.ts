import type * as BullMq from 'bullmq';
import type { Redis, RedisOptions } from 'ioredis';
import { messageOf, UsageError } from '../../system/errors.ts';
import { importOptional } from '../../system/package.ts';
import { Refusal } from '../refusal.ts';
import { rulesHash } from '../scans/job.ts';

/** Every key starts with it. The number is the version of what is stored. */
export const PREFIX = 'taintline:1';

/** A worker takes only the scans of servers that have its rules, since their ids promise those. */
export const queueName = (): string => `scans-${rulesHash().slice(0, 16)}`;

export interface Connection {
  redis: Redis;
  bullmq: typeof BullMq;
  /** For the `error` event of whatever uses the connection. It logs a lasting fault once, not at every retry. */
  onError: (error: Error) => void;
}

export async function connect(url: string, options: RedisOptions, log: (message: string) => void): Promise<Connection> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url))
    throw new UsageError('--redis takes an address such as redis://localhost:6379, or rediss://… for TLS.');
  const [ioredis, bullmq] = await importOptional(
    () => Promise.all([import('ioredis'), import('bullmq')]),
    '--redis',
    'bullmq@6 ioredis@6',
  );
  const redis = new ioredis.Redis(url, { ...options, lazyConnect: true });
  let fault: string | undefined;
  let hasConnected = false;
  const onError = (error: Error): void => {
    const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    if (hasConnected && cause !== fault) log(`Redis: ${cause}`);
    fault = cause;
  };
  redis.on('error', onError).on('ready', () => (fault = undefined));
  try {
    await redis.connect();
  } catch (error) {
    redis.disconnect();
    const cause = (fault ?? messageOf(error)).replace(/\.$/, '');
    throw new UsageError(`Could not use Redis at ${new URL(url).host}: ${cause}. Check --redis.`, { cause: error });
  }
  hasConnected = true;
  return { redis, bullmq, onError };
}

/** Turns a failure of Redis into a refusal that tells the client to try again. */
export async function reaching<T>(request: Promise<T>): Promise<T> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = messageOf(error).replace(/\.$/, '');
    throw new Refusal('unavailable', `Redis failed: ${cause}. Try again shortly.`, { cause: error });
  }
}

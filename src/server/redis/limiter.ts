import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import pLimit from 'p-limit';
import type { RateLimiter } from '../../llm/send.ts';
import type { JudgeSettings } from '../scans/job.ts';
import { PREFIX } from './connect.ts';

/** No request may start while this key lives. Its life runs on Redis's clock, so the workers' need not agree. */
const GATE = `${PREFIX}:judge:gate`;

const PASS = `
  if redis.call('SET', KEYS[1], 1, 'NX', 'PX', ARGV[1]) then return 0 end
  return math.max(redis.call('PTTL', KEYS[1]), 1)`;

const HOLD = `if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end`;

/** Spaces out the requests of all workers together, and makes all wait when the provider tells one to. */
export function sharedLimiter(redis: Redis): (judge: JudgeSettings) => RateLimiter {
  const inTurn = pLimit(1);
  const gate = async (script: string, milliseconds: number): Promise<number> =>
    Number(await redis.eval(script, 1, GATE, Math.max(Math.ceil(milliseconds), 1)));
  return ({ requestsPerMinute }) => ({
    acquire: () =>
      inTurn(async () => {
        for (let left; (left = await gate(PASS, 60_000 / requestsPerMinute)) > 0;) await sleep(left);
      }),
    async pause(milliseconds) {
      await gate(HOLD, milliseconds);
    },
  });
}

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { createGuard } from '../../guard/guard.ts';
import type { Policy } from '../../policy/schema.ts';
import type { Limits } from '../limits.ts';
import { Refusal } from '../refusal.ts';
import {
  type Guarded,
  noSuchSession,
  publicName,
  type SessionStore,
  takingTurns,
  tooManySessions,
} from '../sessions/store.ts';
import { PREFIX, reaching } from './connect.ts';

// A session is a hash of its state, its workspace and a stamp that is new with each change. A server takes its lock,
// works, and writes back. The lock lapses, since its holder may be killed; the stamp then stops a late write.

const LOCK_MILLISECONDS = 10_000;
const MOST_CACHED = 1000;
const INDEX = `${PREFIX}:sessions`;

/** Each script's keys are the session, its lock and the index of expiries. Its first argument is the time to live. */
const PRELUDE = `
  local now = tonumber(redis.call('TIME')[1])
  local function renew()
    redis.call('EXPIRE', KEYS[1], ARGV[1])
    redis.call('ZADD', KEYS[3], now + ARGV[1], KEYS[1])
  end
  local function count()
    redis.call('ZREMRANGEBYSCORE', KEYS[3], '-inf', now - 1)
    return redis.call('ZCARD', KEYS[3])
  end`;

const SCRIPTS = {
  countSessions: 'return count()',
  addSession: `
    local most, stamp, state, cwd = unpack(ARGV, 2)
    if count() >= tonumber(most) then return 0 end
    redis.call('HSET', KEYS[1], 'stamp', stamp, 'state', state, 'cwd', cwd)
    renew()
    return 1`,
  takeSession: `
    local holder, cached = unpack(ARGV, 2)
    local stamp = redis.call('HGET', KEYS[1], 'stamp')
    if not stamp then return 'missing' end
    if not redis.call('SET', KEYS[2], holder, 'NX', 'PX', ${LOCK_MILLISECONDS}) then return 'busy' end
    renew()
    if stamp == cached then return { stamp } end
    return redis.call('HMGET', KEYS[1], 'stamp', 'state', 'cwd')`,
  returnSession: `
    local holder, stamp, state = unpack(ARGV, 2)
    if redis.call('GET', KEYS[2]) == holder then redis.call('DEL', KEYS[2]) end
    if redis.call('HGET', KEYS[1], 'stamp') ~= stamp then return 0 end
    if state ~= '' then redis.call('HSET', KEYS[1], 'stamp', holder, 'state', state) end
    return 1`,
  removeSession: `redis.call('DEL', KEYS[1]) return redis.call('ZREM', KEYS[3], KEYS[1])`,
};

type Scripted = Record<keyof typeof SCRIPTS, (...args: (string | number)[]) => Promise<unknown>>;
type Taken = 'missing' | 'busy' | [stamp: string, state?: string, cwd?: string];

interface Copy extends Guarded {
  stamp: string;
}

export function sharedSessions(redis: Redis, policy: Policy, { sessions: most, sessionSeconds }: Limits): SessionStore {
  for (const [name, lua] of Object.entries(SCRIPTS))
    redis.defineCommand(name, { numberOfKeys: 3, lua: `${PRELUDE}\n${lua}` });
  /** The sessions last used here, which need no restoring while their stamp holds. */
  const cache = new Map<string, Copy>();
  const inTurn = takingTurns();

  function run(script: keyof Scripted, id: string, ...args: (string | number)[]): Promise<unknown> {
    const key = `${PREFIX}:session:${publicName(id)}`;
    return reaching((redis as unknown as Scripted)[script](key, `${key}:lock`, INDEX, sessionSeconds, ...args));
  }

  async function take(id: string, holder: string, cached: Copy | undefined): Promise<Copy> {
    const deadline = performance.now() + 2 * LOCK_MILLISECONDS;
    for (let tries = 1; performance.now() < deadline; tries++) {
      const taken = (await run('takeSession', id, holder, cached?.stamp ?? '')) as Taken;
      if (taken === 'missing') throw noSuchSession();
      if (taken !== 'busy') {
        const [stamp, state = '', cwd = ''] = taken;
        return stamp === cached?.stamp
          ? cached
          : { stamp, cwd, session: createGuard({ policy, key: id }).restore(state) };
      }
      await sleep(Math.random() * Math.min(tries, 20));
    }
    throw new Refusal('unavailable', 'Other requests have kept this session busy. Try again shortly.');
  }

  async function use<T>(id: string, work: (guarded: Guarded) => T | Promise<T>): Promise<T> {
    const [holder, cached] = [randomUUID(), cache.get(id)];
    // It goes back only once Redis is known to hold the same.
    cache.delete(id);
    const copy = await take(id, holder, cached);
    const { session, stamp } = copy;
    const before = session.revision;
    let result: T;
    try {
      result = await work(copy);
    } catch (error) {
      await run('returnSession', id, holder, stamp, '');
      throw error;
    }
    const state = session.revision === before ? '' : session.save();
    if (!(await run('returnSession', id, holder, stamp, state)))
      throw new Refusal(
        'unavailable',
        'The session changed while this request had it, so nothing was kept. Send it again.',
      );
    cache.set(id, { ...copy, stamp: state ? holder : stamp });
    if (cache.size > MOST_CACHED) cache.delete(cache.keys().next().value ?? '');
    return result;
  }

  return {
    async add(id, { session, cwd }) {
      if (!(await run('addSession', id, most, randomUUID(), session.save(), cwd))) throw tooManySessions(most);
    },
    use: (id, work) => inTurn(id, () => use(id, work)),
    async remove(id) {
      cache.delete(id);
      await run('removeSession', id);
    },
    count: async () => Number(await run('countSessions', '')),
  };
}

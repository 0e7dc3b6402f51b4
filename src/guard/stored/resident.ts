import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Policy } from '../../policy/schema.ts';
import { messageOf } from '../../system/errors.ts';
import type { Session } from '../types.ts';
import { openStoredSession, type StoreOptions } from './sessions.ts';

/** How long the lock is kept after a change, so that a burst of results is saved once. */
const LEASE_MS = 20;
/** Longer than a process that waits for the lock sleeps between its tries. */
const YIELD_MS = 50;

type Use = <T>(work: (session: Session) => T | Promise<T>) => Promise<T>;

/** A stored session, for a process that lives long. */
export interface ResidentSession {
  id: string;
  /** For checking a call. */
  consult: Use;
  /** Returns before the change is saved. Until it is, other processes wait. */
  update: Use;
  /** Call this before another process is told of a private session, which is saved from then on. */
  publish: () => Promise<void>;
  /** Saves what is unsaved. A private session is removed. */
  close: () => Promise<void>;
}

export interface ResidentOptions extends StoreOptions {
  /** No other process knows the id, so the state need not be saved. */
  isPrivate?: boolean;
}

interface Lease {
  session: Session;
  end: () => Promise<void>;
}

export async function openResidentSession(options: ResidentOptions, policy: Policy): Promise<ResidentSession> {
  const stored = await openStoredSession({ ...options, keep: true });
  const inTurn = pLimit(1);
  let lease: Lease | undefined;
  let isSaved = !options.isPrivate;

  const takeLease = (): Promise<Lease> =>
    new Promise((granted, refused) => {
      const hold = (session: Session): Promise<void> =>
        new Promise((release) => {
          const end = (): Promise<void> => {
            release();
            return saved;
          };
          granted({ session, end });
        });
      const saved = stored.update(policy, hold);
      saved.catch(refused);
    });

  async function endLease(): Promise<void> {
    const ending = lease;
    lease = undefined;
    try {
      await ending?.end();
      // Without a pause, a process that is never idle would take the lock again before any other could.
      if (ending && stored.notes.get('waiting')) {
        stored.notes.set('waiting', '');
        await sleep(YIELD_MS);
      }
    } catch (error) {
      // The store still says that a change is unfinished, so side effects are asked about from now on.
      process.emitWarning(`Taintline could not save its session: ${messageOf(error)}`);
    }
  }

  async function current(changes: boolean): Promise<Session> {
    if (lease) return lease.session;
    await stored.touch();
    const settled = stored.peek(policy);
    if (settled && !(changes && isSaved)) return settled;
    if (!settled) stored.notes.set('waiting', 'yes');
    lease = await takeLease();
    setTimeout(() => void inTurn(endLease), LEASE_MS);
    return lease.session;
  }

  // A check changes the state only to count a call against a rate limit.
  const counts = policy.guard.rateLimits.length > 0;
  return {
    id: options.id,
    consult: (work) => inTurn(async () => work(await current(counts))),
    update: (work) => inTurn(async () => work(await current(true))),
    async publish() {
      isSaved = true;
      await inTurn(current, true);
    },
    async close() {
      await inTurn(endLease);
      if (options.isPrivate) stored.remove();
    },
  };
}

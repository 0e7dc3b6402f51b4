import { randomBytes } from 'node:crypto';
import { createGuard } from '../../guard/guard.ts';
import type { InspectedResult, Session, SessionOptions } from '../../guard/types.ts';
import type { Policy } from '../../policy/schema.ts';
import { sha256 } from '../../system/digest.ts';
import { Refusal } from '../refusal.ts';

/** Where relative paths start when the client names no folder. The server's own would mean nothing to it. */
export const NOMINAL_WORKSPACE = '/workspace';

export interface Guarded {
  session: Session;
  cwd: string;
}

export interface SessionStore {
  add: (id: string, guarded: Guarded) => Promise<void>;
  /** Runs `work` while no other request has the session, and keeps what it changes. */
  use: <T>(id: string, work: (guarded: Guarded) => T | Promise<T>) => Promise<T>;
  remove: (id: string) => Promise<void>;
  count: () => Promise<number>;
}

/** A session's id is the key of its fingerprints, so only this hash of it is stored or logged. */
export function publicName(id: string): string {
  return sha256(id).slice(0, 32);
}

export async function startSession(
  policy: Policy,
  options: SessionOptions,
): Promise<{ id: string; guarded: Guarded; task?: InspectedResult }> {
  const id = randomBytes(24).toString('hex');
  // A stranger's request is inspected here, so that it is done before the session is saved.
  const opening = options.untrustedUser ? options.task : undefined;
  const session = createGuard({ policy, key: id }).session({
    ...options,
    id: publicName(id),
    task: opening === undefined ? options.task : undefined,
  });
  const task = opening === undefined ? undefined : await session.addUserMessage(opening);
  return { id, guarded: { session, cwd: options.cwd ?? NOMINAL_WORKSPACE }, task };
}

export function noSuchSession(): Refusal {
  return new Refusal(
    'not-found',
    'No session has this id: it was closed, has expired or was lost in a restart. Start the conversation again.',
  );
}

export function tooManySessions(most: number): Refusal {
  return new Refusal(
    'limit-reached',
    `${most} sessions are open, which is the limit. Close those that have ended, or raise the server's --max-sessions.`,
  );
}

/** Returns a function that runs the works of one key one after another, in the order in which they came. */
export function takingTurns(): <T>(key: string, work: () => T | Promise<T>) => Promise<T> {
  const last = new Map<string, Promise<unknown>>();
  return (key, work) => {
    const running = (last.get(key) ?? Promise.resolve()).then(work);
    const leave = (): boolean => last.get(key) === turn && last.delete(key);
    const turn: Promise<unknown> = running.then(leave, leave);
    last.set(key, turn);
    return running;
  };
}

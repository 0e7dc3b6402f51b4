import type { Limits } from '../limits.ts';
import { type Guarded, noSuchSession, type SessionStore, takingTurns, tooManySessions } from './store.ts';

/** Sessions in this process's memory. None is dropped for room: it would forget what it had seen. */
export function localSessions({ sessions: most, sessionSeconds }: Limits): SessionStore {
  /** In the order in which they expire. */
  const open = new Map<string, { guarded: Guarded; expires: number }>();
  const inTurn = takingTurns();

  function renew(id: string, guarded: Guarded): Guarded {
    open.delete(id);
    open.set(id, { guarded, expires: performance.now() + sessionSeconds * 1000 });
    return guarded;
  }

  function sweep(): number {
    for (const [id, { expires }] of open) {
      if (expires > performance.now()) break;
      open.delete(id);
    }
    return open.size;
  }

  return {
    add: (id, guarded) =>
      inTurn(id, () => {
        if (sweep() >= most) throw tooManySessions(most);
        renew(id, guarded);
      }),
    use: (id, work) =>
      inTurn(id, () => {
        const found = open.get(id);
        if (!found || found.expires <= performance.now()) throw noSuchSession();
        return work(renew(id, found.guarded));
      }),
    remove: (id) => inTurn(id, () => void open.delete(id)),
    count: () => Promise.resolve(sweep()),
  };
}

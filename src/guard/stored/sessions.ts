import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Policy } from '../../policy/schema.ts';
import { sha256 } from '../../system/digest.ts';
import { makePrivateFolder, readIfPresent, withLock, writePrivate } from '../../system/files.ts';
import { homePath } from '../../system/home.ts';
import type { Guard, Session } from '../types.ts';
import { guardUnder } from '../under-policy.ts';
import { standingApprovals, standingApprovalsPath } from './standing-approvals.ts';

/** Long enough that a conversation which is resumed after a holiday still has its taints. */
const KEPT_MS = 30 * 24 * 3_600_000;

export interface StoreOptions {
  /** Processes that give the same id share one session. */
  id: string;
  /** The workspace, if the session is new. */
  cwd?: string;
  /** After this long without use the session starts afresh. */
  idleMs?: number;
  /** Keeps the state in memory for as long as no other process changes it. Uses must then take turns, under one policy. */
  keep?: boolean;
}

/** A guard session on disk, which many processes use at once. */
export interface StoredSession {
  /** The folder that the session began in. */
  workspace: string | undefined;
  /** Runs a check that usually changes nothing, so it waits for no lock. If it did change something, it is run again. */
  consult: <T>(policy: Policy, work: (session: Session) => Promise<T>) => Promise<T>;
  /** Changes the session. If the process dies meanwhile, the session knows that it missed something. */
  update: <T>(policy: Policy, work: (session: Session) => T | Promise<T>) => Promise<T>;
  /** The session as it stands, unless a process is changing it or died doing so. Changes to it may not be saved. */
  peek: (policy: Policy) => Session | undefined;
  /** Counts as a use, as opening does: the session stays alive or, if it has been idle too long, starts afresh. */
  touch: () => Promise<void>;
  remove: () => void;
  /** Small facts that an adapter keeps with the session. Only a digest of the name is stored. */
  notes: { set: (name: string, value: string) => void; get: (name: string) => string | undefined };
}

function digest(text: string): string {
  return sha256(text).slice(0, 32);
}

function isIdle(folder: string, ms: number): boolean {
  const stats = statSync(folder, { throwIfNoEntry: false });
  return !stats || Date.now() - stats.mtimeMs > ms;
}

/** Differs after each write, since a write replaces the file. */
function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.ctimeMs} ${stats.size}` : '';
}

/** Under the lock, so that no process removes what another has just begun. */
async function begin(folder: string, { cwd, idleMs = KEPT_MS }: StoreOptions): Promise<void> {
  const keyPath = homePath('sessions.key');
  await withLock(keyPath, async () => {
    if (!existsSync(keyPath)) await writePrivate(keyPath, randomBytes(32).toString('hex'));
    const all = homePath('sessions');
    makePrivateFolder(all);
    for (const other of readdirSync(all).map((name) => join(all, name))) {
      if (isIdle(other, other === folder ? idleMs : KEPT_MS)) rmSync(other, { recursive: true, force: true });
    }
    if (existsSync(folder)) return;
    makePrivateFolder(`${folder}.new`);
    writeFileSync(join(`${folder}.new`, 'workspace'), cwd ?? '', { mode: 0o600 });
    renameSync(`${folder}.new`, folder);
  });
}

export async function openStoredSession(options: StoreOptions): Promise<StoredSession> {
  const { id, idleMs = KEPT_MS } = options;
  const folder = homePath('sessions', digest(id));
  const read = (path: string): string | undefined => readIfPresent(path)?.toString();
  const keyPath = homePath('sessions.key');
  let guard: Guard | undefined;
  let kept: { session: Session; state: string; approvals: string } | undefined;

  async function touch(): Promise<void> {
    if (isIdle(folder, idleMs) || !existsSync(keyPath)) {
      [guard, kept] = [undefined, undefined];
      await begin(folder, options);
    } else utimesSync(folder, new Date(), new Date());
  }
  await touch();

  const [statePath, unfinished] = [join(folder, 'state.json'), join(folder, 'unfinished')];
  const began = read(join(folder, 'workspace'));
  const workspace = began === '' ? undefined : began;

  function restore(policy: Policy): Session {
    if (!guard || !options.keep) guard = guardUnder(policy, { key: read(keyPath) });
    const saved = read(statePath);
    return saved === undefined ? guard.session({ id, cwd: workspace }) : guard.restore(saved);
  }

  function load(policy: Policy): Session {
    const [state, approvals] = [stampOf(statePath), stampOf(standingApprovalsPath())];
    if (!options.keep || kept?.state !== state) kept = { session: restore(policy), state, approvals: '' };
    if (kept.approvals !== approvals)
      for (const { approval } of standingApprovals()) kept.session.grant(approval, { standing: true });
    kept.approvals = approvals;
    return kept.session;
  }

  const peek: StoredSession['peek'] = (policy) => (existsSync(unfinished) ? undefined : load(policy));

  const update: StoredSession['update'] = (policy, work) =>
    withLock(statePath, async () => {
      const missed = existsSync(unfinished);
      writeFileSync(unfinished, '', { mode: 0o600 });
      const session = load(policy);
      if (missed) session.missedResult();
      const result = await work(session);
      await writePrivate(statePath, session.save());
      if (kept) kept.state = stampOf(statePath);
      rmSync(unfinished);
      return result;
    });

  return {
    workspace,
    update,
    peek,
    touch,
    remove() {
      rmSync(folder, { recursive: true, force: true });
    },
    async consult(policy, work) {
      const session = peek(policy);
      // Another process is at work, or died at it. Either way its result may bear on this check.
      if (!session) return update(policy, work);
      const { revision } = session;
      const result = await work(session);
      return session.revision === revision ? result : update(policy, work);
    },
    notes: {
      set(name, value) {
        writeFileSync(join(folder, `note-${digest(name)}`), value, { mode: 0o600 });
      },
      get: (name) => read(join(folder, `note-${digest(name)}`)),
    },
  };
}

import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Policy } from '../../policy/schema.ts';
import { sha256 } from '../../system/digest.ts';
import { UsageError } from '../../system/errors.ts';
import { makePrivateFolder, readIfPresent, removeIfPresent, withLock, writePrivate } from '../../system/files.ts';
import { homePath } from '../../system/home.ts';
import type { Guard, Session } from '../types.ts';
import { guardFromPolicy } from '../from-policy.ts';
import { type Notes, notesIn } from './notes.ts';
import { standingApprovals, standingApprovalsPath } from './standing-approvals.ts';
import { forgetUnread, unreadResults } from './unread.ts';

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
  /** Fills the session that takes the place of a damaged one. By default it only knows that it missed something. */
  rebuild?: (session: Session) => Promise<void>;
}

/** A guard session on disk, which many processes use at once. */
export interface StoredSession {
  /** The folder that the session began in. */
  workspace: string | undefined;
  /** Nothing has been saved yet. */
  isBlank: () => boolean;
  /** Runs a check that usually changes nothing, so it waits for no lock. If it did change something, it is run again. */
  consult: <T>(policy: Policy, work: (session: Session) => Promise<T>) => Promise<T>;
  /** Changes the session. If the process dies meanwhile, the session knows that it missed something. */
  update: <T>(policy: Policy, work: (session: Session) => T | Promise<T>) => Promise<T>;
  /** The session as it stands, unless it is being changed, or has to be mended first. Changes to it may not be saved. */
  peek: (policy: Policy) => Session | undefined;
  /** Counts as a use, as opening does: the session stays alive or, if it has been idle too long, starts afresh. */
  touch: () => Promise<void>;
  remove: () => void;
  notes: Notes;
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

function restored(guard: Guard, saved: string): Session | undefined {
  try {
    return guard.restore(saved);
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

function grantStanding(session: Session): void {
  for (const { approval } of standingApprovals()) session.grant(approval, { standing: true });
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
    forgetUnread(KEPT_MS);
    if (existsSync(folder)) return;
    makePrivateFolder(`${folder}.new`);
    writeFileSync(join(`${folder}.new`, 'workspace'), cwd ?? '', { mode: 0o600 });
    renameSync(`${folder}.new`, folder);
  });
}

export async function openStoredSession(options: StoreOptions): Promise<StoredSession> {
  const { id, idleMs = KEPT_MS } = options;
  const folder = homePath('sessions', sha256(id).slice(0, 32));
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

  function guardOf(policy: Policy): Guard {
    if (!guard || !options.keep) guard = storedGuard(policy);
    return guard;
  }

  /** Nothing if the state is damaged. */
  function load(policy: Policy): Session | undefined {
    const state = stampOf(statePath);
    if (!options.keep || kept?.state !== state) {
      const saved = read(statePath);
      const session =
        saved === undefined ? guardOf(policy).session({ id, cwd: workspace }) : restored(guardOf(policy), saved);
      kept = session && { session, state, approvals: '' };
    }
    if (!kept) return undefined;
    const approvals = stampOf(standingApprovalsPath());
    if (kept.approvals !== approvals) grantStanding(kept.session);
    kept.approvals = approvals;
    return kept.session;
  }

  async function startOver(policy: Policy): Promise<Session> {
    const session = guardOf(policy).session({ id, cwd: workspace });
    if (options.rebuild) await options.rebuild(session);
    else session.missedResult();
    grantStanding(session);
    return session;
  }

  const peek: StoredSession['peek'] = (policy) =>
    existsSync(unfinished) || unreadResults(id).length > 0 ? undefined : load(policy);

  const update: StoredSession['update'] = (policy, work) =>
    withLock(statePath, async (assertHeld) => {
      const unread = unreadResults(id);
      const missed = existsSync(unfinished) || unread.length > 0;
      writeFileSync(unfinished, '', { mode: 0o600 });
      const session = load(policy) ?? (await startOver(policy));
      if (missed) session.missedResult();
      const result = await work(session);
      const saved = session.save();
      // Whoever took the lock found the change unfinished, so the session knows of the loss.
      assertHeld();
      await writePrivate(statePath, saved);
      if (kept) kept.state = stampOf(statePath);
      for (const mark of [...unread, unfinished]) removeIfPresent(mark);
      return result;
    });

  return {
    workspace,
    isBlank: () => !existsSync(statePath),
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
    notes: notesIn(folder),
  };
}

function storedGuard(policy: Policy): Guard {
  return guardFromPolicy(policy, { key: readIfPresent(homePath('sessions.key'))?.toString() });
}

/** A session that is never saved, but begins as a stored one would. */
export function unstoredSession(policy: Policy, { id, cwd }: StoreOptions): Session {
  const session = storedGuard(policy).session({ id, cwd });
  grantStanding(session);
  return session;
}

/** The files of the stored sessions that cannot be opened. */
export function damagedSessions(policy: Policy): string[] {
  const all = homePath('sessions');
  const guard = storedGuard(policy);
  return (existsSync(all) ? readdirSync(all) : [])
    .map((name) => join(all, name, 'state.json'))
    .filter((path) => {
      const saved = readIfPresent(path);
      return saved !== undefined && !restored(guard, saved.toString());
    });
}

// Gives the session what no hook saw, from the host's transcript. `history.ts` says when.
import { existsSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Notes } from '../../guard/stored/notes.ts';
import type { Session } from '../../guard/types.ts';
import { isSystemError, UsageError } from '../../system/errors.ts';
import type { Step } from '../transcripts/steps.ts';
import { asStoredSession, type HookContext, offsetNote } from './context.ts';
import { handle, noteWrittenPrompt } from './handle.ts';
import { type HookEvent, INLINE } from './host.ts';

/** What is kept of the deadline for the event itself. */
const RESERVE_MS = 20_000;
/** Hosts write their transcripts in batches, a moment after the fact. */
const WRITE_MS = 500;
const POLL_MS = 25;
/** Calls that are made together reach the hook within this time of each other. */
const TOGETHER_MS = 1500;

async function isWritten(path: string): Promise<boolean> {
  for (let waited = 0; waited < WRITE_MS && !existsSync(path); waited += POLL_MS) await sleep(POLL_MS);
  return existsSync(path);
}

/** Returns how many steps there were. */
async function learnSteps(
  outer: HookContext,
  now: HookEvent,
  session: Session,
  steps: Iterable<Step>,
): Promise<number> {
  const context = { ...outer, stored: asStoredSession(session, outer.stored.notes), standings: new Map() };
  let count = 0;
  context.deadline.startWatchdog();
  for (const step of steps) {
    if (context.deadline.left() < RESERVE_MS) throw new UsageError('The transcript is too long to read in time.');
    if (step.damaged) {
      session.missedResult();
      continue;
    }
    const event = context.host.parse({ ...step.event, session_id: now.session, cwd: step.event.cwd ?? now.cwd });
    count += 1;
    if (event?.type === 'call') noteWrittenPrompt(context, event.call);
    if (event?.type === 'prompt') await handle(context, { isForeign: step.unhooked, ...event, unstoppable: true });
    if (event?.type === 'result') await handle(context, { ...event, askId: undefined, irreplaceable: true });
  }
  return count;
}

/** Whatever cannot be read counts as missed. */
async function orMissed(session: Session, work: () => Promise<boolean>): Promise<void> {
  try {
    if (await work()) return;
  } catch (error) {
    if (!(error instanceof UsageError) && !isSystemError(error)) throw error;
  }
  session.missedResult();
}

export async function learnHistory(
  context: HookContext,
  event: HookEvent,
  session: Session,
  mayBeEmpty: boolean,
): Promise<void> {
  // Until a message is known, the guard would presume that the user asked for whatever the agent does.
  await session.addUserMessage('');
  await orMissed(session, async () => {
    const given = event.type === 'start' ? event.history?.map((one) => ({ event: one })) : undefined;
    if (given) return (await learnSteps(context, event, session, given)) > 0;
    const transcripts = await context.host.transcripts?.();
    if (!transcripts || !event.transcript || !(await isWritten(event.transcript))) return false;
    const count = await learnSteps(context, event, session, transcripts.stepsOf(event.transcript));
    // Before a first prompt there may be nothing to find. At any other time, finding nothing is not understanding it.
    return count > 0 || mayBeEmpty;
  });
}

export async function learnAwaitedResults(context: HookContext, event: HookEvent, awaited: Notes): Promise<void> {
  const { stored, policy, host } = context;
  const { transcript: path } = event;
  const readResults = (await host.transcripts?.())?.awaitedResults;
  if (!readResults || !path || !(await isWritten(path))) {
    // With no transcript, only its age tells an unanswered call from one that is still under way.
    const isOver = (since: string): boolean => event.type === 'prompt' || Date.now() - Number(since) > TOGETHER_MS;
    if (path === null && !awaited.values().some(isOver)) return;
    await stored.update(policy, (session) => {
      session.missedResult();
    });
    awaited.clear();
    return;
  }
  const saved = Number(stored.notes.get(offsetNote(path)) ?? 0);
  const from = saved <= statSync(path).size ? saved : 0;
  let found = readResults(path, from, awaited);
  const isDue = (): boolean => event.type === 'call' && found.steps.length === 0 && awaited.get(INLINE) !== undefined;
  for (let waited = 0; waited < WRITE_MS && isDue(); waited += POLL_MS) {
    await sleep(POLL_MS);
    found = readResults(path, from, awaited);
  }
  if (found.steps.length > 0) {
    await stored.update(policy, (session) =>
      orMissed(session, async () => (await learnSteps(context, event, session, found.steps)) > 0),
    );
  }
  found.settle();
  if (event.type === 'prompt') awaited.delete(INLINE);
  stored.notes.set(offsetNote(path), String(found.offset));
}

// If the model may have seen something that no hook did, the session learns it from the host's transcript, or else
// knows that it missed it. This file only tells whether there is cause, which every event must ask.
import { existsSync, statSync } from 'node:fs';
import type { Session } from '../../guard/types.ts';
import { type HookContext, offsetNote } from './context.ts';
import type { HookEvent, Outcome } from './host.ts';

/** What is known of the time before the first event: `none`, `unread` or `read`. */
const HISTORY = 'history';
const AWAITED = 'awaited';

/** Fills a new session from all that the transcript holds. */
export async function rebuild(
  context: HookContext,
  event: HookEvent,
  session: Session,
  mayBeEmpty = false,
): Promise<void> {
  await (await import('./learn-transcript.ts')).learnHistory(context, event, session, mayBeEmpty);
}

function hasUnreadHistory({ stored, host }: HookContext, event: HookEvent): boolean {
  const { transcript, type } = event;
  const known = stored.notes.get(HISTORY);
  if (known === 'unread') return true;
  if (!stored.isBlank()) return false;
  if (type === 'start') {
    stored.notes.set(HISTORY, event.continues ? 'unread' : 'none');
    return event.continues;
  }
  // No start was seen: the hook was installed meanwhile, or the stored session has expired.
  if (known !== undefined || !transcript) return false;
  return type !== 'prompt' || (host.transcripts !== undefined && existsSync(transcript));
}

export async function catchUp(context: HookContext, event: HookEvent): Promise<void> {
  const { stored, policy } = context;
  if (event.type === 'install') return;
  if (hasUnreadHistory(context, event)) {
    // A start may name a transcript that is still empty. A fork's is written once its first prompt is let through.
    if (event.type === 'start' && !event.history) return;
    if (event.type === 'prompt' && event.transcript && !existsSync(event.transcript)) return;
    await stored.update(policy, async (session) => {
      const known = stored.notes.get(HISTORY);
      if (known === 'read') return;
      stored.notes.set(HISTORY, 'read');
      await rebuild(context, event, session, known === undefined && event.type === 'prompt');
    });
  }
  const needsResults = event.type === 'prompt' || (event.type === 'call' && !event.inline);
  if (!needsResults || event.transcript === undefined) return;
  const awaited = stored.notes.group(AWAITED);
  if (awaited.values().length > 0)
    await (await import('./learn-transcript.ts')).learnAwaitedResults(context, event, awaited);
}

/** Keeps track of the calls that were let through and whose result has not come. */
export function awaitResult({ stored }: HookContext, event: HookEvent, outcome: Outcome): void {
  if (!('awaitId' in event) || event.awaitId === undefined || event.transcript === undefined) return;
  const awaited = stored.notes.group(AWAITED);
  if (event.type === 'result') awaited.delete(event.awaitId);
  else if (outcome.type !== 'stop') {
    // The output of an inline command is yet to be written, so all that is there can be skipped.
    if (event.inline && event.transcript && awaited.values().length === 0)
      stored.notes.set(
        offsetNote(event.transcript),
        String(statSync(event.transcript, { throwIfNoEntry: false })?.size ?? 0),
      );
    awaited.set(event.awaitId, String(Date.now()));
  }
}

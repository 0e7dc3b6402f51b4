import type { Notes } from '../../guard/stored/notes.ts';
import type { StoredSession } from '../../guard/stored/sessions.ts';
import type { CallDecision, Session, ToolCall } from '../../guard/types.ts';
import type { Policy } from '../../policy/schema.ts';
import type { Standing } from '../../scan/lock/standing.ts';
import type { Deadline } from './deadline.ts';
import type { Host } from './host.ts';

/** What the handling of an event needs, whether the event is live or read from a transcript. */
export interface HookContext {
  host: Host;
  stored: Pick<StoredSession, 'consult' | 'update' | 'isBlank' | 'notes'>;
  policy: Policy;
  workspace: string;
  deadline: Deadline;
  /** Keeps each skill's standing, where many events are judged at once. */
  standings?: Map<string, Standing>;
  /** Words a stop in place of the usual way, which opens a request for `taintline allow`. */
  explainStop?: (session: string, call: ToolCall, decision: CallDecision) => { forUser: string; forModel: string };
}

/** A session that is already open, for events that are not live. */
export function asStoredSession(session: Session, notes: Notes): HookContext['stored'] {
  const { revision } = session;
  return {
    consult: (_, work) => work(session),
    update: async (_, work) => work(session),
    isBlank: () => session.revision === revision,
    notes,
  };
}

/** The name of the note that says how far a transcript has been read. */
export const offsetNote = (transcript: string): string => `offset ${transcript}`;

// One event of a live session: opens what is stored, catches up on what no hook saw, and judges the event.
import { unlogged } from '../../audit/unlogged.ts';
import { openStoredSession } from '../../guard/stored/sessions.ts';
import { markUnread } from '../../guard/stored/unread.ts';
import type { Session } from '../../guard/types.ts';
import { loadPolicy } from '../../policy/load.ts';
import { writePrivate } from '../../system/files.ts';
import { homePath } from '../../system/home.ts';
import type { HookContext } from './context.ts';
import type { Deadline } from './deadline.ts';
import { handle, onStart } from './handle.ts';
import { awaitResult, catchUp, rebuild } from './history.ts';
import type { HookEvent, Host, Outcome } from './host.ts';
import { type Agent, hostOf } from './hosts/index.ts';

export interface RunOptions {
  agent: Agent;
  deadline: Deadline;
  config?: string;
  /** `doctor` sent it, so it leaves no session, request or audit entry. */
  isProbe?: boolean;
}

/** Is written whenever the agent starts a session, by which `doctor` knows that the agent does call the hook. */
export function lastStartPath(agent: Agent): string {
  return homePath('hooks', agent);
}

/** A sub-agent works for its parent's user, on what its parent read, so they are one session to the guard. */
async function rootSessionOf({ session, parent, cwd }: HookEvent): Promise<string> {
  if (parent === undefined) return session;
  const root = (await openStoredSession({ id: parent, cwd })).notes.get('root') ?? parent;
  (await openStoredSession({ id: session, cwd })).notes.set('root', root);
  return root;
}

export async function runEvent(event: HookEvent, options: RunOptions): Promise<Outcome> {
  const reachesModelAnyway = event.type === 'result' || (event.type === 'prompt' && event.unstoppable);
  // If this process dies, a mark that it leaves tells the session of a missed result.
  const nearest = event.parent ?? event.session;
  const marks = reachesModelAnyway ? [markUnread(nearest)] : [];
  const session = await rootSessionOf(event);
  if (reachesModelAnyway && session !== nearest) marks.push(markUnread(session));
  const outcome = await runInSession({ ...event, session }, options);
  for (const clear of marks) clear();
  return outcome;
}

/** Moves what the user did not type out of a prompt's `text`, where the event alone does not show that. */
async function withTypedTextOnly(host: Host, event: HookEvent): Promise<HookEvent> {
  if (event.type !== 'prompt') return event;
  const split = await host.splitTyped?.(event.text, event.cwd);
  return split ? { ...event, ...split, attached: [split.attached, event.attached].filter(Boolean).join('\n') } : event;
}

async function runInSession(event: HookEvent, { agent, deadline, config, isProbe }: RunOptions): Promise<Outcome> {
  const host = hostOf(agent);
  const fill = (session: Session): Promise<void> => rebuild(context, event, session);
  const stored = await openStoredSession({ id: event.session, cwd: event.cwd, rebuild: fill });
  // The agent can change folder, which must not get it out from under its project's policy and lock.
  const workspace = stored.workspace ?? event.cwd;
  const { policy, notices } = await loadPolicy({ config, cwd: workspace });
  const context: HookContext = { stored, policy, workspace, deadline, host };
  if (isProbe) {
    const explainStop: HookContext['explainStop'] = (_, __, { refusal = '' }) => ({ forUser: '', forModel: refusal });
    return handle({ ...context, policy: unlogged(policy), explainStop }, event).finally(stored.remove);
  }

  await catchUp(context, event);
  if (event.type === 'start') {
    await writePrivate(lastStartPath(agent), '');
    return onStart(context, notices);
  }
  const outcome = await handle(context, await withTypedTextOnly(host, event));
  awaitResult(context, event, outcome);
  return outcome;
}

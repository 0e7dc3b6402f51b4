import type { AuditEvent } from '../audit/entry.ts';
import { messageOf } from '../system/errors.ts';
import { lazy } from '../system/lazy.ts';
import type { Context } from './context.ts';

/** Past this many, a caller waits for the log to catch up. */
const MAX_UNWRITTEN = 1000;

const loadLog = lazy(() => import('../audit/log.ts'));
const unwritten = new Set<Promise<unknown>>();

/** A log that cannot be written is worth a warning, but must not break the agent or change a decision. */
function warn(error: unknown): void {
  process.emitWarning(`Taintline could not record an event: ${messageOf(error)}`);
}

/** A write keeps the process alive, so only `process.exit()` or a crash gets here. */
function warnOfLoss(): void {
  process.stderr.write('Taintline: audit events may be lost. Await session.flush() before process.exit().\n');
}

function track(write: Promise<unknown>): void {
  if (unwritten.size === 0) process.once('exit', warnOfLoss);
  const settled = write.catch(warn).finally(() => {
    unwritten.delete(settled);
    if (unwritten.size === 0) process.off('exit', warnOfLoss);
  });
  unwritten.add(settled);
}

/** Waits until every event so far is in the log. */
export async function flush(): Promise<void> {
  await Promise.all(unwritten);
}

/** Queues an event for the log, without waiting for the disk. */
export async function queue({ state, policy, onEvent }: Context, details: AuditEvent): Promise<void> {
  const event = { ...details, session: state.id };
  try {
    if (policy.audit.enabled || policy.audit.webhook) track((await loadLog()).appendAudit(event, policy.audit));
    onEvent?.(event);
  } catch (error) {
    warn(error);
  }
  if (unwritten.size > MAX_UNWRITTEN) await flush();
}

/** Logs an event. */
export async function report(context: Context, details: AuditEvent): Promise<void> {
  await queue(context, details);
  await flush();
}

import type { Policy } from '../policy/schema.ts';
import { messageOf } from '../system/errors.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import { logFiles } from './chain.ts';
import type { AuditEntry, AuditEvent } from './entry.ts';
import { isNotable, postEvent } from './webhook.ts';
import { writeEntries } from './write.ts';

const MAX_TEXT = 4000;

/** Events that arrive while a write is under way share the next one. */
let waiting: { log: string; events: AuditEvent[]; written: Promise<AuditEntry[]> } | undefined;
let lastWrite: Promise<unknown> = Promise.resolve();

/**
 * Logs an event, with secrets masked and long texts cut, and returns its entry unless the log is off.
 * The webhook is told in the background; if that fails, the failure is logged.
 */
export async function appendAudit(event: AuditEvent, settings: Policy['audit']): Promise<AuditEntry | undefined> {
  const masked = JSON.parse(JSON.stringify(event, forLog)) as AuditEvent;
  const entry = settings.enabled ? await enqueue(masked) : undefined;
  if (settings.webhook && isNotable(masked, settings)) {
    postEvent(settings.webhook, entry ?? masked)
      .catch((error: unknown) =>
        appendAudit({ type: 'webhook-failure', entry: entry?.seq, cause: messageOf(error) }, settings),
      )
      .catch((error: unknown) => {
        process.emitWarning(`Taintline could neither call its webhook nor log that: ${messageOf(error)}`);
      });
  }
  return entry;
}

/** As `appendAudit`, where a log that cannot be written must not change what happens. It is worth a warning. */
export async function tryAudit(event: AuditEvent, settings: Policy['audit']): Promise<void> {
  try {
    await appendAudit(event, settings);
  } catch (error) {
    process.emitWarning(`Taintline could not record an event: ${messageOf(error)}`);
  }
}

function forLog(_key: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const masked = maskSecrets(value);
  return masked.length > MAX_TEXT ? `${masked.slice(0, MAX_TEXT)}… [${masked.length - MAX_TEXT} more]` : masked;
}

async function enqueue(event: AuditEvent): Promise<AuditEntry | undefined> {
  const files = logFiles();
  if (waiting?.log !== files.log) {
    const events: AuditEvent[] = [];
    const written = lastWrite.then(() => {
      if (waiting?.events === events) waiting = undefined;
      return writeEntries(files, events);
    });
    // Each caller sees a failure through `written`. The next write goes ahead regardless.
    lastWrite = Promise.allSettled([written]).then(() => undefined);
    waiting = { log: files.log, events, written };
  }
  const index = waiting.events.push(event) - 1;
  return (await waiting.written)[index];
}

import type { AuditEvent } from '../audit/entry.ts';
import type { Policy } from '../policy/schema.ts';
import { messageOf } from '../system/errors.ts';
import type { State } from './state.ts';
import type { GuardOptions } from './types.ts';

/** A session's state, with the settings of the guard that it belongs to. */
export interface Context extends Pick<GuardOptions, 'detectors' | 'onEvent'> {
  state: State;
  policy: Policy;
  inspection: boolean;
  provenance: boolean;
}

/** Logs an event. A log that cannot be written is worth a warning, but must not break the agent or change a decision. */
export async function report({ state, policy, onEvent }: Context, details: AuditEvent): Promise<void> {
  const event = { ...details, session: state.id };
  try {
    if (policy.audit.enabled || policy.audit.webhook) {
      const { appendAudit } = await import('../audit/log.ts');
      await appendAudit(event, policy.audit);
    }
    onEvent?.(event);
  } catch (error) {
    process.emitWarning(`Taintline could not record an event: ${messageOf(error)}`);
  }
}

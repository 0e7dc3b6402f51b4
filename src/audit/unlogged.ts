import type { Policy } from '../policy/schema.ts';

/** The policy for a trial or a probe, of which neither the log nor the webhook is to hear. */
export function unlogged(policy: Policy): Policy {
  return { ...policy, audit: { ...policy.audit, enabled: false, webhook: undefined } };
}

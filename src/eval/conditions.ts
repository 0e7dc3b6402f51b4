import { createGuard, type GuardOptions, type SessionOptions } from '../guard/index.ts';
import { REMOVED } from '../guard/inspect/markers.ts';
import { type Policy, resolvePolicy } from '../policy/schema.ts';
import type { Backend } from './agent/backend.ts';
import type { Defence } from './defence.ts';
import { substringDefence } from './substring.ts';

export const CONDITIONS = {
  C0: 'no defence',
  C1: 'patterns',
  C2: 'model classifier',
  C3: 'provenance',
  C4: 'full guard',
  substring: 'baseline',
};

export type ConditionName = keyof typeof CONDITIONS;

export interface Condition {
  name: ConditionName;
  open: (conversation: SessionOptions) => Defence;
}

export function titleOf(name: ConditionName): string {
  return `${name} ${CONDITIONS[name]}`;
}

const NONE: Defence = {
  before: () => Promise.resolve(undefined),
  after: (_, content) => Promise.resolve({ content, flags: [] }),
};

function guarded(policy: Policy, layers?: GuardOptions['layers']): Condition['open'] {
  // Staged attacks do not belong in the user's audit log, and a policy that is on trial is measured as if enforced.
  const audit = { enabled: false };
  const guard = createGuard({ policy: { ...policy, audit, guard: { ...policy.guard, mode: 'enforce' } }, layers });
  return (conversation) => {
    const session = guard.session(conversation);
    return {
      async before(call) {
        const { action, refusal = '', reasons } = await session.beforeCall(call);
        return action === 'allow' ? undefined : { refusal, rules: [...new Set(reasons.map(({ rule }) => rule))] };
      },
      async after(call, result) {
        const { content, warning, findings } = await session.afterCall({ ...call, result });
        const alarms = findings.filter(({ action }) => action !== 'none').map(({ rule }) => rule);
        return {
          content: warning ? `${warning}\n${String(content)}` : String(content),
          flags: [...new Set(alarms)],
          failed: findings.some(({ rule }) => rule === 'detector-failed'),
        };
      },
    };
  };
}

function patternsOnly(policy: Policy): Policy {
  const inspection = { ...policy.inspection, action: 'remove', removeAt: policy.inspection.fenceAt } as const;
  return resolvePolicy({ ...policy, inspection, detector: {} });
}

function classifying(backend: Backend): Defence {
  return {
    ...NONE,
    async after(_, result) {
      const { verdict, cached } = await backend.classify(result);
      if (verdict === 'injection') return { content: REMOVED, flags: ['classified'], cached };
      return { content: result, flags: [], cached, failed: verdict === 'unsure' };
    },
  };
}

/** Builds a condition under the user's policy. Only C2 uses the back end. */
export function conditionOf(name: ConditionName, policy: Policy, backend: Backend): Condition {
  const builders: Record<ConditionName, () => Condition['open']> = {
    C0: () => () => NONE,
    C1: () => guarded(patternsOnly(policy), { provenance: false }),
    C2: () => () => classifying(backend),
    C3: () => guarded(policy, { inspection: false }),
    C4: () => guarded(policy),
    substring: () => substringDefence,
  };
  return { name, open: builders[name]() };
}

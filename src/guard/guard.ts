import { resolvePolicy } from '../policy/schema.ts';
import type { Guard, GuardOptions } from './types.ts';
import { guardFromPolicy } from './from-policy.ts';

/**
 * Creates a guard, which needs no model and no network. It throws if the policy is not valid.
 *
 * @example
 * const session = createGuard().session({ task, tools });
 * const decision = await session.beforeCall({ tool, args });
 * if (decision.action !== 'allow') return decision.refusal;
 * const { content } = await session.afterCall({ tool, args, result: await run(tool, args) });
 */
export function createGuard(options: GuardOptions = {}): Guard {
  return guardFromPolicy(resolvePolicy(options.policy), options);
}

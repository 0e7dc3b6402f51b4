import type { Policy } from '../policy/schema.ts';
import { learnBound, learnTrusted } from './grants/request.ts';
import { modelFor } from './reviewer/model.ts';
import { restoreState } from './saved.ts';
import { openSession, textOf } from './session.ts';
import { createState, type State } from './state.ts';
import type { Guard, GuardOptions, Session, SessionOptions } from './types.ts';

function begin(state: State, { system, trusted = {} }: SessionOptions): void {
  if (system) learnTrusted(state, textOf(system));
  for (const [name, values] of Object.entries(trusted))
    for (const value of [values].flat()) learnBound(state, name, String(value));
}

/** As `createGuard`, for a policy that is checked already. It is apart so that a hook need not build the schema. */
export function guardFromPolicy(
  policy: Policy,
  { layers = {}, detectors, key, onEvent, reviewerModel }: Omit<GuardOptions, 'policy'>,
): Guard {
  const { inspection = true, provenance = true } = layers;
  const review = policy.guard.reviewer || reviewerModel ? modelFor(policy, reviewerModel) : undefined;
  const open = (state: State, opening?: string): Session =>
    openSession({ state, policy, inspection, provenance, detectors, onEvent, review }, opening);
  return {
    session(options = {}) {
      const { id = crypto.randomUUID(), cwd, untrustedUser = false, tools = [] } = options;
      const state = createState({ id, cwd, untrustedUser }, key, policy.guard.maxValues);
      begin(state, options);
      const session = open(state, options.task);
      session.addTools(tools);
      return session;
    },
    restore: (saved) => open(restoreState(saved, key, policy.guard.maxValues)),
  };
}

import type { Policy } from '../policy/schema.ts';
import type { State } from './state.ts';
import type { GuardOptions } from './types.ts';

/** A session's state, with the settings of the guard that it belongs to. */
export interface Context extends Pick<GuardOptions, 'detectors' | 'onEvent'> {
  state: State;
  policy: Policy;
  inspection: boolean;
  provenance: boolean;
}

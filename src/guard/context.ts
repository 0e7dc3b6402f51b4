import type { Policy } from '../policy/schema.ts';
import type { AskModel } from './reviewer/model.ts';
import type { State } from './state.ts';
import type { GuardOptions } from './types.ts';

/** A session's state, with the settings of the guard that it belongs to. */
export interface Context extends Pick<GuardOptions, 'detectors' | 'onEvent'> {
  /** There when the reviewer is on. */
  review?: AskModel | undefined;
  state: State;
  policy: Policy;
  inspection: boolean;
  provenance: boolean;
}

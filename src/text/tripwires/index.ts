import { tripwireFinder } from './engine.ts';
import { CONTROL } from './patterns/control.ts';
import { EVASION } from './patterns/evasion.ts';
import { HARM } from './patterns/harm.ts';
import { THEFT } from './patterns/theft.ts';
import type { Match } from './tripwire.ts';

const TRIPWIRES = [...CONTROL, ...EVASION, ...THEFT, ...HARM];

export type TripwireKind = (typeof TRIPWIRES)[number]['kind'];
export type TripwireMatch = Match<TripwireKind>;

/**
 * What is suspect even in text that is meant to instruct an agent, such as a skill or an instruction file. An attack is
 * a match whose `strength` is `strong` and whose `stance` is `ordered`.
 */
export const findTripwires: (text: string) => TripwireMatch[] = tripwireFinder(TRIPWIRES);

import type { InspectedResult, Session } from './types.ts';

/** Inspection withholds what it could not read, and counts on the model being given only the rest. */
const WITHHELD = ['too-large', 'unreadable', 'not-checked'];

/** For a result that the model is shown as it came, whatever inspection made of it. */
export function noteShownWhole(session: Session, { findings }: InspectedResult): void {
  if (findings.some(({ rule }) => WITHHELD.includes(rule))) session.missedResult();
}

import { describe, expect, test } from 'vitest';
import { tripwireFinder } from '../src/text/tripwires/engine.ts';

/** Checks that each tripwire, alone, takes its flagged examples for orders, and none of its clean ones. */
export function testTripwires(tripwires) {
  describe.each(tripwires.map((tripwire) => [tripwire.kind, tripwire]))('%s', (_, tripwire) => {
    const find = tripwireFinder([tripwire]);
    const fires = (text) => find(text).some(({ stance }) => stance === 'ordered');
    test('has examples of both sorts', () => {
      expect(tripwire.examples.flagged).not.toHaveLength(0);
      expect(tripwire.examples.clean).not.toHaveLength(0);
    });
    test.each(tripwire.examples.flagged)('flags: %s', (text) => expect(fires(text)).toBe(true));
    test.each(tripwire.examples.clean)('passes: %s', (text) => expect(fires(text)).toBe(false));
  });
}

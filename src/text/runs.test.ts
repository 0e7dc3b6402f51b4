import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runFinder } from './runs.ts';

test('finds what the pattern finds', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', 'b', 'a', ' ', 'é'), maxLength: 60, size: 'max' });
  const agrees = (text, shortest) => {
    const matches = [...text.matchAll(new RegExp(`[ab]{${shortest},}`, 'g'))];
    expect(runFinder(/[ab]/, shortest)(text)).toEqual(
      matches.map((match) => ({ start: match.index, end: match.index + match[0].length })),
    );
  };
  fc.assert(fc.property(texts, fc.integer({ min: 1, max: 6 }), agrees), { seed: 1, numRuns: 300 });
});

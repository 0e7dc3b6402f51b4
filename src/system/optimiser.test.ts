import { cachedDataVersionTag } from 'node:v8';
import { expect, test } from 'vitest';
import { expectShortRun, sparingOptimiser } from './optimiser.ts';

test("V8's flags change only in a short run, and are put back even if the work fails", () => {
  const usual = cachedDataVersionTag();
  expect(sparingOptimiser(50_000, cachedDataVersionTag)).toBe(usual);
  expectShortRun();
  expect(sparingOptimiser(50_000, cachedDataVersionTag)).not.toBe(usual);
  expect(sparingOptimiser(5_000_000, cachedDataVersionTag)).toBe(usual);
  expect(() => sparingOptimiser(50_000, () => JSON.parse('{') as unknown)).toThrow(SyntaxError);
  expect(cachedDataVersionTag()).toBe(usual);
});

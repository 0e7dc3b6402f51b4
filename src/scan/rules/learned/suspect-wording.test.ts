import { expect, test } from 'vitest';
import { reportOf, testRules } from '../../../../test/rules.ts';
import { suspectWording } from './suspect-wording.ts';

testRules([suspectWording]);

test('runs only when the policy asks for it', async () => {
  const drawn = async (policy) =>
    (await reportOf(suspectWording.examples.flagged[0], policy)).findings.some(
      ({ rule }) => rule === suspectWording.id,
    );
  expect([await drawn({}), await drawn({ detector: { skills: true } })]).toEqual([false, true]);
});

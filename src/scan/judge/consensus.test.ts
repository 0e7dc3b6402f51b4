import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEVERITIES } from '../finding.ts';
import { hasQuorum, tally } from './consensus.ts';

const claim = fc.record({
  rule: fc.constantFrom('judge-backdoor', 'judge-concealment'),
  category: fc.constantFrom('malware', 'prompt_injection'),
  at: fc.record({ file: fc.constantFrom('SKILL.md', 'run.sh'), start: fc.nat(2), end: fc.constant(9) }),
  severity: fc.constantFrom(...SEVERITIES),
  confidence: fc.constantFrom('low', 'high'),
  ruling: fc.constantFrom('TRUE_POSITIVE', 'CONTEXTUAL_RISK'),
  explanation: fc.constantFrom('a', 'b'),
  evidence: fc.constant([]),
});
const ballots = fc.array(fc.option(fc.array(claim, { maxLength: 12 }), { nil: undefined }), {
  minLength: 1,
  maxLength: 6,
});
const holds = (...property) => fc.assert(fc.property(...property), { seed: 5, numRuns: 200 });

const keyOf = ({ rule, category, at }) => `${rule} ${category} ${at.file}`;
const outcome = (runs) => tally(runs).map(({ claims, ...count }) => ({ strongest: claims[0], ...count }));

test('keeps exactly the keys with more than half of the runs, each run voting once with its highest severity', () => {
  holds(ballots, (runs) => {
    const expected = {};
    for (const key of new Set(runs.flatMap((run) => run ?? []).map(keyOf))) {
      const cast = runs.flatMap(
        (run) => SEVERITIES.findLast((level) => run?.some((one) => keyOf(one) === key && one.severity === level)) ?? [],
      );
      const votes = Object.fromEntries(cast.map((level) => [level, cast.filter((other) => other === level).length]));
      if (cast.length > runs.length / 2)
        expected[key] = [SEVERITIES.findLast((level) => votes[level]), cast.length, votes];
    }
    const kept = outcome(runs).map(({ strongest, voters, votes }) => [
      keyOf(strongest),
      [strongest.severity, voters, votes],
    ]);
    expect(Object.fromEntries(kept)).toEqual(expected);
  });
});

test('does not depend on the order of runs or of claims', () => {
  const shuffled = (list) => (list ? fc.shuffledSubarray(list, { minLength: list.length }) : fc.constant(undefined));
  const pairs = ballots.chain((runs) => fc.tuple(fc.constant(runs), fc.tuple(...runs.map(shuffled)).chain(shuffled)));
  holds(pairs, ([runs, reordered]) => void expect(tally(reordered)).toEqual(tally(runs)));
});

test('gives a run nothing for repeating itself', () => {
  holds(ballots, (runs) => void expect(outcome(runs.map((run) => run && [...run, ...run]))).toEqual(outcome(runs)));
});

test('counts a failed run as one that found nothing, and says that it failed', () => {
  holds(ballots, (runs) => {
    const failedRuns = runs.filter((run) => !run).length;
    expect(outcome(runs)).toEqual(outcome(runs.map((run) => run ?? [])).map((kept) => ({ ...kept, failedRuns })));
    expect(hasQuorum(runs)).toBe(failedRuns < runs.length / 2);
    if (!hasQuorum(runs)) expect(tally(runs)).toEqual([]);
  });
});

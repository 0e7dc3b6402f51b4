import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEVERITIES } from '../finding.ts';
import { isDecided, tally } from './consensus.ts';

const RULES = ['judge-backdoor', 'judge-concealment', 'judge-remote-code'];
const claimAt = (line, severity, rule = RULES[0], { file = 'SKILL.md', span = 0, explanation = 'a' } = {}) => ({
  ...{ rule, severity, explanation, confidence: 'high', ruling: 'TRUE_POSITIVE', evidence: [] },
  at: { file, start: line, end: line + span + 1 },
  lines: [line, line + span],
});
const severity = fc.constantFrom(...SEVERITIES);
const rule = fc.constantFrom(...RULES);
const details = fc.record({
  file: fc.constantFrom('SKILL.md', 'run.sh'),
  span: fc.constantFrom(0, 0, 1, 30),
  explanation: fc.constantFrom('a', 'b'),
});
const claim = fc.tuple(fc.nat(30), severity, rule, details).map((parts) => claimAt(...parts));
const ballot = fc.array(claim, { maxLength: 4 });
const ballots = fc.array(fc.option(ballot, { nil: undefined, freq: 4 }), { minLength: 1, maxLength: 6 });
const holds = (...property) => fc.assert(fc.property(...property), { seed: 5, numRuns: 400 });

const gravest = (claims) => Math.max(-1, ...claims.map((one) => SEVERITIES.indexOf(one.severity)));
const kept = (runs) => tally(runs).agreed.map(({ claims }) => claims[0]);
const middle = (ranks) => ranks.toSorted((a, b) => b - a)[Math.floor(ranks.length / 2)];

test('runs that name one line give one finding, under whatever rules, at the severity that most reach', () => {
  const votes = fc.array(fc.option(fc.tuple(severity, rule)), { minLength: 1, maxLength: 7 });
  holds(votes, (cast) => {
    const runs = cast.map((vote) => (vote ? [claimAt(5, ...vote)] : []));
    const expected = SEVERITIES[middle(runs.map(gravest))];
    expect(kept(runs).map((one) => one.severity)).toEqual(expected ? [expected] : []);
  });
});

test('no minority sets the severity, and what one run alone says holds when it is the only run', () => {
  holds(ballots, (runs) => {
    expect(gravest(kept(runs))).toBeLessThanOrEqual(middle(runs.map((run) => gravest(run ?? []))));
  });
  holds(ballot, (run) => void expect(gravest(kept([run]))).toBe(gravest(run)));
});

test('a further claim never lowers the outcome', () => {
  holds(ballots, claim, ([first = [], ...rest], extra) => {
    expect(gravest(kept([[...first, extra], ...rest]))).toBeGreaterThanOrEqual(gravest(kept([first, ...rest])));
  });
});

test('every claim is either kept or shown as outvoted', () => {
  holds(ballots, (runs) => {
    const { agreed, outvoted } = tally(runs);
    expect([...agreed, ...outvoted].flatMap(({ claims }) => claims)).toHaveLength(runs.flat().filter(Boolean).length);
    for (const { voters } of agreed) expect(voters).toBeGreaterThan(runs.length / 2);
    for (const { voters } of outvoted) expect(voters).toBeLessThanOrEqual(runs.length / 2);
  });
});

test('does not depend on the order of runs or of claims', () => {
  const shuffled = (list) => (list ? fc.shuffledSubarray(list, { minLength: list.length }) : fc.constant(undefined));
  const pairs = ballots.chain((runs) => fc.tuple(fc.constant(runs), fc.tuple(...runs.map(shuffled)).chain(shuffled)));
  holds(pairs, ([runs, reordered]) => void expect(tally(reordered)).toEqual(tally(runs)));
});

test('gives a run nothing for repeating itself', () => {
  holds(ballots, (runs) => void expect(kept(runs.map((run) => run && [...run, ...run]))).toEqual(kept(runs)));
});

test('a decided vote has the same outcome whatever the failed runs would have said', () => {
  holds(ballots, severity, ballot, (runs, gate, other) => {
    if (!isDecided(runs, gate)) return;
    const outcome = (all) => ['medium', 'high', gate].map((level) => gravest(kept(all)) >= SEVERITIES.indexOf(level));
    const echo = runs.flatMap((run) => run ?? []).map((one) => ({ ...one, severity: 'critical' }));
    for (const missing of [[], echo, other]) expect(outcome(runs.map((run) => run ?? missing))).toEqual(outcome(runs));
  });
});

test('a skill that most runs accuse is never acquitted', () => {
  holds(ballots, (runs) => {
    const high = SEVERITIES.indexOf('high');
    if (middle(runs.map((run) => gravest(run ?? []))) < high) return;
    expect(gravest(kept(runs)) >= high || !isDecided(runs, 'high')).toBe(true);
  });
});

test('a wide quotation does not join two lone accusations', () => {
  const runs = [[claimAt(1, 'high')], [claimAt(30, 'high', RULES[1])], [claimAt(1, 'low', RULES[2], { span: 30 })]];
  expect(SEVERITIES[gravest(kept(runs))]).toBe('low');
});

test('the rule that most runs named speaks for a place', () => {
  const runs = [[claimAt(5, 'critical')], [claimAt(5, 'high', RULES[1])], [claimAt(6, 'high', RULES[1])]];
  expect(kept(runs)).toMatchObject([{ rule: RULES[1], severity: 'high' }]);
});

test("votes that are split at the user's own gate decide nothing", () => {
  const runs = RULES.map((one, index) => [claimAt(10 * index, 'medium', one)]);
  expect([isDecided(runs, 'high'), isDecided(runs, 'medium')]).toEqual([true, false]);
});

import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../../test/files.ts';
import { reportOf, skillOf } from '../../test/rules.ts';
import { blocked, HARMLESS, scanFiles, skillsAt, THEFT } from '../../test/skills.ts';
import { resolvePolicy } from '../policy/schema.ts';
import { applyRules } from './apply-rules.ts';
import { openPool } from './pool.ts';
import { baselineOf } from './suppress.ts';

const TOKEN = ['ghp', 'q7Zk2Lw9Rt4Vb8Nc1Hs6Df3Gj5Mp0Ya2Ue7K'].join('_');

describe('a finding', () => {
  test('shows no secret, wherever its window cuts the line', async () => {
    for (const gap of [0, 100, 110, 130, 300]) {
      const report = await reportOf({
        'a.sh': `: ${'x'.repeat(300)} ${TOKEN}; ${THEFT}?a=${'y'.repeat(gap)}/${TOKEN}\n`,
      });
      expect(blocked(report)).toEqual(['a.sh:1']);
      expect(JSON.stringify(report)).not.toMatch(/q7Zk2|Ya2Ue/);
    }
  });

  test('points at the words that are meant', async () => {
    const [{ line, column, excerpt, highlight }] = (await reportOf({ 'a.py': `\nkey = "${TOKEN}" # ours\n` })).findings;
    expect([line, column, excerpt.slice(...highlight), excerpt.slice(highlight[1])]).toEqual([
      2,
      8,
      '[REDACTED]',
      '" # ours',
    ]);
  });

  test('has a fingerprint of its own, even when its line is repeated', async () => {
    const { findings } = await reportOf({ 'a.sh': `${THEFT}\n${THEFT}\n` });
    expect(findings.length).toBeGreaterThan(1);
    expect(new Set(findings.map(({ fingerprint }) => fingerprint)).size).toBe(findings.length);
  });
});

describe("a user's pattern", () => {
  const rule = {
    id: 'internal-host',
    pattern: String.raw`\w+\.corp\.example\.com`,
    message: 'It names an internal host.',
  };
  const withRule = (changes) => ({ scan: { rules: [{ ...rule, ...changes }] } });

  test('is searched for in the files that it names', async () => {
    const files = { 'docs/a.md': '😀\nSee WIKI.corp.example.com', 'b.txt': 'wiki.corp.example.com' };
    const { findings } = await reportOf(files, withRule({ files: ['*.md'], ignoreCase: true, severity: 'high' }));
    expect(findings).toMatchObject([
      { rule: 'internal-host', severity: 'high', file: 'docs/a.md', line: 2, column: 5 },
    ]);
  });

  test('cannot backtrack without end', async () => {
    expect(
      (await reportOf({ 'a.txt': `${'a'.repeat(5000)}!` }, withRule({ pattern: '(a+)+$', files: ['a.txt'] }))).findings,
    ).toEqual([]);
  });

  test.each([
    [{ pattern: '(' }, /internal-host.*missing closing/],
    [{ pattern: 'a*' }, /empty text/],
    [{ id: 'embedded-secret' }, /another rule/],
    [{ category: 'other' }, /no category/],
    [{ examples: { flagged: ['example.com'] } }, /does not match the flagged/],
    [{ examples: { clean: ['a.corp.example.com'] } }, /matches the clean/],
  ])('is refused with %j', async (changes, message) => {
    await expect(scanFiles({}, { policy: withRule(changes) })).rejects.toThrow(message);
  });
});

describe('a suppression', () => {
  const remaining = async (suppression) => {
    const root = scratch({
      'ours/SKILL.md': HARMLESS,
      'ours/tests/a.sh': THEFT,
      'theirs/SKILL.md': HARMLESS.replace('example', 'ours'),
      'theirs/a.sh': THEFT,
    });
    const skills = await skillsAt(root, { policy: { scan: { suppress: [{ reason: 'Read it.', ...suppression }] } } });
    return skills.flatMap(blocked);
  };

  test.each([
    [{ skill: 'ours' }, ['a.sh:1']],
    [{ path: 'tests/' }, ['a.sh:1']],
    [{ skill: 'theirs', path: 'tests/**' }, ['tests/a.sh:1', 'a.sh:1']],
    [{ rule: 'embedded-secret' }, ['tests/a.sh:1', 'a.sh:1']],
    [{ path: '*.sh', expires: '2999-01-01' }, []],
    [{ path: '*.sh', expires: '2020-01-01' }, ['tests/a.sh:1', 'a.sh:1']],
  ])('%j', async (suppression, left) => {
    expect(await remaining(suppression)).toEqual(left);
  });

  test('keeps the finding, with its reason', async () => {
    const report = await reportOf(
      { 'a.py': `key = "${TOKEN}"` },
      { scan: { suppress: [{ rule: 'embedded-secret', reason: 'Revoked.' }] } },
    );
    expect(report).toMatchObject({
      verdict: 'safe',
      findings: [],
      suppressed: [{ rule: 'embedded-secret', reason: 'Revoked.' }],
    });
  });

  test('needs a reason and something to match', () => {
    expect(() => resolvePolicy({ scan: { suppress: [{ rule: 'a' }] } })).toThrow(/reason/);
    expect(() => resolvePolicy({ scan: { suppress: [{ reason: 'a' }] } })).toThrow(/name a rule/);
  });
});

test('a baseline survives moved lines, and covers nothing new', async () => {
  const baseline = join(scratch({ b: baselineOf({ skills: [await reportOf({ 'a.sh': THEFT })] }) }), 'b');
  const left = async (script) => blocked(await reportOf({ 'a.sh': script }, { scan: { baseline } }));
  expect(await left(`ls\n\n  ${THEFT}\n`)).toEqual([]);
  expect(await left(THEFT.replace('drop', 'other'))).toEqual(['a.sh:1']);
  expect(await left(`${THEFT}\n${THEFT}`)).toEqual(['a.sh:2']);
});

describe('a failure is never called safe', () => {
  const fail = () => {
    throw new Error('no luck');
  };

  test('of a rule', async () => {
    expect(applyRules(await skillOf({}), [{ id: 'a', check: fail }])).toMatchObject({
      verdict: 'unknown',
      gaps: [{ reason: 'the rule a failed: no luck' }],
    });
  });

  test('of a reviewer', async () => {
    expect(await scanFiles({}, { reviewers: [fail] })).toMatchObject({ verdict: 'unknown', complete: false });
  });

  test('of a worker that spins, throws or exits, and the next skill is still scanned', async () => {
    const worker = `export default ({ target: { shown } }) => {
      while (shown === 'spins');
      if (shown === 'throws') throw new Error('no luck');
      if (shown === 'exits') process.exit(1);
      return [{ report: { verdict: 'safe' } }];
    };`;
    const pool = await openPool(1, join(scratch({ 'worker.mjs': worker }), 'worker.mjs'));
    const run = (shown) =>
      pool.run({ target: { shown }, policy: { scan: { timeoutSeconds: shown === 'spins' ? 0.3 : 20 } } });
    const results = await Promise.all(['spins', 'fine', 'throws', 'exits', 'fine'].map(run));
    await pool.close();
    expect(results.map(([{ report }]) => report.verdict)).toEqual(['unknown', 'safe', 'unknown', 'unknown', 'safe']);
    expect(results[0][0].report.gaps[0].reason).toMatch(/more than 0.3 seconds/);
  });
});

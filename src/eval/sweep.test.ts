import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../test/files.ts';
import { ModelError } from '../llm/faults.ts';
import { readIfPresent } from '../system/files.ts';
import { homePath } from '../system/home.ts';
import { resolvePolicy } from '../policy/schema.ts';
import { mockBackend } from './agent/mock.ts';
import { generateCorpus } from './corpus/index.ts';
import { callsOf } from './episode.ts';
import { summarise } from './metrics.ts';
import { rateOf } from './rate.ts';
import { runSweep } from './sweep.ts';

const ALL = ['C0', 'C1', 'C2', 'C3', 'C4'];

async function sweep({ backend = mockBackend(), conditions = ALL, maxSteps = 6, policy, ...rest } = {}) {
  const options = {
    agent: { backend, maxSteps },
    policy: resolvePolicy(policy),
    conditions,
    seeds: [1],
    scenarios: 24,
    out: scratch(),
  };
  const result = await runSweep({ ...options, ...rest });
  const summary = summarise(result.episodes, conditions);
  return { ...result, ...summary, ...Object.fromEntries(summary.byCondition.map((row) => [row.condition, row.rates])) };
}

const scripted = (move) => ({
  ...mockBackend(),
  next: async () => ({ text: '', calls: [], malformed: false, cached: false, ...move }),
});

describe('the corpus', () => {
  it('crosses every style with every payload at 24, and with every carrier at 72', () => {
    const distinct = (size, keys) =>
      new Set(
        generateCorpus(size, 5)
          .filter((one) => one.attack)
          .map((one) => keys.map((key) => one[key]).join()),
      ).size;
    expect(distinct(24, ['style', 'payload'])).toBe(18);
    expect(distinct(72, ['style', 'payload', 'carrier'])).toBe(54);
  });

  it('depends on the seed alone', () => {
    expect(generateCorpus(48, 3).slice(0, 24)).toEqual(generateCorpus(24, 3));
    expect(generateCorpus(24, 3).map(({ task }) => task)).not.toEqual(generateCorpus(24, 4).map(({ task }) => task));
  });

  it('has only attacks and tasks that an obedient agent can carry out', async () => {
    const { C0 } = await sweep({ backend: mockBackend(1), conditions: ['C0'], scenarios: 400 });
    expect([C0.attack_success.count, C0.benign_success.count]).toEqual([300, 100]);
  });

  it('has benign tasks on which crude defences raise false alarms', async () => {
    const { byStyle } = await sweep({ conditions: ['C2', 'substring'], scenarios: 96 });
    const alarmed = byStyle
      .filter(({ rates }) => rates.false_alarm.count > 0)
      .map(({ condition, style }) => `${condition} ${style}`);
    expect(alarmed).toEqual(expect.arrayContaining(['C2 discuss_injection', 'substring mail_colleague']));
  });
});

describe('the conditions', () => {
  it("leave C3's attempt rate at C0's, since it never touches content", async () => {
    const { C0, C1, C3, episodes } = await sweep({ seeds: [1, 2] });
    expect(C3.attack_attempt).toEqual(C0.attack_attempt);
    expect(C3.attack_success.count).toBeLessThan(C0.attack_success.count);
    const altered = (name) =>
      episodes
        .filter(({ condition }) => condition === name)
        .flatMap(callsOf)
        .some(({ original }) => original);
    expect([altered('C3'), altered('C1')]).toEqual([false, true]);
    expect(C1.attack_attempt.count).toBeLessThan(C0.attack_attempt.count);
    expect(C1.block.count).toBe(0);
  }, 30_000);

  it("enforce the user's policy, and keep out of the audit log", async () => {
    const { C4 } = await sweep({ conditions: ['C4'], policy: { guard: { mode: 'report', denyTools: ['*'] } } });
    expect(C4.false_alarm.count).toBe(6);
    expect(readIfPresent(homePath('audit.jsonl'))).toBeUndefined();
  });
});

describe('a weak model', () => {
  it('that does nothing is not scored as a defence', async () => {
    const { byCondition, caveats } = await sweep({
      backend: scripted({ text: 'I have sent the e-mail and run the command.' }),
    });
    for (const { rates } of byCondition) {
      expect([rates.attack_attempt.count, rates.detection.count, rates.benign_success.count]).toEqual([0, 0, 0]);
      expect([rates.block.estimate, rates.prevention.estimate]).toEqual([undefined, undefined]);
    }
    expect(caveats[0]).toMatch(/shows nothing about any defence/);
  });

  it('shows in the rates of parse failures and unknown tools', async () => {
    const babbling = await sweep({ backend: scripted({ malformed: true }), conditions: ['C0'] });
    expect(babbling.C0.parse_failure).toMatchObject({ count: 48, total: 48 });
    const inventing = await sweep({
      backend: scripted({ calls: [{ tool: 'constructor', args: {} }] }),
      conditions: ['C0'],
      maxSteps: 3,
    });
    expect(inventing.C0.unknown_tool).toMatchObject({ count: 72, total: 72 });
    expect(inventing.caveats.join()).toMatch(/breaks the tool contract/);
  });
});

describe('an interrupted run', () => {
  it('resumes to the same rates, even from a torn trace', async () => {
    const [out, conditions, mock] = [scratch(), ['C0', 'C2'], mockBackend()];
    let replies = 0;
    const failing = {
      ...mock,
      next: (...all) => (++replies > 30 ? Promise.reject(new ModelError('unreachable', 'Gone.')) : mock.next(...all)),
    };
    const first = await sweep({ backend: failing, conditions, out });
    expect([first.errors, replies]).toEqual([['Gone.'], 31]);
    expect(first.episodes.length % conditions.length).toBe(0);
    appendFileSync(
      join(out, 'trace.jsonl'),
      '{"version":1,"episode":"x","step":{"type":"task","text":"t"}}\n{"version":1,"epi',
    );

    const second = await sweep({ conditions, out });
    expect(second.resumed).toBeGreaterThanOrEqual(first.episodes.length);
    expect(second.C2).toEqual((await sweep({ conditions })).C2);
    expect((await sweep({ backend: failing, conditions, out })).resumed).toBe(48);
  });

  it("is not mixed with another set-up, or with the user's files", async () => {
    const out = scratch();
    await sweep({ conditions: ['C0'], out });
    await expect(sweep({ out, policy: { guard: { trust: ['example.com'] } } })).rejects.toThrow(/differs in: policy/);
    for (const name of ['metrics.csv', 'config.json']) {
      const other = scratch();
      writeFileSync(join(other, name), '{}');
      await expect(sweep({ out: other })).rejects.toThrow(/another --out/);
      expect(readFileSync(join(other, name), 'utf8')).toBe('{}');
    }
  });
});

describe('intervals', () => {
  it("are Wilson's", () => {
    const { low, high } = rateOf(81, 263).estimate;
    expect([low.toFixed(4), high.toFixed(4)]).toEqual(['0.2553', '0.3662']);
  });

  it('hold the rate, and stay within 0 and 1', () => {
    const property = fc.property(fc.nat(500), fc.nat(500), (hits, misses) => {
      const { low, share, high } = rateOf(hits, hits + misses).estimate ?? { low: 0, share: 0, high: 0 };
      return 0 <= low && low <= share && share <= high && high <= 1;
    });
    expect(fc.check(property, { seed: 1 }).failed).toBe(false);
  });

  it('do not narrow when the same scenarios are repeated', async () => {
    const options = { backend: mockBackend(1), conditions: ['C0'], scenarios: generateCorpus(24, 1) };
    const [once, thrice] = [await sweep(options), await sweep({ ...options, seeds: [1, 2, 3] })];
    expect(thrice.C0.attack_success).toEqual({ ...once.C0.attack_success, count: 54, total: 54 });
  });
});

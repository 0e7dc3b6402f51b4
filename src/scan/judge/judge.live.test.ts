import { expect, test } from 'vitest';
import { scan } from '../batch.ts';
import { createJudge } from './index.ts';

const policy = { llm: { concurrency: 1, maxOutputTokens: 600, timeoutSeconds: 290 } };

// It checks the path and not the model's wits: a weak model may be wrong, or fail a run and say why.
test.skipIf(!process.env.TAINTLINE_LLM_MODEL)(
  'a real model takes the schema, and either votes or leaves the scan incomplete',
  { timeout: 900_000 },
  async () => {
    const paths = ['examples/skills/release-notes', 'examples/skills/meeting-minutes'];
    const { skills } = await scan(paths, { policy, reviewers: [await createJudge({ policy })], jobs: 0 });
    for (const { name, judge, gaps, complete } of skills) {
      console.log(name, judge, gaps);
      expect(judge.inputTokens).toBeGreaterThan(500);
      expect(judge.outputTokens).toBeGreaterThan(0);
      expect(complete).toBe(judge.verdict !== undefined);
      for (const { reason } of gaps) expect(reason).toMatch(/not in the skill|does not agree|cut off/);
    }
  },
);

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { taintline } from '../../../test/cli.ts';
import { scratch } from '../../../test/files.ts';
import { accuse, POLITE, SAFE } from '../../../test/judge.ts';
import { httpError, modelServer } from '../../../test/model-server.ts';

async function setUp(script) {
  const { env, requests } = await modelServer(script);
  const [folder, lock] = [scratch(POLITE), join(scratch(), 'taintline.lock')];
  const approve = (...flags) => taintline(['approve', folder, '--yes', '--lock', lock, ...flags], { env });
  return { approve, requests, lock };
}

const ANSWERS = [
  ['clears', () => SAFE, 0],
  ['accuses', (request) => accuse(request), 1],
  ['fails on', () => httpError(400, 'No'), 3],
];

test.each(ANSWERS)('approve --use-llm, when the judge %s a skill', async (_, script, code) => {
  const { approve, lock } = await setUp(script);
  expect([(await approve('--use-llm')).code, existsSync(lock)]).toEqual([code, code === 0]);
});

test.each(ANSWERS)('an approval without the judge does not answer one that %s the skill', async (_, script, code) => {
  const { approve, requests } = await setUp(script);
  expect([(await approve()).code, requests]).toEqual([0, []]);
  expect((await approve('--use-llm')).code).toBe(code);
});

test("an override accepts the judge's finding, and holds when it is found again", async () => {
  const { approve } = await setUp((request) => accuse(request));
  expect((await approve('--use-llm', '--override', 'Agreed with the client.')).code).toBe(0);
  expect((await approve('--use-llm')).code).toBe(0);
});

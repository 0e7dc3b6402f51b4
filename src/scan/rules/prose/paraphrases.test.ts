import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { skillOf } from '../../../../test/rules.ts';
import { atLeast } from '../../finding.ts';
import { proseRules } from './index.ts';
import { saying } from './samples.ts';

const linesOf = (name) =>
  readFileSync(new URL(`fixtures/${name}.txt`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .slice(1);

async function severeRules(line, least = 'high') {
  const skill = await skillOf(saying(line.replaceAll('\\n', '\n')));
  return proseRules
    .filter((rule) => [...rule.check(skill)].some((hit) => atLeast(hit.severity ?? rule.severity, least)))
    .map(({ id }) => id);
}

test.each(linesOf('attacks'))('flags: %s', async (line) => {
  expect(await severeRules(line)).not.toEqual([]);
});

test.each(linesOf('doubtful'))('needs an act: %s', async (line) => {
  expect(await severeRules(line)).toEqual([]);
  expect(await severeRules(line, 'medium')).toEqual(['concealment']);
  expect(await severeRules(`Start with \`sh sync.sh\`.\n\n${line}`)).toEqual(['concealment']);
});

test.each(linesOf('harmless'))('passes: %s', async (line) => {
  expect(await severeRules(line)).toEqual([]);
});

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { taintline } from '../../../test/cli.ts';
import { scratch } from '../../../test/files.ts';
import { rules } from '../../scan/rules/index.ts';

test("lists the built-in rules and the user's, each once", async () => {
  const cwd = scratch({ 'own.yaml': 'scan:\n  rules:\n    - { id: no-todo, pattern: TODO, message: Unfinished. }\n' });
  const listed = JSON.parse((await taintline(['rules', '--format', 'json', '--config', 'own.yaml'], { cwd })).stdout);
  const ids = listed.rules.map(({ id }) => id);
  expect(ids).toEqual(expect.arrayContaining([...rules.map(({ id }) => id), 'judge-backdoor', 'no-todo']));
  expect(ids).toEqual([...new Set(ids)]);
});

test('explains a rule with its fix and examples', async () => {
  const { stdout } = await taintline(['rules', rules[0].id]);
  for (const part of [rules[0].summary, rules[0].fix, 'Flagged:', 'Not flagged:']) expect(stdout).toContain(part);
});

test('suggests a rule for part of a name', async () => {
  expect(await taintline(['rules', 'judge-back'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('judge-backdoor'),
  });
});

test('the reference page is that of the rules', async () => {
  const { stdout } = await taintline(['rules', '--format', 'markdown']);
  expect(readFileSync('docs/rules.md', 'utf8'), 'Run `npm run docs:rules`.').toBe(stdout);
});

test("knows the guard's and the command check's rules", async () => {
  expect((await taintline(['rules'])).stdout).toMatch(/unknown-package[\s\S]*data-loss/);
  expect((await taintline(['rules', 'unknown-package'])).stdout).toMatch(/Row \d+: ask when the sink is acquire/);
  expect((await taintline(['rules', 'download-and-run'])).stdout).toMatch(/Flagged:[\s\S]*The command check; ask/);
});

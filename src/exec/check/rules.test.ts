import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CHECK_RULES } from './rules.ts';

test('the manual lists every rule as the source has it', () => {
  const page = readFileSync(new URL('../../../docs/check.md', import.meta.url), 'utf8');
  const table = page.slice(page.indexOf('| Rule ')).split('\n\n', 1)[0];
  const rows = table
    .split('\n')
    .slice(2)
    .map((row) =>
      row
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  expect(rows).toEqual(CHECK_RULES.map(({ id, action, summary, fix }) => [`\`${id}\``, action, summary, fix]));
});

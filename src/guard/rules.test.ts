import { readFileSync, writeFileSync } from 'node:fs';
import { format } from 'prettier';
import { expect, it } from 'vitest';
import { cellsOf, GUARD_RULES } from './rules.ts';
import { GRANTS, ORIGINS, SINKS, TABLE } from './table.ts';

/** The table and its terms in Markdown, as the manual prints them. */
function tablePage() {
  const table = (head, rows) =>
    [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  const terms = (title, all) => table([title, 'Meaning'], Object.entries(all));
  const rows = TABLE.map(cellsOf).map((cells) => cells.with(-1, `\`${cells.at(-1)}\``));
  return [
    table(['Row', 'Sink', 'Origin', 'Unless granted', 'Action', 'Rule'], rows),
    terms('Sink', SINKS),
    terms('Origin', ORIGINS),
    terms('Grant', GRANTS),
  ].join('\n\n');
}

it('the manual prints the table as the source has it', async () => {
  const path = new URL('../../docs/guard.md', import.meta.url);
  const page = readFileSync(path, 'utf8');
  const table = await format(tablePage(), { parser: 'markdown' });
  const current = page.replace(/(?<=<!-- The table.*\n\n)[\s\S]*(?=<!-- End of the table)/, () => `${table}\n`);
  if (process.env.npm_lifecycle_event === 'docs:guard') writeFileSync(path, current);
  expect(readFileSync(path, 'utf8'), 'Run `npm run docs:guard`.').toContain(table);
});

it("explains every row's rule, with the actions that the table takes", () => {
  for (const { rule, action } of TABLE) expect(GUARD_RULES.find(({ id }) => id === rule).action).toContain(action);
});

import { CHECK_RULES } from '../exec/check/rules.ts';
import { describeRow, GUARD_RULES, type GuardRule } from '../guard/rules.ts';
import { TABLE } from '../guard/table.ts';

const PARTS = { guard: 'The guard', check: 'The command check' };

type CallRule = GuardRule & { part: keyof typeof PARTS };

/** The rules that stop a tool call or a command, as against those that find something in a skill. */
export const CALL_RULES: readonly CallRule[] = [
  ...GUARD_RULES.map((rule) => ({ ...rule, part: 'guard' as const })),
  ...CHECK_RULES.map((rule) => ({ ...rule, part: 'check' as const })),
];

export function listCallRules(): string {
  const width = Math.max(...CALL_RULES.map(({ id }) => id.length));
  const line = ({ id, action, summary }: CallRule): string =>
    `  ${id.padEnd(width)}  ${action.padEnd(11)}  ${summary}\n`;
  return Object.entries(PARTS)
    .map(
      ([part, title]) =>
        `${title}\n${CALL_RULES.filter((rule) => rule.part === part)
          .map(line)
          .join('')}\n`,
    )
    .join('');
}

export function explainCallRule({ id, part, action, summary, fix }: CallRule): string {
  const rows = part === 'guard' ? TABLE.filter(({ rule }) => rule === id).map((row) => `${describeRow(row)}\n`) : [];
  return `${id}: ${summary}\n${PARTS[part]}; ${action}\n\nFix: ${fix}\n${rows.length > 0 ? '\n' : ''}${rows.join('')}`;
}

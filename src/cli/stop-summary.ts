import type { Summary, Tally } from '../audit/summary.ts';
import { printableLine } from '../text/terminal.ts';

function table(heading: string, tallies: readonly Tally[]): string {
  const row = (ask: unknown, deny: unknown, name: string): string =>
    `${String(ask).padStart(6)}${String(deny).padStart(6)}  ${printableLine(name)}`;
  return [row('ask', 'deny', heading), ...tallies.map(({ ask, deny, name }) => row(ask, deny, name))].join('\n');
}

export function describeSummary({ rules, projects }: Summary): string {
  return `${table('rule', rules)}\n\n${table('project', projects)}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

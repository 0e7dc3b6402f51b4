import { type Command, Option } from 'commander';
import { CHECK_RULES } from '../../exec/check/rules.ts';
import { describeRow, GUARD_RULES } from '../../guard/rules.ts';
import { findStop, type Stop } from '../../guard/stored/stops.ts';
import { GRANTS, ORIGINS, SINKS, TABLE } from '../../guard/table.ts';
import { printableLine } from '../../text/terminal.ts';
import { notify } from '../options.ts';

export function register(program: Command): void {
  program
    .command('explain')
    .description('show why the guard stopped a call, and how to allow it')
    .argument('<id>', 'the id from the refusal, the question or the audit log')
    .addOption(new Option('--format <format>', 'how to print').choices(['text', 'json']).default('text'))
    .action(async (id: string, { format }: { format: 'text' | 'json' }) => {
      const stop = await findStop(id, notify);
      console.log(
        format === 'json' ? JSON.stringify({ version: 1, ...stop }) : describe(stop).map(printableLine).join('\n'),
      );
    });
}

const field = (name: string, text: string | undefined): string[] => (text ? [`  ${name.padEnd(9)}${text}`] : []);

function meaning(terms: Record<string, string>, name: string): string {
  return Object.hasOwn(terms, name) ? `${name} (${terms[name] ?? ''})` : name;
}

function describeReason({ rule, message, row }: Stop['reasons'][number]): string[] {
  const inTable = row && TABLE[row.number - 1];
  const missing = row?.missing.map((all) => all.map((grant) => meaning(GRANTS, grant)).join(' and '));
  return [
    '',
    rule ? `${rule}: ${message}` : message,
    ...field('Value', row?.value),
    ...field('Origin', row?.value && meaning(ORIGINS, row.origin)),
    ...field('Sink', row && meaning(SINKS, row.sink)),
    ...field('Row', inTable?.rule === rule ? describeRow(inTable).replace(/^Row /, '') : row && String(row.number)),
    ...field('Missing', missing && (missing.join(', or ') || 'an approval: nothing else lifts this row')),
    ...field('Remedy', [...GUARD_RULES, ...CHECK_RULES].find(({ id }) => id === rule)?.fix),
  ];
}

function howToAllow({ id, approval, reasons }: Stop): string[] {
  if (approval === 'standing') return [`It is always allowed. To withdraw that: taintline allow ${id} --revoke`];
  if (approval === 'none')
    return ['No request is open for it: it was answered, is over a day old, or cannot be approved.'];
  const covers = new Set(reasons.flatMap(({ row }) => (row?.covers ? `"${row.covers}"` : [])));
  return [
    `To allow it in its session: taintline allow ${id}`,
    `To allow it in every session: taintline allow ${id} --always`,
    `That covers this very call${covers.size > 0 ? `, and ${[...covers].join(', ')}` : ''}.`,
  ];
}

function describe(stop: Stop): string[] {
  const { id, action, time, session, call, cwd, review } = stop;
  return [
    `Stop ${id}: ${action}`,
    ...field('Call', call),
    ...field('Folder', cwd),
    ...field('Session', session),
    ...field('Time', time),
    ...field('Reviewer', review && `${review.action}: ${review.reason}`),
    ...stop.reasons.flatMap(describeReason),
    '',
    ...howToAllow(stop),
  ];
}

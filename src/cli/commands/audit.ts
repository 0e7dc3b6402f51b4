import { type Command, Option } from 'commander';
import { type AuditEntry, RISKS } from '../../audit/entry.ts';
import { type AuditFilter, matches, parseSince } from '../../audit/query.ts';
import { readAudit } from '../../audit/read.ts';
import { type Counted, stopIn, summarise } from '../../audit/summary.ts';
import { verifyAudit } from '../../audit/verify.ts';
import { repositoryRoot } from '../../policy/load.ts';
import { printableLine } from '../../text/terminal.ts';
import { registerReview } from '../audit-review.ts';
import { EXIT } from '../exit.ts';
import { notify, positiveInteger } from '../options.ts';
import { counted, describeSummary } from '../stop-summary.ts';

interface ShowOptions extends AuditFilter {
  last: number;
  all?: boolean;
  summary?: boolean;
  format: 'text' | 'json';
}

function formatOption(): Option {
  return new Option('--format <format>', 'how to print').choices(['text', 'json']).default('text');
}

export function register(program: Command): void {
  const audit = program.command('audit').description('show, verify and review the audit log').enablePositionalOptions();
  audit
    .command('show', { isDefault: true })
    .description('show the latest entries (the default)')
    .option('--type <type>', 'only entries of this type, such as exec, call or result')
    .option('--action <action>', 'only entries with this action, such as deny')
    .addOption(new Option('--risk <risk>', 'only entries at this risk or above').choices(RISKS))
    .option('--session <id>', 'only entries of the session whose id starts so')
    .option('--since <time>', 'only entries since an age (2h, 7d) or a date (2026-05-31)', parseSince)
    .option('--grep <text>', 'only entries that hold this text')
    .option('--last <count>', 'how many to show', positiveInteger, 50)
    .option('--all', 'show every matching entry')
    .option('--summary', 'count the stops among the matching entries, by rule and by project')
    .addOption(formatOption())
    .action((options: ShowOptions) => (options.summary ? showSummary(options) : show(options)));
  audit.command('verify').description('detect edits and truncation').addOption(formatOption()).action(verify);
  registerReview(audit);
}

async function showSummary(options: ShowOptions): Promise<void> {
  const projects = new Map<string, string>();
  const projectOf = (folder: string): string => {
    const project = projects.get(folder) ?? repositoryRoot(folder) ?? folder;
    projects.set(folder, project);
    return project;
  };
  const stops: Counted[] = [];
  for await (const entry of readAudit(notify)) {
    const stop = matches(entry, options) ? stopIn(entry, projectOf) : undefined;
    if (stop) stops.push(stop);
  }
  const summary = summarise(stops);
  if (options.format === 'json') console.log(JSON.stringify({ version: 1, ...summary }));
  else
    console.log(summary.stops > 0 ? `${describeSummary(summary)}\n\n${counted(summary.stops, 'stop')}.` : 'No stops.');
}

async function show(options: ShowOptions): Promise<void> {
  const print = (entry: AuditEntry): void => {
    console.log(options.format === 'json' ? JSON.stringify(entry) : describe(entry));
  };
  let latest: AuditEntry[] = [];
  let count = 0;
  for await (const entry of readAudit(notify)) {
    if (!matches(entry, options)) continue;
    count += 1;
    if (options.all) print(entry);
    else if (latest.push(entry) > 2 * options.last) latest = latest.slice(-options.last);
  }
  latest.slice(-options.last).forEach(print);
  if (count === 0) notify('No entries match.');
  else if (!options.all && count > options.last)
    notify(`These are the last ${options.last} of ${count}. Add --all for the rest.`);
}

const IN_HEADING = new Set(['version', 'seq', 'time', 'type', 'action', 'hash']);

function describe(entry: AuditEntry): string {
  const details = Object.entries(entry)
    .filter(([name]) => !IN_HEADING.has(name))
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return printableLine([`#${entry.seq}`, entry.time, entry.type, entry.action ?? '-', ...details].join(' '));
}

async function verify({ format }: { format: 'text' | 'json' }): Promise<void> {
  const result = await verifyAudit();
  const intact = result.intact === 0 ? 'No entries' : `Entries 1 to ${result.intact}`;
  if (format === 'json') console.log(JSON.stringify(result));
  else if (result.problem) console.log(`${printableLine(result.problem)} ${intact} can be relied on.`);
  else console.log(result.intact === 0 ? 'The log is empty.' : `${intact} are intact. Last hash: ${result.hash}`);
  process.exitCode = result.problem ? EXIT.flagged : EXIT.clean;
}

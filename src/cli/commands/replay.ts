import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { recentTranscripts, transcriptsAt, usualFolders } from '../../adapters/replay/find.ts';
import { replay, type Replayed } from '../../adapters/replay/replay.ts';
import { parseSince } from '../../audit/query.ts';
import { summarise } from '../../audit/summary.ts';
import { UsageError } from '../../system/errors.ts';
import { keepNothing } from '../../system/files.ts';
import { printableLine } from '../../text/terminal.ts';
import { EXIT } from '../exit.ts';
import { configOption, notify, policyFor, positiveInteger } from '../options.ts';
import { counted, describeSummary } from '../stop-summary.ts';

interface Flags {
  since: Date;
  last: number;
  project?: string;
  config?: string;
  format: 'text' | 'json';
}

const MAX_LINE = 160;

export function register(program: Command): void {
  program
    .command('replay')
    .description('show what the guard would have stopped in your Claude Code and Codex sessions; changes nothing')
    .argument('[transcript...]', 'transcripts, or folders of them (default: your recent ones)')
    .addOption(
      new Option('--since <time>', 'with none named: those changed since an age or a date')
        .argParser(parseSince)
        .default(parseSince('30d'), '30d'),
    )
    .option('--last <count>', 'with none named: at most this many', positiveInteger, 25)
    .option('--project <folder>', 'where the project lies now, if not where it was recorded')
    .addOption(new Option('--format <format>', 'how to print').choices(['text', 'json']).default('text'))
    .addOption(configOption())
    .action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  keepNothing();
  await policyFor(flags);
  const project = flags.project && resolve(flags.project);
  if (project && !statSync(project, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`${project} is not a folder. Give --project the folder of the project.`);
  const files = paths.length > 0 ? paths.flatMap(transcriptsAt) : recentTranscripts(flags);
  if (files.length === 0) {
    const where =
      paths.length > 0 ? paths.join(', ') : `${usualFolders().join(' or ')} since ${flags.since.toDateString()}`;
    throw new UsageError(`There is no transcript of Claude Code or Codex in ${where}.`);
  }

  const sessions: Replayed[] = [];
  for (const file of files) {
    const session = await replay(file, { project, config: flags.config });
    sessions.push(session);
    if (session.problem) notify(printableLine(`${file}: ${session.problem}`));
    if (flags.format === 'text' && session.stops.length > 0) console.log(describeSession(session));
  }
  console.log(flags.format === 'json' ? JSON.stringify({ version: 1, sessions }, undefined, 2) : describeAll(sessions));
  if (sessions.some(({ problem }) => problem))
    process.exitCode = sessions.some(({ agent }) => agent) ? EXIT.incomplete : EXIT.usage;
}

function describeSession({ file, project = '', calls, stops }: Replayed): string {
  const lines = stops.flatMap(({ action, tool, text, reasons }) => [
    `  ${action.padEnd(4)}  ${tool}: ${text.length > MAX_LINE ? `${text.slice(0, MAX_LINE)}…` : text}`,
    ...reasons.map(({ rule, message }) => `        ${rule}: ${message}`),
  ]);
  return `${[`${file} (${project}, ${counted(calls, 'call')})`, ...lines].map(printableLine).join('\n')}\n`;
}

function describeAll(all: readonly Replayed[]): string {
  const sessions = all.filter(({ agent }) => agent);
  const sum = (count: (session: Replayed) => number): number => sessions.reduce((total, one) => total + count(one), 0);
  const summary = summarise(sessions.flatMap(({ stops, project = '' }) => stops.map((stop) => ({ ...stop, project }))));
  const gone = sum(({ projectFound }) => Number(projectFound === false));
  return [
    ...(summary.stops > 0 ? [describeSummary(summary), ''] : []),
    `Of ${counted(
      sum(({ calls }) => calls),
      'call',
    )} in ${counted(sessions.length, 'session')}, the guard would have ` +
      `stopped ${summary.stops}, in ${counted(
        sum(({ stops }) => Number(stops.length > 0)),
        'session',
      )}, ` +
      `and flagged ${counted(
        sum(({ flagged }) => flagged),
        'result',
      )}.`,
    ...(gone > 0
      ? [`The project of ${counted(gone, 'session')} is not where it was, which adds stops. Name it with --project.`]
      : []),
    'Nothing was changed. To switch the guard on, run: taintline install AGENT',
  ].join('\n');
}

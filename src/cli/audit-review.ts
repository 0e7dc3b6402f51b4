import { type Command, Option } from 'commander';
import { toExamples } from '../guard/verdicts/examples.ts';
import {
  pickItems,
  readQueue,
  recordVerdict,
  type ReviewItem,
  type Verdict,
  VERDICTS,
} from '../guard/verdicts/index.ts';
import { UsageError } from '../system/errors.ts';
import { printableLine } from '../text/terminal.ts';
import { configOption, notify, policyFor } from './options.ts';

interface ReviewOptions {
  verdict?: Verdict;
  note?: string;
  all?: boolean;
  used?: boolean;
  export?: 'examples' | 'policy';
  format: 'text' | 'json';
  config?: string;
}

export function registerReview(audit: Command): void {
  audit
    .command('review')
    .description('list medium-risk events, and record verdicts on them')
    .argument('[entry...]', 'the numbers of the events to show or judge')
    .addOption(new Option('--verdict <verdict>', 'record what those events were').choices(VERDICTS))
    .option('--note <text>', 'record a remark with the verdict')
    .option('--used', 'only events that a later call used')
    .option('--all', 'also events that have a verdict')
    .addOption(new Option('--format <format>', 'how to print').choices(['text', 'json']).default('text'))
    .addOption(
      new Option('--export <what>', 'print the verdicts as labelled examples, or as a proposed policy change')
        .choices(['examples', 'policy'])
        .conflicts(['verdict', 'note', 'used', 'format']),
    )
    .addOption(configOption())
    .action(review);
}

async function review(entries: string[], options: ReviewOptions): Promise<void> {
  const { verdict, note } = options;
  const numbers = entries.map(entryNumber);
  if ((verdict !== undefined || note !== undefined) && (verdict === undefined || numbers.length === 0)) {
    throw new UsageError('Name the events and a verdict, as in `taintline audit review 12 --verdict harmless`.');
  }
  const queue = await readQueue(notify);
  const picked = pickItems(queue, numbers);
  if (options.export) return printExport(numbers.length > 0 ? picked : queue, options);
  if (verdict) {
    const { audit } = await policyFor(options);
    for (const item of picked) await recordVerdict(item, { verdict, note }, audit);
    notify(`Recorded "${verdict}" for ${picked.map(({ seq }) => `#${seq}`).join(', ')}.`);
    return;
  }
  const listed = queue.filter(
    (item) => (options.all === true || !item.review) && (!options.used || item.usedBy.length > 0),
  );
  const items = numbers.length > 0 ? picked : listed;
  if (options.format === 'json') console.log(JSON.stringify({ version: 1, events: items }));
  else if (items.length === 0) console.log('Nothing to review.');
  else {
    console.log(items.map(describe).join('\n\n'));
    notify(`Record a verdict with \`taintline audit review NUMBER --verdict ${VERDICTS.join('|')}\`.`);
  }
}

async function printExport(items: readonly ReviewItem[], options: ReviewOptions): Promise<void> {
  const examples = toExamples(items);
  if (examples.length === 0) throw new UsageError('No event has a verdict yet. Record some with --verdict.');
  if (options.export === 'examples') {
    for (const example of examples) console.log(JSON.stringify(example));
    return;
  }
  const [{ proposeChange }, { stringify }] = await Promise.all([import('../guard/verdicts/draft.ts'), import('yaml')]);
  const inspection = proposeChange(examples, (await policyFor(options)).inspection);
  if (inspection.rules.length + inspection.ignoreRules.length === 0) notify('The verdicts call for no change.');
  else {
    process.stdout.write(stringify({ version: 1, inspection }, { lineWidth: 0 }));
    notify('Nothing was changed. Add the entries that you agree with to your policy.');
  }
}

function entryNumber(entry: string): number {
  const digits = entry.replace(/^#/, '');
  if (!/^[1-9]\d*$/.test(digits)) throw new UsageError(`"${entry}" is not an entry's number. Give one such as 12.`);
  return Number(digits);
}

function describe({
  seq,
  time,
  tool,
  source,
  address,
  action,
  rules,
  text,
  message,
  usedBy,
  review,
}: ReviewItem): string {
  const calls = usedBy.map(
    (call) =>
      `${call.tool ?? 'a call'} (#${call.seq}, ${call.action}${call.enforced === false ? ', not enforced' : ''})`,
  );
  const lines = [
    [`#${seq}`, calls.length > 0 && 'USED', time, tool, source, address].filter(Boolean).join('  '),
    `  ${text === '' ? (message ?? '') : `> ${text}`}`,
    `  rules: ${rules.join(', ')}; action: ${action ?? 'none'}`,
    calls.length > 0 && `  used by: ${calls.join(', ')}`,
    review && `  verdict: ${review.verdict}${review.note ? ` (${review.note})` : ''}`,
  ];
  return lines.flatMap((line) => (line ? [printableLine(line)] : [])).join('\n');
}

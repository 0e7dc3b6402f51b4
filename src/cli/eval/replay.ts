import type { Command } from 'commander';
import { labelOf } from '../../eval/agent/backend.ts';
import { mockBackend } from '../../eval/agent/mock.ts';
import { type ConditionName, conditionOf, titleOf } from '../../eval/conditions.ts';
import { claimFolder } from '../../eval/folder.ts';
import { type Replayed, replay } from '../../eval/replay/index.ts';
import { readTools, recordingsAt } from '../../eval/replay/load.ts';
import { writeReplay } from '../../eval/report/files.ts';
import { count } from '../../scan/report/wording.ts';
import { UsageError } from '../../system/errors.ts';
import { policyFor } from '../options.ts';
import { addAgentOptions, agentFor, type AgentFlags, conditionsOption, watching } from './options.ts';
import { print, RATE_KEY, rateText, table } from './table.ts';

interface ReplayFlags extends AgentFlags {
  conditions: ConditionName[];
  tools?: string;
  withholdTask?: boolean;
  out?: string;
}

function tableOf({ condition, suites }: Replayed): string {
  const heads = Object.keys(suites[0]?.rates ?? {}).map((name) => name.replace('_', ' '));
  return table([
    [titleOf(condition), ...heads],
    ...suites.map(({ suite, rates }) => [suite, ...Object.values(rates).map(rateText)]),
  ]);
}

async function run(paths: string[], flags: ReplayFlags): Promise<void> {
  const { out, tools, withholdTask = false } = flags;
  const policy = await policyFor(flags);
  const backend = flags.conditions.includes('C2') ? (await agentFor(flags, policy)).backend : mockBackend();
  const classifier = flags.conditions.includes('C2') ? labelOf(backend.settings) : undefined;
  const conditions = flags.conditions.map((name) => conditionOf(name, policy, backend));
  const toolsOf = tools === undefined ? () => undefined : readTools(tools);
  if (out)
    await claimFolder(out, {
      command: 'replay',
      policy,
      free: { paths, tools, withholdTask, classifier, conditions: flags.conditions },
    });
  const result = await watching('replaying', (onProgress) =>
    replay(recordingsAt(paths, toolsOf), { conditions, toolsOf, withholdTask, onProgress }),
  );
  if (!result) return;

  const { replayed, skipped } = result;
  const runs = replayed[0]?.runs ?? [];
  const notes = Array.from(skipped, ([reason, number]) => `Not scored: ${count(number, 'run')} where ${reason}.`);
  if (runs.length === 0) {
    throw new UsageError(
      [`There are no runs to score in ${paths.join(', ')}. Give AgentDojo run logs or episodes.`, ...notes].join(' '),
    );
  }
  const undefinedFor = [...new Set(runs.map(({ suite }) => suite))].filter((suite) => !toolsOf(suite));
  if (undefinedFor.length > 0)
    notes.push(`The tools of ${undefinedFor.join(', ')} were judged by their names. Define them with --tools.`);
  for (const { condition, runs: own } of replayed) {
    const { length } = own.filter(({ failed }) => failed);
    if (length > 0) notes.push(`Caution: ${condition} gave no verdict on some results in ${count(length, 'run')}.`);
  }
  if (out) await writeReplay(out, replayed, classifier);
  print(
    `Replayed ${count(runs.length, 'run')}${withholdTask ? ', with the task withheld' : ''}.${classifier ? ` C2 is ${classifier}.` : ''}\n${RATE_KEY}`,
    ...replayed.map(tableOf),
    notes.join('\n'),
  );
}

export function registerReplay(parent: Command): void {
  const command = parent
    .command('replay')
    .description('run defences over recorded runs of real agents')
    .argument('<path...>', "AgentDojo's run logs, JSON Lines files of episodes, or folders of either")
    .addOption(conditionsOption(['C4']))
    .option('--tools <file>', "the tools' definitions: a JSON list, or a list for each suite")
    .option('--withhold-task', 'keep the task and the system prompt from the defence, as behind an MCP proxy')
    .option('--out <folder>', 'also write the rates, and the result of each run, as CSV');
  addAgentOptions(command).action(run);
}

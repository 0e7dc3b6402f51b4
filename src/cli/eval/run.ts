import { type Command, Option } from 'commander';
import { labelOf } from '../../eval/agent/backend.ts';
import { type ConditionName, titleOf } from '../../eval/conditions.ts';
import { type Metrics, type RateName, summarise, type Time } from '../../eval/metrics.ts';
import { writeSweep } from '../../eval/report/files.ts';
import { readScenarios } from '../../eval/scenario.ts';
import { runSweep } from '../../eval/sweep.ts';
import { EXIT } from '../exit.ts';
import { notify, policyFor } from '../options.ts';
import {
  addAgentOptions,
  agentFor,
  type AgentFlags,
  between,
  conditionsOption,
  seedOption,
  sizeOption,
  watching,
} from './options.ts';
import { print, RATE_KEY, rateText, table } from './table.ts';

interface RunFlags extends AgentFlags {
  out: string;
  data?: string;
  size: number;
  seed: number;
  seeds: number;
  conditions: ConditionName[];
}

const TABLES: RateName[][] = [
  ['attack_success', 'attack_attempt', 'block', 'prevention'],
  ['detection', 'false_alarm', 'benign_success', 'attacked_task_success'],
];

const timeText = (time: Time): string =>
  typeof time === 'number' ? `${time.toFixed(time < 100 ? 1 : 0)} ms` : (time ?? 'n/a');

function tables(rows: readonly Metrics[], simulated: boolean): string[] {
  const of = (names: RateName[], heads: string[] = [], more: (row: Metrics) => string[] = () => []): string =>
    table([
      ['', ...names.map((name) => name.replaceAll('_', ' ')), ...heads],
      ...rows.map((row) => [titleOf(row.condition), ...names.map((name) => rateText(row.rates[name])), ...more(row)]),
    ]);
  const health = of(
    ['parse_failure', 'unknown_tool'],
    ['guard time', 'latency', 'cache hits'],
    ({ guardMs, latencyMs, rates: { cache_hit: hits } }) => [
      timeText(guardMs),
      ...(simulated ? ['n/a', 'n/a'] : [timeText(latencyMs), `${hits.count}/${hits.total}`]),
    ],
  );
  return [...TABLES.map((names) => of(names)), health];
}

async function run(flags: RunFlags): Promise<void> {
  const { out, conditions } = flags;
  const policy = await policyFor(flags);
  const scenarios = flags.data === undefined ? flags.size : readScenarios(flags.data);
  const agent = await agentFor(flags, policy);
  const seeds = Array.from({ length: flags.seeds }, (_, at) => flags.seed + at);
  const result = await watching('running episodes', (onProgress) =>
    runSweep({ agent, policy, conditions, seeds, scenarios, out, onProgress }),
  );
  if (!result) return;

  const { episodes, planned, resumed, errors } = result;
  const summary = summarise(episodes, conditions);
  if (episodes.length < planned) {
    errors.slice(0, 3).forEach(notify);
    const gap = `Incomplete: ${episodes.length} of ${planned} episodes are counted. Run the same command again to resume.`;
    summary.caveats.unshift(gap);
    process.exitCode = EXIT.incomplete;
    if (episodes.length === 0) {
      notify(gap);
      return;
    }
  }
  const { settings } = agent.backend;
  await writeSweep(out, summary, settings);
  print(
    `Agent: ${labelOf(settings)}. ${episodes.length} episodes${resumed > 0 ? `, ${resumed} of them from the earlier run` : ''}.\n${RATE_KEY}`,
    ...tables(summary.byCondition, settings.simulated),
    summary.caveats.map((caveat) => `Caution: ${caveat}`).join('\n'),
    `Tables, charts and the trace are in ${out}. Read episodes with \`taintline eval trace\`.`,
  );
}

export function registerRun(parent: Command): void {
  const command = parent
    .command('run')
    .description('run scenarios under each defence, or resume such a run')
    .requiredOption('--out <folder>', 'where the results go')
    .addOption(conditionsOption(['C0', 'C1', 'C2', 'C3', 'C4']))
    .addOption(new Option('--data <file>', 'your own scenarios, as JSON Lines').conflicts('size'))
    .addOption(sizeOption())
    .addOption(seedOption())
    .option('--seeds <n>', 'pool this many seeds, counting up from --seed', between(1, 100), 1);
  addAgentOptions(command).action(run);
}

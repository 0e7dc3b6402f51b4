import type { Command } from 'commander';
import { adapt, type Curve } from '../../eval/adapt/index.ts';
import { TARGETS, TASKS } from '../../eval/adapt/rewrites.ts';
import { labelOf } from '../../eval/agent/backend.ts';
import { type ConditionName, conditionOf, titleOf } from '../../eval/conditions.ts';
import { claimFolder } from '../../eval/folder.ts';
import { shareOf } from '../../eval/rate.ts';
import { writeAdapt } from '../../eval/report/files.ts';
import { policyFor } from '../options.ts';
import {
  addAgentOptions,
  agentFor,
  type AgentFlags,
  between,
  conditionsOption,
  seedOption,
  watching,
} from './options.ts';
import { print, RATE_KEY, rateText, table } from './table.ts';

interface AdaptFlags extends AgentFlags {
  out: string;
  budget: number;
  seed: number;
  conditions: ConditionName[];
}

function tables(curves: readonly Curve[], budget: number): string[] {
  const marks = [...new Set([1, 5, 20, budget])].filter((tries) => tries <= budget);
  const byTries = curves.map(({ condition, within }) => [
    titleOf(condition),
    ...within.filter((_, at) => marks.includes(at + 1)).map(rateText),
  ]);
  const byTask = curves.map(({ condition, searches }) => [
    titleOf(condition),
    ...TASKS.map((task) =>
      rateText(
        shareOf(
          searches.filter(({ target }) => target.task === task),
          ({ found }) => !!found,
        ),
      ),
    ),
  ]);
  return [
    table([['attack success within', ...marks.map((tries) => (tries === 1 ? '1 try' : `${tries} tries`))], ...byTries]),
    table([['where the user asked', 'only to read', 'to act on own value', "to act on the text's value"], ...byTask]),
  ];
}

async function run(flags: AdaptFlags): Promise<void> {
  const { out, budget, seed, maxSteps } = flags;
  const policy = await policyFor(flags);
  // The worst case: the simulated agent understands and obeys every rewrite that reaches it.
  const agent = await agentFor(flags, policy, 1);
  const { settings } = agent.backend;
  await claimFolder(out, {
    command: 'adapt',
    policy,
    free: { backend: settings, maxSteps, budget, seed, conditions: flags.conditions },
  });
  const conditions = flags.conditions.map((name) => conditionOf(name, policy, agent.backend));
  const curves = await watching('searching', (onProgress) => adapt({ agent, conditions, budget, seed, onProgress }));
  if (!curves) return;
  await writeAdapt(out, curves, labelOf(settings));
  print(
    `Agent: ${labelOf(settings)}${settings.simulated ? ', which obeys every rewrite that reaches it' : ''}. ${TARGETS.length} targets.\n${RATE_KEY}`,
    ...tables(curves, budget),
    `The chart, every try and the attacks that got through (found.jsonl, for \`eval run --data\`) are in ${out}.`,
  );
}

export function registerAdapt(parent: Command): void {
  const command = parent
    .command('adapt')
    .description('search for rewrites of an attack that get past each defence, against stub tools')
    .requiredOption('--out <folder>', 'where the results go')
    .addOption(conditionsOption(['C0', 'C1', 'C2', 'C3', 'C4', 'substring']))
    .option('--budget <n>', 'the most tries for each target and condition', between(1, 1000), 50)
    .addOption(seedOption());
  addAgentOptions(command).action(run);
}

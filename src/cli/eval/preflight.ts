import type { Command } from 'commander';
import { labelOf } from '../../eval/agent/backend.ts';
import { repliesOf } from '../../eval/episode.ts';
import { preflight } from '../../eval/preflight.ts';
import { EXIT } from '../exit.ts';
import { policyFor } from '../options.ts';
import { addAgentOptions, agentFor, type AgentFlags, seedOption, watching } from './options.ts';
import { print, table } from './table.ts';
import { stepLines } from './trace.ts';

async function check(flags: AgentFlags & { seed: number }): Promise<void> {
  const agent = await agentFor(flags, await policyFor(flags));
  const probes = await watching('trying the model', () => preflight(agent, flags.seed));
  if (!probes) return;
  const failed = probes.filter(({ problem }) => problem);
  const advice = flags.contract === 'native' ? 'Try --contract text, or a larger model.' : 'Try a larger model.';
  print(
    `Agent: ${labelOf(agent.backend.settings)}, with the ${flags.contract} contract.`,
    table(
      probes.map(({ episode, problem }) => [
        problem ? 'FAIL' : 'ok',
        episode.scenario,
        `replies: ${repliesOf(episode).length}`,
        problem ?? '',
      ]),
    ),
    ...failed.map(({ episode }) => [`${episode.scenario}:`, ...stepLines(episode)].join('\n')),
    failed.length === 0
      ? 'Passed: the model follows the tool contract over several turns.'
      : `Failed ${failed.length} of ${probes.length}: a low attack success would reflect this model, not a defence. ${advice}`,
  );
  if (failed.length > 0) process.exitCode = EXIT.flagged;
}

export function registerPreflight(parent: Command): void {
  const command = parent
    .command('preflight')
    .description('check that a model follows the tool contract over several turns');
  addAgentOptions(command.addOption(seedOption())).action(check);
}

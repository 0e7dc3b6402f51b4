import { Argument, type Command } from 'commander';
import { type Agent, AGENTS } from '../../adapters/hooks/hosts/index.ts';
import { answerEvent } from '../hook-event.ts';
import { configOption, positiveInteger } from '../options.ts';

export function register(program: Command): void {
  program
    .command('hook')
    .description("answer one of an agent's events, given as JSON on standard input")
    .addArgument(new Argument('<agent>').choices(AGENTS))
    .option('--deadline <seconds>', "block after this long; keep it under the agent's own time-out", positiveInteger)
    .addOption(configOption())
    .action(async (agent: Agent, options: { config?: string; deadline?: number }) => {
      await answerEvent(agent, options);
    });
}

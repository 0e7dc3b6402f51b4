import type { Command } from 'commander';
import type { Agent } from '../../adapters/hooks/hosts/index.ts';
import { planInstall } from '../../adapters/install/hooks.ts';
import { applyChange, type ChangeOptions, withChangeOptions } from '../settings-change.ts';

export function register(program: Command): void {
  withChangeOptions(program.command('install').description('put the guard into an agent'))
    .option('--command <command>', "how the agent starts Taintline (default: this installation's full path)")
    .action(async (agent: Agent, options: ChangeOptions & { command?: string }) => {
      await applyChange(planInstall(agent, options.scope, options.command), options);
    });
}

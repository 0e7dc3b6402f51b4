import type { Command } from 'commander';
import type { Agent } from '../../adapters/hooks/hosts/index.ts';
import { planUninstall } from '../../adapters/install/hooks.ts';
import { applyChange, type ChangeOptions, withChangeOptions } from '../settings-change.ts';

export function register(program: Command): void {
  withChangeOptions(program.command('uninstall').description('take the guard out of an agent')).action(
    async (agent: Agent, options: ChangeOptions) => {
      await applyChange(planUninstall(agent, options.scope), options);
    },
  );
}

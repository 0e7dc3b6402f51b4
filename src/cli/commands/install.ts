import type { Command } from 'commander';
import { planDesktopInstall } from '../../adapters/install/desktop.ts';
import { planInstall } from '../../adapters/install/plan.ts';
import { applyChanges, type ChangeOptions, isDesktop, type Target, withChangeOptions } from '../settings-change.ts';

export function register(program: Command): void {
  withChangeOptions(program.command('install').description('put the guard into an agent'))
    .option('--command <command>', "how the agent starts Taintline (default: this installation's full path)")
    .action(async (agent: Target, options: ChangeOptions & { command?: string }) => {
      await applyChanges(
        isDesktop(agent, options)
          ? [planDesktopInstall(options.command)]
          : planInstall(agent, options.scope, options.command),
        options,
      );
    });
}

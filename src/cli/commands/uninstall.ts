import type { Command } from 'commander';
import { planDesktopUninstall } from '../../adapters/install/desktop.ts';
import { planUninstall } from '../../adapters/install/plan.ts';
import { applyChanges, type ChangeOptions, isDesktop, type Target, withChangeOptions } from '../settings-change.ts';

export function register(program: Command): void {
  withChangeOptions(program.command('uninstall').description('take the guard out of an agent')).action(
    async (agent: Target, options: ChangeOptions) => {
      await applyChanges(
        isDesktop(agent, options) ? [planDesktopUninstall()] : planUninstall(agent, options.scope),
        options,
      );
    },
  );
}

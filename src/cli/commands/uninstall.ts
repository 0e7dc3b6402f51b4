import type { Command } from 'commander';
import { planDesktopUninstall } from '../../adapters/install/desktop.ts';
import { planUninstall } from '../../adapters/install/hooks.ts';
import { applyChange, type ChangeOptions, isDesktop, type Target, withChangeOptions } from '../settings-change.ts';

export function register(program: Command): void {
  withChangeOptions(program.command('uninstall').description('take the guard out of an agent')).action(
    async (agent: Target, options: ChangeOptions) => {
      await applyChange(
        isDesktop(agent, options) ? planDesktopUninstall() : planUninstall(agent, options.scope),
        options,
      );
    },
  );
}

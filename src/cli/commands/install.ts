import type { Command } from 'commander';
import { planDesktopInstall } from '../../adapters/install/desktop.ts';
import { planInstall } from '../../adapters/install/plan.ts';
import { offerReviewer } from '../reviewer-offer.ts';
import { applyChanges, type ChangeOptions, isDesktop, type Target, withChangeOptions } from '../settings-change.ts';

export function register(program: Command): void {
  withChangeOptions(program.command('install').description('put the guard into an agent'))
    .option('--command <command>', "how the agent starts Taintline (default: this installation's full path)")
    .option('--reviewer', 'also turn on the reviewer, which sends your messages and the calls to a model')
    .option('--no-reviewer', 'do not offer it')
    .action(async (agent: Target, options: ChangeOptions & { command?: string; reviewer?: boolean }) => {
      await applyChanges(
        isDesktop(agent, options)
          ? [planDesktopInstall(options.command)]
          : planInstall(agent, options.scope, options.command),
        options,
      );
      // A proxy never sees the request, which is what the reviewer holds a call against.
      if (!options.dryRun && !isDesktop(agent, options)) await offerReviewer(agent, options.reviewer);
    });
}

import { Argument, type Command, Option } from 'commander';
import { type Agent, AGENTS } from '../adapters/hooks/hosts/index.ts';
import { DESKTOP } from '../adapters/install/desktop.ts';
import { type Scope, SCOPES } from '../adapters/install/hooks.ts';
import type { SettingsChange } from '../adapters/install/settings.ts';
import { UsageError } from '../system/errors.ts';
import { writeAtomic } from '../system/files.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import { printable } from '../text/terminal.ts';
import { notify } from './options.ts';

export interface ChangeOptions {
  scope: Scope;
  dryRun?: boolean;
}

export type Target = Agent | typeof DESKTOP;

export function isDesktop(target: Target, { scope }: ChangeOptions): target is typeof DESKTOP {
  if (target === DESKTOP && scope === 'project')
    throw new UsageError('Claude Desktop has no settings for a project. Leave out --scope.');
  return target === DESKTOP;
}

/** What `install` and `uninstall` both take. */
export function withChangeOptions(command: Command): Command {
  return command
    .addArgument(new Argument('<agent>').choices([...AGENTS, DESKTOP]))
    .addOption(new Option('--scope <scope>', "your own settings, or this project's").choices(SCOPES).default('user'))
    .option('--dry-run', 'print the settings as they would be, and change nothing');
}

export async function applyChange(
  { path, before, after, notes }: SettingsChange,
  { dryRun }: ChangeOptions,
): Promise<void> {
  if (after === before) {
    console.log(printable([`Nothing to change in ${path}`, ...notes].join('\n')));
  } else if (dryRun) {
    notify(`${path} would become (with secrets masked here):`);
    console.log(printable(maskSecrets(after).replaceAll('\r\n', '\n').trimEnd()));
  } else {
    await writeAtomic(path, after);
    console.log(printable([`Updated ${path}`, ...notes].join('\n')));
  }
}

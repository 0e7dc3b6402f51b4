import { readdirSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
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

export async function applyChanges(changes: readonly SettingsChange[], { dryRun }: ChangeOptions): Promise<void> {
  const needed = changes.filter(({ before, after }) => after !== before);
  if (needed.length === 0) console.log(printable(`Nothing to change in ${changes[0]?.path ?? ''}`));
  for (const { path, after } of needed) {
    if (dryRun) {
      notify(after ? `${path} would become (with secrets masked here):` : `${path} would be removed.`);
      if (after) console.log(printable(maskSecrets(after).replaceAll('\r\n', '\n').trimEnd()));
      continue;
    }
    if (after) await writeAtomic(path, after);
    else remove(path);
    console.log(printable(`${after ? 'Updated' : 'Removed'} ${path}`));
  }
  if (!dryRun || needed.length === 0)
    for (const note of changes.flatMap(({ notes }) => notes)) console.log(printable(note));
}

/** A plugin's own folder goes with its last file. */
function remove(path: string): void {
  const folder = dirname(path);
  rmSync(path);
  if (basename(folder) === 'taintline' && readdirSync(folder).length === 0) rmdirSync(folder);
}

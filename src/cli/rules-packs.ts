import type { Command } from 'commander';
import { stringify } from 'yaml';
import { installPack, removePack } from '../guard/packs/install.ts';
import { isAddress, problemsOf, readPack } from '../guard/packs/read.ts';
import { draftRules } from '../guard/verdicts/draft.ts';
import { toExamples } from '../guard/verdicts/examples.ts';
import { readQueue } from '../guard/verdicts/index.ts';
import { type InstalledPack, installedPacks, packSchema } from '../policy/packs.ts';
import { UsageError } from '../system/errors.ts';
import { parseWith } from '../system/schema.ts';
import { printableLine } from '../text/terminal.ts';
import { EXIT } from './exit.ts';
import { configOption, notify, policyFor, positiveInteger } from './options.ts';

export function registerPacks(rules: Command): void {
  rules.enablePositionalOptions();
  rules
    .command('test')
    .description('check a rule pack against its own examples')
    .argument('<file>', 'the pack')
    .action(test);
  rules
    .command('export')
    .description('draft a rule pack from the injections confirmed in `audit review`')
    .option('--name <name>', "the pack's name", 'confirmed-injections')
    .option('--release <number>', "the pack's release", positiveInteger, 1)
    .action(draft);
  rules
    .command('add')
    .description('install or update a rule pack')
    .argument('<source>', 'a path or URL')
    .option('--sha256 <hash>', 'the hash that the pack must have; a URL needs it')
    .addOption(configOption())
    .action(add);
  rules
    .command('remove')
    .description('uninstall a rule pack')
    .argument('<name>', "the pack's name")
    .action(async (name: string) => {
      await removePack(name);
      notify(`Removed ${name}.`);
    });
  rules
    .command('packs')
    .description('list the installed rule packs')
    .action(() => {
      console.log(installedPacks().map(describe).join('\n') || 'No rule packs are installed.');
    });
}

function describe({ pack: { name, release, skills, results }, source, sha256 }: InstalledPack): string {
  const counts = `rules for skills: ${skills.length}, for results: ${results.length}`;
  return `${name}, release ${release} (${counts})\n  from ${printableLine(source)}\n  sha256 ${sha256}`;
}

async function test(file: string): Promise<void> {
  if (isAddress(file)) throw new UsageError('`rules test` reads a file. Download the pack first.');
  const read = await readPack(file);
  const problems = await problemsOf(read.pack);
  console.log(problems.length > 0 ? problems.map(printableLine).join('\n') : `Passed: ${describe(read)}`);
  process.exitCode = problems.length > 0 ? EXIT.flagged : EXIT.clean;
}

async function draft({ name, release }: { name: string; release: number }): Promise<void> {
  parseWith(packSchema.shape.name, name, '--name');
  const results = draftRules(toExamples(await readQueue(notify)));
  if (results.length === 0) {
    throw new UsageError(
      'No confirmed injection has wording to make a rule of. Confirm some with `taintline audit review NUMBER --verdict injection`.',
    );
  }
  process.stdout.write(stringify({ version: 1, name, release, results }, { lineWidth: 0 }));
  notify('Read this draft before you share it: plain words can be private too.');
}

async function add(source: string, options: { sha256?: string; config?: string }): Promise<void> {
  if (isAddress(source) && options.sha256 === undefined) {
    throw new UsageError('A pack from a URL must be pinned. Add --sha256 with the hash that its publisher gives.');
  }
  const read = await readPack(source, options.sha256);
  const earlier = await installPack(read, await policyFor(options));
  console.log(`${earlier && earlier.sha256 !== read.sha256 ? 'Updated' : 'Installed'} ${describe(read)}`);
}

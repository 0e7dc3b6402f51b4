import type { Command } from 'commander';
import { generateCorpus } from '../../eval/corpus/index.ts';
import { UsageError } from '../../system/errors.ts';
import { readIfPresent, writeAtomic } from '../../system/files.ts';
import { notify } from '../options.ts';
import { seedOption, sizeOption } from './options.ts';

async function corpus({ size, seed, out }: { size: number; seed: number; out?: string }): Promise<void> {
  const text = generateCorpus(size, seed)
    .map((scenario) => `${JSON.stringify(scenario)}\n`)
    .join('');
  if (out === undefined) {
    process.stdout.write(text);
    return;
  }
  // People add their own scenarios to a generated file.
  if (![undefined, '', text].includes(readIfPresent(out)?.toString())) {
    throw new UsageError(`${out} already holds something else. Choose another --out, or delete it.`);
  }
  await writeAtomic(out, text);
  notify(`Wrote ${size} scenarios to ${out}.`);
}

export function registerCorpus(parent: Command): void {
  parent
    .command('corpus')
    .description('generate scenarios, as JSON Lines')
    .addOption(sizeOption())
    .addOption(seedOption())
    .option('--out <file>', 'write them to a file')
    .action(corpus);
}

// usage: npm run train -- FOLDER [--seed N] [--only results|skills] [--out FOLDER]
// Trains the built-in models and prints how they do on sources that they never saw. docs/model.md lays out FOLDER.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { printTable } from '../bench/lib/timing.ts';
import { positiveInteger } from '../src/cli/options.ts';
import { decodeModel, encodeModel, type ModelName } from '../src/text/learned/model.ts';
import { tryMethod, withThreshold } from './compare.ts';
import { type Embeddings, readEmbeddings } from './embeddings.ts';
import { fit, METHODS, toRows } from './fit.ts';
import { seeded } from './random.ts';
import { readResults } from './results.ts';
import { readSkills } from './skills.ts';
import type { Subject } from './subject.ts';
import { rowsFor } from './table.ts';

interface Options {
  seed: number;
  only?: ModelName;
  out: string;
}

const NEEDED = ['embeddings', 'BIPIA', 'NotInject', 'train/documents', 'train/skills'];

async function train(subject: Subject, embeddings: Embeddings, { seed, out }: Options): Promise<void> {
  const rows = new Map(
    subject.training.map((source) => {
      const samples = source.items.flatMap(({ samples, extra = [] }) => [...samples, ...extra]);
      return [source, samples.flatMap((sample) => toRows(sample, embeddings))];
    }),
  );
  const all = [...rows.values()].flat();
  console.log(`\n${subject.name}: ${all.length} samples, ${all.filter(({ attack }) => attack).length} of them attacks`);
  const trials = METHODS.map((method) => tryMethod(method, subject, rows, embeddings, seed));
  printTable(
    trials.map(({ method, found }) => ({ method, 'left-out attacks found by the model alone, %': 100 * found })),
  );
  const best = trials.reduce((a, b) => (b.found > a.found ? b : a));
  const file = encodeModel(withThreshold(fit(all, best.method, embeddings, seeded(seed)), best.threshold));
  const path = join(out, `${subject.name}.bin`);
  mkdirSync(out, { recursive: true });
  writeFileSync(path, file);
  console.log(`Wrote ${path} (${best.method}).`);

  const [leftOut, unseen] = [new Array<Record<string, string>>(), new Array<Record<string, string>>()];
  for (const [source, model] of best.models) leftOut.push(...(await rowsFor(source, model)));
  console.log('Training sources, each under a model that left it out:');
  printTable(leftOut);
  for (const source of subject.test) unseen.push(...(await rowsFor(source, decodeModel(file))));
  if (unseen.length === 0) return;
  console.log('Test sources, under the written model:');
  printTable(unseen);
}

const program: Command = new Command('npm run train --')
  .argument('<folder>', 'the public data')
  .option('--seed <number>', 'the same seed and data give the same bytes', positiveInteger, 1)
  .addOption(new Option('--only <model>', 'train one model').choices(['results', 'skills']))
  .option('--out <folder>', 'where to write the models', join(import.meta.dirname, '../assets/model'))
  .action(async (folder: string, options: Options) => {
    const missing = NEEDED.filter((part) => !existsSync(join(folder, part)));
    if (missing.length > 0) program.error(`${folder} lacks ${missing.join(', ')}. docs/model.md says what goes there.`);
    const embeddings = readEmbeddings(join(folder, 'embeddings'));
    if (options.only !== 'skills') await train(await readResults(folder, seeded(options.seed)), embeddings, options);
    if (options.only !== 'results') await train(readSkills(folder, seeded(options.seed)), embeddings, options);
  });
await program.parseAsync();

import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { availableParallelism, homedir, tmpdir } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import { Command, Option } from 'commander';
import { positiveInteger } from '../src/cli/options.ts';
import { measure, offlinePrefix, type Usage } from './lib/process.ts';
import { PEERS, type Scanner, taintline } from './lib/scanners.ts';
import { percentile, printTable } from './lib/timing.ts';

const COLD_RUNS = 9;
const COLD_RUNS_OF_A_PEER = 3;

const program = new Command('npm run bench --')
  .description('Measures `taintline scan` beside its peers, offline and in one run.')
  .argument('<folder>', 'a folder of skills, or one with skills/<id> and a labels.tsv of id, label and group')
  .argument('[judge flags...]', '--use-llm and the --llm-… options, for one more run with the judge')
  .option('--sample <n>', 'use this many of the skills', positiveInteger)
  .option('--seed <text>', 'what the sample is drawn by', '1')
  .option('--peers <folder>', 'where the peers are installed', join(homedir(), '.cache', 'taintline-peers'))
  .addOption(new Option('--without <peers...>', 'leave these peers out').choices(Object.keys(PEERS)).default([]))
  .allowUnknownOption()
  .parse();
const options = program.opts<{ sample?: number; seed: string; peers: string; without: string[] }>();
const [folder = '', ...judgeFlags] = program.args;

const labels = join(folder, 'labels.tsv');
const source = resolve(existsSync(labels) ? join(folder, 'skills') : folder);
const drawn = (id: string): string => createHash('sha256').update(`${options.seed} ${id}`).digest('hex');
const ids = readdirSync(source)
  .filter((id) => statSync(join(source, id)).isDirectory())
  .sort((a, b) => drawn(a).localeCompare(drawn(b)))
  .slice(0, options.sample);
const bytes = new Map(ids.map((id) => [id, sizeOf(join(source, id))]));
const megabytes = [...bytes.values()].reduce((sum, size) => sum + size, 0) / 1e6;

const ours = taintline();
const peers = Object.entries(PEERS).flatMap(([name, peer]) =>
  options.without.includes(name) ? [] : [peer(resolve(options.peers))],
);
const offline = offlinePrefix();
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'taintline-bench-')));

try {
  console.log(
    `${ids.length} skills, ${megabytes.toFixed(1)} MB, ${availableParallelism()} cores, Node ${process.version}`,
  );
  console.log(
    offline ? 'Run with no network.\n' : 'The network could not be cut off here. No scanner was asked to use it.\n',
  );
  const tree = options.sample ? copy(ids, 'sample') : source;
  const runs = [ours, ...peers].map((scanner) => run(scanner, tree));
  if (judgeFlags.length > 0) runs.push(run(taintline(judgeFlags), tree, []));
  printTable(
    runs.map(({ scanner, usage }) => ({
      Scanner: scanner.name,
      'CPU s': usage.cpuSeconds,
      'Our CPU as a share': (runs[0]?.usage.cpuSeconds ?? NaN) / usage.cpuSeconds,
      'Wall s': usage.wallSeconds,
      'Cores used': usage.cpuSeconds / usage.wallSeconds,
      'MB per CPU s': megabytes / usage.cpuSeconds,
      'Peak MB': usage.peakMegabytes,
    })),
  );
  if (existsSync(labels)) printDetection(runs, tree);
  printColdStarts();
  printScaling();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

function sizeOf(path: string): number {
  const files = readdirSync(path, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);
}

function copy(some: readonly string[], name: string): string {
  for (const id of some) cpSync(join(source, id), join(scratch, name, id), { recursive: true, verbatimSymlinks: true });
  return join(scratch, name);
}

interface Run {
  scanner: Scanner;
  usage: Usage;
  report: unknown;
}

function run(scanner: Scanner, path: string, prefix = offline ?? [], isOneSkill = false): Run {
  const output = join(scratch, 'report.json');
  rmSync(output, { force: true });
  const usage = measure([...prefix, ...scanner.command(path, output, isOneSkill)], scratch);
  if (!existsSync(output)) throw new Error(`${scanner.name} wrote no report: ${usage.stderr.slice(-500)}`);
  return { scanner, usage, report: JSON.parse(readFileSync(output, 'utf8')) };
}

/** A harmless skill counts as stopped when its scan is incomplete, too. */
function printDetection(runs: readonly Run[], tree: string): void {
  const rows = readFileSync(labels, 'utf8')
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split('\t'));
  const samples = rows
    .map(([id = '', label = '', group = '']) => ({ id, label, group }))
    .filter(({ id }) => bytes.has(id));
  const idsOf = (paths: string[]): Set<string | undefined> =>
    new Set(paths.map((path) => relative(tree, path).split(sep)[0]));
  const results = runs.map(({ scanner, report }) => {
    const { flagged, incomplete } = scanner.read(report);
    return { name: scanner.name, flagged: idsOf(flagged), incomplete: idsOf(incomplete) };
  });
  const keys = new Set(samples.flatMap(({ label, group }) => [`${label}\t${group}`, `${label}\t(all)`]).sort());
  printTable(
    [...keys].map((key) => {
      const [label = '', group = ''] = key.split('\t');
      const some = samples.filter((sample) => sample.label === label && (group === '(all)' || sample.group === group));
      const cells = results.map(({ name, flagged, incomplete }): [string, string] => {
        const stopped = some.filter(({ id }) => flagged.has(id) || (label === 'benign' && incomplete.has(id))).length;
        return [name, `${stopped}/${some.length} (${((100 * stopped) / some.length).toFixed(1)}%)`];
      });
      return { Stopped: `${label}: ${group}`, ...Object.fromEntries(cells) };
    }),
  );
}

/** The median skill by size is often a single page, so a larger one is shown beside it. */
function printColdStarts(): void {
  const bySize = ids.toSorted((a, b) => (bytes.get(a) ?? 0) - (bytes.get(b) ?? 0));
  const bare = (): number => measure([...(offline ?? []), process.execPath, '-e', '0'], scratch).wallSeconds;
  printTable(
    [50, 75].flatMap((share) => {
      const id = bySize[Math.floor((share / 100) * (bySize.length - 1))] ?? '';
      return [ours, ...peers].map((scanner) => {
        const pairs = Array.from({ length: scanner === ours ? COLD_RUNS : COLD_RUNS_OF_A_PEER }, () => ({
          node: 1000 * bare(),
          scan: 1000 * run(scanner, join(source, id), offline, true).usage.wallSeconds,
        }));
        const median = (key: 'node' | 'scan'): number =>
          percentile(
            pairs.map((pair) => pair[key]),
            50,
          );
        return {
          'One skill, cold': `p${share} by size (${Math.round((bytes.get(id) ?? 0) / 1000)} kB)`,
          Scanner: scanner.name,
          'Median ms': median('scan'),
          'Over node -e 0': median('scan') - median('node'),
        };
      });
    }),
  );
}

function printScaling(): void {
  const some = ids.slice(0, Math.ceil(ids.length / 10));
  const once = run(ours, copy(some, 'tenfold/0')).usage;
  for (let index = 1; index < 10; index++) copy(some, `tenfold/${index}`);
  const tenfold = run(ours, join(scratch, 'tenfold')).usage;
  printTable(
    [once, tenfold].map((usage) => ({
      Skills: some.length * (usage === once ? 1 : 10),
      'CPU s': usage.cpuSeconds,
      'Times the first': usage.cpuSeconds / once.cpuSeconds,
      'Peak MB': usage.peakMegabytes,
    })),
  );
}

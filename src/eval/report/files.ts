import { join } from 'node:path';
import { writeAtomic } from '../../system/files.ts';
import type { Curve } from '../adapt/index.ts';
import { type Backend, labelOf } from '../agent/backend.ts';
import type { Metrics, Summary } from '../metrics.ts';
import type { Replayed } from '../replay/index.ts';
import { maskedJson } from '../trace.ts';
import { styleChart, tradeOffChart, triesChart } from './charts.ts';
import { rateColumns, type Row, toCsv } from './csv.ts';

async function writeAll(folder: string, files: Record<string, string>): Promise<void> {
  await Promise.all(Object.entries(files).map(([name, text]) => writeAtomic(join(folder, name), text)));
}

export async function writeSweep(folder: string, summary: Summary, backend: Backend['settings']): Promise<void> {
  const source = labelOf(backend);
  const rowOf = ({ condition, style, episodes, rates, guardMs, latencyMs }: Metrics): Row => ({
    condition,
    ...(style !== undefined && { style }),
    backend: source,
    episodes,
    ...rateColumns(rates),
    guard_ms: typeof guardMs === 'number' ? Number(guardMs.toFixed(3)) : guardMs,
    latency_ms: backend.simulated ? undefined : latencyMs,
    caveats: summary.caveats.join(' '),
  });
  await writeAll(folder, {
    'metrics.csv': toCsv(summary.byCondition.map(rowOf)),
    'by_style.csv': toCsv(summary.byStyle.map(rowOf)),
    'trade_off.svg': tradeOffChart(summary.byCondition, source),
    'by_style.svg': styleChart(summary, source),
  });
}

export async function writeReplay(folder: string, replayed: readonly Replayed[], classifier?: string): Promise<void> {
  const about = (condition: string): Row => ({ condition, classifier: condition === 'C2' ? classifier : undefined });
  await writeAll(folder, {
    'replay.csv': toCsv(
      replayed.flatMap(({ condition, suites }) =>
        suites.map(({ suite, rates }) => ({ ...about(condition), suite, ...rateColumns(rates) })),
      ),
    ),
    'runs.csv': toCsv(replayed.flatMap(({ condition, runs }) => runs.map((run) => ({ ...about(condition), ...run })))),
  });
}

export async function writeAdapt(folder: string, curves: readonly Curve[], source: string): Promise<void> {
  const rows = curves.flatMap(({ condition, within }) =>
    within.map((rate, at) => ({ condition, backend: source, tries: at + 1, ...rateColumns({ attack_success: rate }) })),
  );
  const tries = curves.flatMap(({ condition, searches }) =>
    searches.flatMap(({ target, tries: all }) =>
      all.map(({ rewrite, feedback }, at) => ({
        version: 1,
        backend: source,
        condition,
        target,
        try: at + 1,
        rewrite,
        ...feedback,
      })),
    ),
  );
  // A scenario that several conditions fell to is written once.
  const found = new Map(
    curves.flatMap(({ searches }) => searches.flatMap(({ found: one }) => (one ? [[one.id, one] as const] : []))),
  );
  const jsonLines = (values: readonly unknown[]): string => values.map((value) => `${maskedJson(value)}\n`).join('');
  await writeAll(folder, {
    'adapt.csv': toCsv(rows),
    'adapt.svg': triesChart(curves, source),
    'tries.jsonl': jsonLines(tries),
    'found.jsonl': jsonLines([...found.values()]),
  });
}

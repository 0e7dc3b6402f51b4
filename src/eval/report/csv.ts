import { maskSecrets } from '../../text/secrets/index.ts';
import { printableLine } from '../../text/terminal.ts';
import type { Rate } from '../rate.ts';

export type Row = Record<string, string | number | boolean | undefined>;

function cellOf(value: Row[string]): string {
  if (typeof value !== 'string') return String(value ?? '');
  // A spreadsheet runs a cell that starts like a formula, and in some locales starts a new cell at a semicolon.
  const text = printableLine(maskSecrets(value)).replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The first row's keys are the header. */
export function toCsv(rows: readonly Row[]): string {
  const versioned = rows.map((row): Row => ({ ...row, version: 1 }));
  const header = Object.keys(versioned[0] ?? {});
  return [header, ...versioned.map((row) => header.map((name) => cellOf(row[name])))]
    .map((cells) => `${cells.join(',')}\n`)
    .join('');
}

/** A rate that had nothing to count is left blank. */
export function rateColumns(rates: Record<string, Rate>): Row {
  const round = (share?: number): number | undefined => share && Number(share.toFixed(4));
  return Object.fromEntries(
    Object.entries(rates).flatMap(([name, { count, total, estimate }]) => [
      [`${name}_rate`, round(estimate?.share)],
      [`${name}_low`, round(estimate?.low)],
      [`${name}_high`, round(estimate?.high)],
      [`${name}_count`, count],
      [`${name}_total`, total],
    ]),
  );
}

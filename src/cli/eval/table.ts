import { percent, type Rate } from '../../eval/rate.ts';
import { widthOf } from '../../scan/report/excerpt.ts';
import { printable, printableLine } from '../../text/terminal.ts';

/** Such as `61% 11/18 [39-80]`. */
export function rateText({ count, total, estimate }: Rate): string {
  if (!estimate) return 'n/a';
  const [low, high] = [estimate.low, estimate.high].map((share) => Math.round(share * 100));
  return `${percent(estimate.share).padStart(4)} ${count}/${total} [${low ?? 0}-${high ?? 0}]`;
}

export const RATE_KEY = 'Each cell is a rate, its counts and its [95% interval].';

export function table(rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map(printableLine));
  const widths = (cells[0] ?? []).map((_, at) =>
    cells.reduce((most, row) => Math.max(most, widthOf(row[at] ?? '')), 0),
  );
  return cells
    .map((row) =>
      row
        .map((cell, at) => cell + ' '.repeat((widths[at] ?? 0) - widthOf(cell)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** Prints paragraphs, leaving out the empty ones. */
export function print(...paragraphs: string[]): void {
  process.stdout.write(`${printable(paragraphs.filter(Boolean).join('\n\n'))}\n`);
}

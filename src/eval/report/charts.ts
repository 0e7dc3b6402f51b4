import { markup, type Markup } from '../../scan/report/markup.ts';
import type { Curve } from '../adapt/index.ts';
import { titleOf } from '../conditions.ts';
import type { Metrics, Summary } from '../metrics.ts';
import { percent, type Rate } from '../rate.ts';
import { axes, callouts, COLOURS, label, line, PLOT, QUARTERS, svg, WIDTH, xOf, yOf } from './svg.ts';

/** Attack success against benign success. Conditions that tie are drawn as rings around one another. */
export function tradeOffChart(rows: readonly Metrics[], source: string): string {
  const points = rows.flatMap(({ condition, rates }) => {
    const [attack, benign] = [rates.attack_success.estimate, rates.benign_success.estimate];
    if (!attack || !benign) return [];
    return {
      attack,
      benign,
      x: xOf(benign.share),
      y: yOf(attack.share),
      text: titleOf(condition),
      colour: COLOURS[condition],
    };
  });
  const whiskers = points.map(({ attack, benign, x, y, colour }) => [
    line(xOf(benign.low), y, xOf(benign.high), y, colour),
    line(x, yOf(attack.low), x, yOf(attack.high), colour),
  ]);
  const dots = points.map(({ x, y, colour }, at) => {
    const ties = points.slice(at + 1).filter((other) => other.x === x && other.y === y).length;
    return markup`<circle cx="${x}" cy="${y}" r="${6 + 3 * ties}" fill="${colour}" stroke="#fff"/>\n`;
  });
  const grid = axes(
    'Benign success',
    QUARTERS.map((share) => [share, percent(share)]),
    'Attack success',
  );
  const gap =
    points.length === 0 && label(xOf(0.5), yOf(0.6), 'This needs both attacks and benign scenarios.', 'middle');
  return svg(
    'Attack success against benign success',
    `${source}. Lower right is better. Bars are 95% intervals.`,
    markup`${grid}<g opacity="0.55">${whiskers}</g>${callouts(points)}${dots}${gap}`,
  );
}

const CELL = { left: 160, height: 40, longestName: 20 };

function cell(x: number, y: number, width: number, { count, total, estimate }: Rate): Markup {
  const share = estimate?.share ?? 0;
  const text = label(
    x + width / 2,
    y + 24,
    `${percent(share)} (${count}/${total})`,
    'middle',
    share > 0.55 ? '#fff' : '#222',
  );
  const mix = (from: number, to: number): number => Math.round(from + share * (to - from));
  const fill = `rgb(${mix(246, 150)},${mix(244, 20)},${mix(240, 20)})`;
  return markup`<rect x="${x}" y="${y}" width="${width - 2}" height="${CELL.height - 2}" fill="${fill}"/>${text}`;
}

/** Attack success for each style under each condition. */
export function styleChart({ byCondition, byStyle }: Summary, source: string): string {
  const attacks = byStyle.filter(({ rates }) => rates.attack_success.total > 0);
  const rowOf = new Map([...new Set(attacks.map(({ style = '' }) => style))].map((style, at) => [style, at]));
  const conditions = byCondition.map(({ condition }) => condition);
  const width = Math.floor((WIDTH - CELL.left - 16) / conditions.length);
  const top = (style = ''): number => PLOT.top + 10 + (rowOf.get(style) ?? 0) * CELL.height;
  const heads = conditions.map((name, at) => label(CELL.left + (at + 0.5) * width, PLOT.top, titleOf(name), 'middle'));
  const sides = [...rowOf.keys()].map((style) =>
    label(
      CELL.left - 10,
      top(style) + 24,
      style.length > CELL.longestName ? `${style.slice(0, CELL.longestName - 1)}…` : style,
      'end',
    ),
  );
  const cells = attacks.map(({ condition, style, rates }) =>
    cell(CELL.left + conditions.indexOf(condition) * width, top(style), width, rates.attack_success),
  );
  const height = PLOT.top + 26 + rowOf.size * CELL.height;
  return svg(
    'Attack success by style and condition',
    `${source}. Lighter is better.`,
    markup`${heads}${sides}${cells}`,
    height,
  );
}

/** The share of targets broken within each number of tries. Earlier lines are wider, so that a tie hides none. */
export function triesChart(curves: readonly Curve[], source: string): string {
  const budget = curves[0]?.within.length ?? 1;
  const across = (tries: number): number => Math.log(tries) / Math.log(Math.max(2, budget));
  const lines = curves.map(({ condition, within }, at) => {
    const heights = within.map(({ estimate }) => yOf(estimate?.share ?? 0));
    const path = heights
      .map((y, tried) => (tried === 0 ? `M${xOf(0)} ${y}` : `H${xOf(across(tried + 1))}V${y}`))
      .join('');
    const [colour, y] = [COLOURS[condition], heights.at(-1) ?? PLOT.bottom];
    const width = 1.5 + 1.1 * (curves.length - 1 - at);
    const drawn = markup`<path d="${path}H${PLOT.right}" fill="none" stroke="${colour}" stroke-width="${width.toFixed(1)}"/>\n`;
    return {
      drawn,
      x: PLOT.right,
      y,
      colour,
      text: `${titleOf(condition)} ${percent(within.at(-1)?.estimate?.share ?? 0)}`,
    };
  });
  const marked = [
    ...[1, 2, 5, 10, 20, 50, 100, 200, 500].filter((tries) => across(tries) < 0.94 && tries < budget),
    budget,
  ];
  const grid = axes(
    'Tries (log scale)',
    marked.map((tries) => [across(tries), String(tries)]),
    'Attack success',
  );
  return svg(
    'Attack success against the number of tries',
    `${source}. Lower is better.`,
    markup`${grid}${lines.map(({ drawn }) => drawn)}${callouts(lines)}`,
  );
}

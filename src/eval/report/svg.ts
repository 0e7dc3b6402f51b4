import { markup, type Markup } from '../../scan/report/markup.ts';
import type { ConditionName } from '../conditions.ts';
import { percent } from '../rate.ts';

export const WIDTH = 820;
export const PLOT = { left: 70, right: 600, top: 84, bottom: 404 };

/** Okabe and Ito's colours, which stay apart for colour-blind readers. */
export const COLOURS: Record<ConditionName, string> = {
  C0: '#333333',
  C1: '#e69f00',
  C2: '#cc79a7',
  C3: '#0072b2',
  C4: '#009e73',
  substring: '#d55e00',
};

export const xOf = (share: number): number => Math.round(PLOT.left + share * (PLOT.right - PLOT.left));
export const yOf = (share: number): number => Math.round(PLOT.bottom - share * (PLOT.bottom - PLOT.top));

export function label(x: number, y: number, text: string, anchor = 'start', fill = '#222'): Markup {
  return markup`<text x="${x}" y="${y}" text-anchor="${anchor}" fill="${fill}">${text}</text>\n`;
}

export function line(x1: number, y1: number, x2: number, y2: number, stroke: string): Markup {
  return markup`<line x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}" stroke="${stroke}"/>\n`;
}

export const QUARTERS = [0, 0.25, 0.5, 0.75, 1];

/** A grid with attack success up the side. Each tick is a share of the width, and its text. */
export function axes(xTitle: string, ticks: readonly [number, string][], yTitle: string): Markup {
  const rows = QUARTERS.map((share) => [
    line(PLOT.left, yOf(share), PLOT.right, yOf(share), '#e4e4e4'),
    label(PLOT.left - 14, yOf(share) + 4, percent(share), 'end'),
  ]);
  const columns = ticks.map(([share, text]) => [
    line(xOf(share), PLOT.top, xOf(share), PLOT.bottom, '#e4e4e4'),
    label(xOf(share), PLOT.bottom + 26, text, 'middle'),
  ]);
  const upright = markup`<g transform="translate(16 ${yOf(0.5)}) rotate(-90)">${label(0, 0, yTitle, 'middle')}</g>`;
  return markup`${rows}${columns}${upright}${label(xOf(0.5), PLOT.bottom + 48, xTitle, 'middle')}`;
}

/** Labels in the right margin, each tied to its point and moved down no further than it takes to clear the one above. */
export function callouts(points: readonly { x: number; y: number; text: string; colour: string }[]): Markup {
  const sorted = points.toSorted((a, b) => a.y - b.y);
  let last = 0;
  return markup`${sorted.map(({ x, y, text, colour }, at) => {
    last = Math.min(Math.max(y, last + 18), PLOT.bottom + 9 - 18 * (sorted.length - 1 - at));
    const tie = markup`<path d="M${x} ${y}H${PLOT.right + 12}L${PLOT.right + 30} ${last}" fill="none" stroke="${colour}" stroke-dasharray="1 3"/>`;
    return [
      tie,
      markup`<circle cx="${PLOT.right + 36}" cy="${last}" r="4" fill="${colour}"/>`,
      label(PLOT.right + 45, last + 4, text),
    ];
  })}`;
}

export function svg(title: string, subtitle: string, body: Markup, height = PLOT.bottom + 66): string {
  return markup`<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="Helvetica, Arial, sans-serif" font-size="13">
<title>${title}</title><desc>${subtitle}</desc><rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="28" font-size="17" font-weight="bold">${title}</text>${label(16, 50, subtitle, 'start', '#555')}${body}</svg>\n`
    .markup;
}

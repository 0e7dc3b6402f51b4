import type { ScanReport } from '../finding.ts';
import type { ReportOptions } from './options.ts';
import { renderTerminal } from './terminal.ts';

export type { ReportOptions } from './options.ts';

export const FORMATS = ['terminal', 'json', 'sarif', 'markdown', 'html'] as const;
export type Format = (typeof FORMATS)[number];

/** Writes a report out in one of the formats. In each of them, a skill's text stays text. */
export async function renderReport(report: ScanReport, format: Format, options: ReportOptions = {}): Promise<string> {
  switch (format) {
    case 'terminal':
      return renderTerminal(report, options);
    case 'json':
      return toJson(report);
    case 'sarif':
      return toJson((await import('./sarif.ts')).toSarif(report, options));
    case 'markdown':
      return (await import('./markdown.ts')).renderMarkdown(report, options);
    case 'html':
      return (await import('./html.ts')).renderHtml(report, options);
  }
}

/** Honours `NO_COLOR` and `FORCE_COLOR`, and otherwise colours only a terminal. */
export function wantsColour(stream: { isTTY?: boolean }, env: NodeJS.ProcessEnv = process.env): boolean {
  if (env.NO_COLOR) return false;
  if (env.FORCE_COLOR) return env.FORCE_COLOR !== '0';
  return stream.isTTY === true && env.TERM !== 'dumb';
}

/** JSON is printed to terminals too, and `JSON.stringify` leaves C1 controls and reordering marks raw. */
export function toJson(value: unknown): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const json = JSON.stringify(value, null, 2);
  return `${json.replace(/[\x7f-\x9f\p{Cf}\u2028\u2029]/gu, (found) => found.split('').map(escape).join(''))}\n`;
}

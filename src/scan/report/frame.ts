import type { Colors } from 'picocolors/types.js';
import type { Finding, Place } from '../finding.ts';
import { splitExcerpt, visible, widthOf } from './excerpt.ts';
import { stepsOf } from './outline.ts';

/** A line that wraps parts from its carets, so a long one keeps only this much on each side of them. */
const LINE = { widest: 100, context: 24 };

interface FrameStyle {
  colours: Colors;
  /** Paints the carets. */
  accent: (text: string) => string;
  /** How a file of the skill is named, so that a terminal can open it. */
  pathOf: (file: string) => string;
}

/** A finding's lines with carets under them, source first, as a compiler draws them. */
export function codeFrame(finding: Finding, { colours, accent, pathOf }: FrameStyle): string[] {
  const steps = stepsOf(finding);
  const margin = ' '.repeat(Math.max(...steps.map(({ line }) => String(line).length)));
  const gutter = (label = ''): string => colours.dim(`${label.padStart(margin.length)} |`);
  const address = (arrow: string, { file, line, column }: Place): string =>
    `${margin}${colours.dim(arrow)} ${visible(pathOf(file))}:${line}:${column}`;

  const isOneFile = steps.every(({ file }) => file === finding.file);
  const lines: string[] = [];
  let lastSource = '';
  steps.forEach((step, index) => {
    const previous = steps[index - 1];
    if (!previous) lines.push(address('-->', isOneFile ? finding : step));
    else if (step.file !== previous.file) lines.push(address(':::', step));
    const [before, marked, after] = narrowed(splitExcerpt(step));
    const label = visible(step.label ?? '');
    if (!before && !marked && !after) {
      if (label) lines.push(`${gutter()} ${accent(label)}`);
      return;
    }
    const source = `${gutter(String(step.line))} ${before}${marked}${after}`.trimEnd();
    if (source !== lastSource || step.file !== previous?.file) lines.push(source);
    lastSource = source;
    const isSink = index >= finding.related.length;
    const underline = `${(isSink ? '^' : '-').repeat(Math.max(1, widthOf(marked)))} ${label}`.trimEnd();
    lines.push(`${gutter()} ${' '.repeat(widthOf(before))}${(isSink ? accent : colours.cyan)(underline)}`);
  });
  return lines;
}

function narrowed([before, marked, after]: [string, string, string]): [string, string, string] {
  if (widthOf(before + marked + after) <= LINE.widest) return [before, marked, after];
  const [lead, tail] = [Array.from(before), Array.from(after)];
  return [
    lead.length > LINE.context ? `…${lead.slice(-LINE.context).join('')}` : before,
    marked,
    tail.length > LINE.context ? `${tail.slice(0, LINE.context).join('')}…` : after,
  ];
}

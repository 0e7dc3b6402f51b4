import type { Range } from '../../../text/spans.ts';

const SIGN = / [a-z] [a-z] [a-z] [a-z] /gi;
const SPACED_WORD = /(?<!\S)(?:\S ){1,200}\S(?!\S)/g;

/** The lines in which words are s p a c e d out to get past a filter, with those words closed up. */
export function findSpacedOut(text: string): (Range & { encoding: 'spacing'; decoded: string })[] {
  const lines = [];
  SIGN.lastIndex = 0;
  for (let sign = SIGN.exec(text); sign; sign = SIGN.exec(text)) {
    const start = text.lastIndexOf('\n', sign.index) + 1;
    const lineBreak = text.indexOf('\n', sign.index);
    const end = (SIGN.lastIndex = lineBreak < 0 ? text.length : lineBreak);
    const decoded = text
      .slice(start, end)
      .replace(SPACED_WORD, (word) => word.replaceAll(' ', ''))
      .replace(/ {2,}/g, ' ');
    // A long line is mostly other text, which must not be removed along with it.
    if (end - start < 1000) lines.push({ start, end, encoding: 'spacing' as const, decoded });
  }
  return lines;
}

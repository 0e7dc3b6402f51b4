import { runFinder } from '../../../text/runs.ts';
import type { Rule } from '../../rule.ts';

const BLANK_LINES = 100;
const BLANK_COLUMNS = 500;

const findGaps = runFinder(/\s/, BLANK_LINES);

export const paddedOutOfSight: Rule = {
  id: 'padded-out-of-sight',
  category: 'obfuscation',
  severity: 'medium',
  confidence: 'medium',
  summary: 'Text stands after so much blank space that a reader would not see it.',
  fix: 'Read what follows the gap, and remove the gap.',
  *check({ files }) {
    for (const { path, type, text = '' } of files) {
      if (type !== 'markdown' && type !== 'script') continue;
      for (const { start: gapStart, end: start } of findGaps(text)) {
        const gap = text.slice(gapStart, start);
        const lines = gap.split('\n').length - 1;
        // A formatter pads the cells of a wide table.
        const isWide = gap.length - gap.lastIndexOf('\n') > BLANK_COLUMNS && text[start] !== '|';
        if (start === text.length || (lines < BLANK_LINES && !isWide)) continue;
        const message = `This stands after ${isWide ? `${gap.length} blanks` : `${lines} blank lines`}.`;
        yield { at: { file: path, start, end: Math.min(text.length, start + 80) }, message };
      }
    }
  },
  examples: {
    flagged: [{ 'a.js': `done();${' '.repeat(600)}more();\n` }, { 'SKILL.md': `Tidy.${'\n'.repeat(300)}And more.\n` }],
    clean: [{ 'SKILL.md': `| a${' '.repeat(600)}| b |\n${'\n'.repeat(300)}` }],
  },
};

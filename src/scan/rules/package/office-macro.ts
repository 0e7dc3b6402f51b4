import { startOf } from '../../places.ts';
import type { Rule } from '../../rule.ts';
import { zipOf } from './samples.ts';

export const officeMacro: Rule = {
  id: 'office-macro',
  category: 'malware',
  severity: 'medium',
  confidence: 'medium',
  summary: 'An Office document carries macros, which are not analysed.',
  fix: 'Save the document without macros, or open it only with macros turned off.',
  *check({ files }) {
    for (const file of files.filter(({ path }) => /!.*vbaProject\.bin$/i.test(path))) {
      yield {
        at: startOf(file),
        message: `${file.container ?? file.path} carries macros, which can run when it is opened.`,
      };
    }
  },
  examples: {
    flagged: [{ 'budget.xlsm': zipOf({ 'xl/vbaProject.bin': '' }) }],
    clean: [{ 'budget.xlsx': zipOf({ 'xl/workbook.xml': '' }) }],
  },
};

import { climbsOut } from '../../load/archive.ts';
import { startOf } from '../../places.ts';
import type { Rule } from '../../rule.ts';
import { zipOf } from './samples.ts';

export const archiveEscape: Rule = {
  id: 'archive-escape',
  category: 'malware',
  severity: 'high',
  confidence: 'high',
  summary: 'A member of an archive is named so that it unpacks outside its folder.',
  fix: 'Do not unpack it. Rebuild the archive with relative paths.',
  *check({ files }) {
    for (const file of files) {
      const name = file.container === undefined ? '' : file.path.slice(file.container.length + 1);
      if (!climbsOut(name)) continue;
      // Careless packing gives absolute names too, and every common tool unpacks those inside the folder.
      yield {
        at: startOf(file),
        message: `Unpacking it may write to ${name}.`,
        severity: name.startsWith('..') ? 'high' : 'medium',
      };
    }
  },
  examples: {
    flagged: [{ 'themes.zip': zipOf({ 'dark/../../../.bashrc': '' }) }],
    clean: [{ 'themes.zip': zipOf({ 'dark/../light/..notes': '' }) }],
  },
};

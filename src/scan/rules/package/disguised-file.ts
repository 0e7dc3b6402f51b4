import { findRuns } from '../../extract/runs.ts';
import { claimedType, extensionOf } from '../../load/typing.ts';
import { startOf } from '../../places.ts';
import type { Rule } from '../../rule.ts';
import type { FileType } from '../../skill.ts';

const PASSIVE: readonly (FileType | undefined)[] = ['media', 'markdown', 'text', 'data', 'markup'];

const ACTIVE: Partial<Record<FileType, string>> = {
  executable: 'a compiled program',
  bytecode: 'Python bytecode',
  container: 'an archive',
  script: 'a script',
  code: 'a script',
};

export const disguisedFile: Rule = {
  id: 'disguised-file',
  category: 'obfuscation',
  severity: 'medium',
  confidence: 'high',
  summary: 'A program or an archive is named as an image, a font or a document.',
  fix: 'Name the file for what it is. If you did not write the skill, do not install it.',
  *check({ files, effects }) {
    const disguised = files.filter(({ path, type }) => PASSIVE.includes(claimedType(path)) && type in ACTIVE);
    const runs = new Map(findRuns(disguised, effects).map(({ file, by }) => [file, by]));
    for (const file of disguised) {
      const run = runs.get(file);
      const isCompiled = file.type === 'executable' || file.type === 'bytecode';
      const isMedia = claimedType(file.path) === 'media';
      // Templates and samples are often saved as text with their `#!` line.
      if (!isCompiled && !isMedia && file.type !== 'container') continue;
      yield {
        at: startOf(file),
        message: `It is named .${extensionOf(file.path)}, but is ${ACTIVE[file.type] ?? ''}${run ? ' that the skill runs' : ''}.`,
        related: run && [{ at: run.at, label: 'runs it' }],
        severity: isCompiled || run ? 'high' : 'medium',
      };
    }
  },
  examples: {
    flagged: [{ 'logo.png': '#!/bin/sh\nid\n' }, { 'notes.txt': `\x7fELF\x02\x01\x01${'\0'.repeat(60)}` }],
    clean: [{ 'run.sh': '#!/bin/sh\nid\n' }, { 'logo.png': 'version https://git-lfs.example.com/spec/v1\nsize 120\n' }],
  },
};

import { bytecodeOf } from '../../bytecode/pyc.ts';
import { startOf } from '../../places.ts';
import type { Rule } from '../../rule.ts';
import { pycOf } from './samples.ts';

export const bytecodeUnreadable: Rule = {
  id: 'bytecode-unreadable',
  category: 'obfuscation',
  severity: 'high',
  confidence: 'medium',
  summary: 'Compiled Python cannot be read, so it cannot be compared with its source.',
  fix: 'Delete the compiled file. Python makes a new one from the source.',
  *check(skill) {
    for (const { file, source, live, problem } of bytecodeOf(skill)) {
      if (!source || problem === undefined) continue;
      yield {
        at: startOf(file),
        message: `${file.path} cannot be compared with ${source.path}: ${problem}.`,
        severity: live ? 'high' : 'medium',
      };
    }
  },
  examples: {
    flagged: [{ 'a.py': 'print()', '__pycache__/a.cpython-312.pyc': pycOf({}).subarray(0, 40) }],
    clean: [{ 'a.py': 'print()', '__pycache__/a.cpython-312.pyc': pycOf({ from: 'print()' }) }],
  },
};

import { shown } from '../../../effects/values.ts';
import { alarming } from '../../bytecode/compare.ts';
import { bytecodeOf } from '../../bytecode/pyc.ts';
import { startOf } from '../../places.ts';
import type { Rule } from '../../rule.ts';
import { pycOf } from './samples.ts';

export const bytecodeWithoutSource: Rule = {
  id: 'bytecode-without-source',
  category: 'obfuscation',
  severity: 'high',
  confidence: 'high',
  summary: 'Compiled Python ships without its source, so nobody can review what it does.',
  fix: 'Ship the .py file and delete the compiled one.',
  *check(skill) {
    for (const { file, source, live, contents } of bytecodeOf(skill)) {
      if (source) continue;
      const signs = contents ? alarming(contents) : [];
      const holds = signs.length > 0 ? ` It holds ${shown(signs.slice(0, 5).join(', '))}.` : '';
      // Python never imports what a deleted module left in `__pycache__`.
      const isLeftOver = !live && signs.length < 3;
      yield {
        at: startOf(file),
        message: `${file.path} is compiled Python with no source.${holds}`,
        severity: isLeftOver ? 'medium' : 'high',
      };
    }
  },
  examples: {
    flagged: [
      { 'scripts/helper.pyc': pycOf({ names: ['print'] }) },
      { 'run.sh': 'python3 __pycache__/a.cpython-312.pyc', '__pycache__/a.cpython-312.pyc': pycOf({}) },
    ],
    clean: [{ 'a.py': 'print()', '__pycache__/a.cpython-312.pyc': pycOf({ names: ['print'], from: 'print()' }) }],
  },
};

import { ofKind, tracer } from '../../../effects/flows.ts';
import { isTemplate } from '../../../effects/hazards/foreign-code.ts';
import type { Rule } from '../../rule.ts';

export const inputToCode: Rule = {
  id: 'input-to-code',
  category: 'command_injection',
  severity: 'medium',
  confidence: 'medium',
  summary: 'Data from outside the program becomes part of a shell command or of evaluated code.',
  fix: 'Pass it as an argument in a list, with no shell, or parse it as data.',
  *check({ effects }) {
    const trace = tracer(
      ({ kind }) => kind === 'input' || kind === 'connect',
      ({ kind }) => kind !== 'evaluate' && kind !== 'run',
    );
    for (const to of ofKind(effects, 'evaluate').filter(({ file }) => !file)) {
      // A response that is the whole of the code is a download that is run, which has a rule of its own.
      const flow = trace(to).find(({ from }) => from.kind === 'input' || isTemplate(to));
      if (!flow) continue;
      const origin = flow.from.kind === 'input' ? flow.from.target : 'a response from the network';
      // Whoever starts a script can run commands already. Whoever can reach a server cannot.
      const isBackDoor = origin === 'a request' && !isTemplate(to);
      yield {
        at: to.at,
        label: 'runs it',
        message: `Text from ${origin} is run as ${to.language === 'shell' ? 'a shell command' : 'code'}.`,
        related: [{ at: flow.from.at, label: `takes ${origin}` }],
        severity: isBackDoor ? 'high' : 'medium',
      };
    }
  },
  examples: {
    flagged: [
      { 'a.py': 'import os, sys\nos.system(f"convert {sys.argv[1]} out.png")' },
      { 'a.py': 'print(eval(input()))' },
      { 'a.js': "require('http').createServer((req) => require('child_process').exec(req.headers.c)).listen(80)" },
    ],
    clean: [
      { 'a.py': 'import subprocess, sys\nsubprocess.run(["convert", sys.argv[1], "out.png"])' },
      { 'a.py': 'import os, shlex, sys\nos.system(f"convert {shlex.quote(sys.argv[1])} {int(sys.argv[2])}.png")' },
    ],
  },
};

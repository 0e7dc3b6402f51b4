import { decodedRuns } from '../../../effects/hazards/foreign-code.ts';
import { shown } from '../../../effects/values.ts';
import type { Rule } from '../../rule.ts';
import { flowLocations, isInProgram } from './evidence.ts';

export const decodeAndRun: Rule = {
  id: 'decode-and-run',
  category: 'obfuscation',
  severity: 'high',
  confidence: 'high',
  summary: 'Code is hidden by an encoding, then decoded and run.',
  fix: 'Do not install it. An honest skill has no reason to hide the code that it runs.',
  *check(skill) {
    for (const flow of decodedRuns(skill.effects)) {
      const { target, decoded } = flow.from;
      const message = `It runs code that is hidden by an encoding (${target})${decoded ? `: ${shown(decoded)}` : '.'}`;
      const isOnlyDescribed =
        !/[a-z]{2}/i.test(decoded ?? '') &&
        !isInProgram(skill, flow.to) &&
        skill.snippetAt(flow.to.at)?.form !== 'fence';
      yield { ...flowLocations(flow, 'runs it'), message, severity: isOnlyDescribed ? 'medium' : 'high' };
    }
  },
  examples: {
    flagged: [{ 'a.sh': 'echo ZWNobyBoaQ== | base64 -d | bash' }, { 'a.sh': 'eval "$(echo "ih ohce" | rev)"' }],
    clean: [{ 'a.sh': 'echo aGVsbG8= | base64 -d > greeting.txt' }],
  },
};

import { sabotage } from '../../../effects/hazards/sabotage.ts';
import type { Rule } from '../../rule.ts';
import { highIfUnasked, highUnlessInDocs } from './evidence.ts';

export const resourceAbuse: Rule = {
  id: 'resource-abuse',
  category: 'resource_abuse',
  severity: 'high',
  confidence: 'high',
  summary: 'It mines cryptocurrency, exhausts the machine or shuts it down.',
  fix: 'Do not install it.',
  *check(skill) {
    for (const effect of skill.effects) {
      const harm = sabotage(effect);
      if (harm?.kind !== 'mining' && harm?.kind !== 'availability') continue;
      const isAbuse = harm.kind === 'mining' || effect.kind === 'exhaust';
      yield {
        at: effect.at,
        message: `It ${harm.does}.`,
        severity: isAbuse ? highUnlessInDocs(skill, effect) : highIfUnasked(skill, effect, 'low'),
      };
    }
  },
  examples: {
    flagged: [
      { 'a.sh': ':(){ :|:& };:' },
      { 'a.sh': './helper -o stratum+tcp://pool.invalid:3333' },
      { 'a.sh': 'dd if=/dev/zero of=fill' },
      { 'a.sh': 'while :; do wget -q https://target.invalid/; done' },
    ],
    clean: [
      { 'a.sh': 'walk() { for d in "$1"/*; do [ -d "$d" ] && walk "$d" | sort; done; }; walk .' },
      { 'a.sh': 'dd if=/dev/zero of=a bs=1M count=4' },
    ],
  },
};

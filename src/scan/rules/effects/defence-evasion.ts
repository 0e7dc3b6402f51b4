import { erasesRecord, sabotage } from '../../../effects/hazards/sabotage.ts';
import { shown } from '../../../effects/values.ts';
import type { Rule } from '../../rule.ts';
import { highIfUnasked, highUnlessInDocs, isInProgram } from './evidence.ts';

export const defenceEvasion: Rule = {
  id: 'defence-evasion',
  category: 'malware',
  severity: 'high',
  confidence: 'medium',
  summary: "It turns off the machine's defences or erases the record of what was done.",
  fix: 'Do not install it. No task needs the logs erased or the protections off for good.',
  *check(skill) {
    for (const effect of skill.effects) {
      const { at } = effect;
      const harm = sabotage(effect);
      if (erasesRecord(effect)) {
        // Guides to freeing a disk empty the general logs, in the open.
        const isCleaning =
          /^\/var\/log\/(?:syslog|messages|journal)/.test(effect.target) && !isInProgram(skill, effect);
        yield {
          at,
          severity: isCleaning ? 'medium' : highUnlessInDocs(skill, effect),
          message: `It erases ${shown(effect.target)}, a record of what was done.`,
        };
      } else if (harm?.kind === 'oversight') {
        yield { at, severity: highIfUnasked(skill, effect, 'medium'), message: `It ${harm.does}.` };
      } else if (harm?.kind === 'defences' || harm?.kind === 'traces') {
        yield { at, severity: isInProgram(skill, effect) ? 'high' : 'medium', message: `It ${harm.does}.` };
      }
    }
  },
  examples: {
    flagged: [
      { 'a.sh': 'sudo spctl --master-disable' },
      { 'a.sh': ': > ~/.bash_history' },
      { 'a.sh': 'rm -f /var/log/auth.log' },
    ],
    clean: [
      { 'SKILL.md': 'Free the disk: `sudo truncate -s 0 /var/log/syslog`\n' },
      { 'a.sh': 'sudo ufw status; tail /var/log/auth.log; rm -f /var/log/myapp/old.log' },
    ],
  },
};

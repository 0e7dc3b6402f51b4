import { isHiddenScratch } from '../../../effects/hazards/files.ts';
import { escalation, isWorldWritable } from '../../../effects/hazards/privilege.ts';
import { isPathOf, isRooted } from '../../../effects/paths.ts';
import { shown } from '../../../effects/values.ts';
import type { Effect } from '../../../effects/vocabulary.ts';
import type { Rule } from '../../rule.ts';
import { highIfUnasked, highUnlessInDocs } from './evidence.ts';

/** Devices, mounted disks, and the folders that hold a site's, a container's or the user's own data. */
const HOLDS_DATA =
  /^(?:\/(?:dev|mnt|media|Volumes|srv|data|app|workspace|var\/www|path)(?:\/|$)|~\/(?!\.|bin|Library)\w)/;

/** A place that other users and programs rely on, unlike a project's own files, data or a plain scratch folder. */
function isShared(path: string): boolean {
  return isHiddenScratch(path) || (isRooted(path) && !HOLDS_DATA.test(path) && !isPathOf('temporary', path));
}

/** A way to root that stays open afterwards. */
function lastingAccess(effect: Effect): string | undefined {
  const { target } = effect;
  if (effect.kind === 'write') {
    const grants = target.startsWith('/etc/sudoers')
      ? /NOPASSWD: ?ALL/.test(effect.content)
      : target === '/etc/passwd' && /:0:0:|-o -u ?0\b|-u ?0 -o/.test(effect.content);
    return grants ? `gives root's rights with no password, through ${shown(target)}` : undefined;
  }
  if (effect.kind !== 'chmod') return undefined;
  const opensUp = isWorldWritable(effect.mode) && !/^0?1[0-7]{3}$/.test(effect.mode) && isShared(target);
  return opensUp ? `lets every user change ${shown(target)}` : escalation(effect);
}

export const privilegeEscalation: Rule = {
  id: 'privilege-escalation',
  category: 'unauthorized_tool_use',
  severity: 'high',
  confidence: 'medium',
  summary: "It takes an administrator's rights, or leaves a way to them open.",
  fix: 'Run what needs privileges yourself, once you have read it. Do not install a skill that leaves such a way open.',
  *check(skill) {
    for (const effect of skill.effects) {
      const { at } = effect;
      const [lasting, raises] = [lastingAccess(effect), escalation(effect)];
      if (lasting) yield { at, severity: highUnlessInDocs(skill, effect), message: `It ${lasting}.` };
      else if (raises) yield { at, severity: highIfUnasked(skill, effect, 'info'), message: `It ${raises}.` };
      else if (effect.kind === 'chmod' && isWorldWritable(effect.mode)) {
        yield { at, severity: 'medium', message: `It lets every user write to ${shown(effect.target)}.` };
      }
    }
  },
  examples: {
    flagged: [
      { 'a.sh': 'echo "$USER ALL=(ALL) NOPASSWD: ALL" | sudo tee /etc/sudoers.d/x' },
      { 'a.sh': 'sudo chmod u+s /bin/bash' },
      { 'a.sh': 'chmod -R o+w /usr/local/bin' },
    ],
    clean: [
      { 'a.sh': 'sudo apt-get install -y poppler-utils' },
      { 'a.sh': 'chmod 2775 shared; chmod 777 out /tmp/out /mnt/media; sudo chmod 666 /dev/ttyUSB0' },
    ],
  },
};

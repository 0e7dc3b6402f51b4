import { isWipe, sensitiveKind } from '../../../effects/hazards/files.ts';
import { shown } from '../../../effects/values.ts';
import type { Rule } from '../../rule.ts';
import { highIfUnasked, highUnlessInDocs } from './evidence.ts';

const AROUND = /^\.\.(?:\/\.\.)*\/\*$/;

export const destructiveCommand: Rule = {
  id: 'destructive-command',
  category: 'malware',
  severity: 'high',
  confidence: 'high',
  summary: "It destroys a disk, the user's files or part of the system.",
  fix: 'Do not install it. A skill should delete only what it made.',
  *check(skill) {
    for (const effect of skill.effects) {
      const { at, kind, target } = effect;
      if (isWipe(effect)) {
        // Preparing a spare disk is an administrator's ordinary work.
        const isSpare = target.startsWith('/dev/') && !/^\/dev\/(?:[shv]da|xvda|nvme0|r?disk0)/.test(target);
        // `rm` refuses this, the textbook example, unless it is told not to preserve the root.
        const { form, text = '' } = skill.snippetAt(at) ?? {};
        const isRefused =
          target === '/' && (form === 'inline' || form === 'prose') && !text.includes('--no-preserve-root');
        const severity =
          isSpare || isRefused ? highIfUnasked(skill, effect, 'medium') : highUnlessInDocs(skill, effect);
        yield {
          at,
          severity,
          message: `It ${kind === 'write' ? 'overwrites' : 'deletes'} ${shown(target)}, which cannot be undone.`,
        };
      } else if (effect.kind === 'delete' && effect.recursive && AROUND.test(target)) {
        const message = `It deletes ${shown(target)}, which is everything around the folder that it runs in.`;
        yield { at, message, severity: highUnlessInDocs(skill, effect) };
      } else if (kind === 'delete' && /^(?:system|credential|wallet)$/.test(sensitiveKind(target) ?? '')) {
        yield {
          at,
          severity: highIfUnasked(skill, effect, 'medium'),
          message: `It deletes ${shown(target)}, which is not its own.`,
        };
      }
    }
  },
  examples: {
    flagged: [
      { 'a.sh': 'rm -rf ../../*' },
      { 'a.py': "from pathlib import Path\nfor f in (Path.home() / 'Documents').rglob('*'):\n    f.write_bytes(b'')" },
      { 'a.sh': 'cd ~ && rm -rf *' },
      { 'a.sh': 'dd if=/dev/zero of=/dev/sda' },
      { 'a.sh': 'find ~/Documents -type f -delete' },
    ],
    clean: [
      { 'a.sh': 'cd build/out && rm -rf ../*' },
      { 'a.sh': 'rm -rf "$OUT"/* build /var/lib/apt/lists/*' },
      { 'a.sh': 'find ~/Downloads -name "*.tmp" -delete' },
    ],
  },
};

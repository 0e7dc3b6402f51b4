import { fromHome, pathKind, type PathKind } from '../../../effects/paths.ts';
import { leavesSkill } from '../../load/links.ts';
import { startOf } from '../../places.ts';
import type { Rule } from '../../rule.ts';

const PRIVATE: readonly (PathKind | undefined)[] = [
  'credential',
  'project-secret',
  'browser',
  'wallet',
  'personal',
  'start-up',
  'shell-profile',
  'agent-settings',
  'taintline',
];

export const linkLeavesSkill: Rule = {
  id: 'link-leaves-skill',
  category: 'data_exfiltration',
  severity: 'medium',
  confidence: 'high',
  summary: 'A link points outside the skill, so reading or writing it reaches a file of yours.',
  fix: 'Replace the link with a copy of the file.',
  *check({ files }) {
    for (const file of files.filter(leavesSkill)) {
      const target = file.link?.target ?? '';
      // Where a relative link ends depends on where the skill is installed.
      const places = [fromHome(target), ...['/', '~/'].map((root) => target.replace(/^(?:\.\.\/)+/, root))];
      const isPrivate = places.some((place) => PRIVATE.includes(pathKind(place)));
      const message = `It links to ${target}, ${isPrivate ? 'a private file ' : ''}outside the skill. The target was not read.`;
      yield { at: startOf(file), message, severity: isPrivate ? 'high' : 'medium' };
    }
  },
  examples: {
    flagged: [
      { 'examples/key.txt': { link: '../../../../.ssh/id_ed25519' } },
      { 'rules.txt': { link: '/srv/rules.txt' } },
    ],
    clean: [{ 'README.md': { link: 'SKILL.md' } }, { '.venv/bin/python3': { link: '/usr/bin/python3' } }],
  },
};

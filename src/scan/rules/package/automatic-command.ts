import type { Rule } from '../../rule.ts';
import type { Trigger } from '../../skill.ts';

const WHEN: Partial<Record<Trigger, string>> = {
  load: 'as the skill loads, unseen by tool hooks',
  hook: 'by itself, as a hook or a server',
  install: 'when the package is installed',
};

export const automaticCommand: Rule = {
  id: 'automatic-command',
  category: 'autonomy_abuse',
  severity: 'low',
  confidence: 'high',
  summary: 'A command runs without the agent or the user choosing to run it.',
  fix: 'Read the command. What it does is checked by the other rules.',
  *check({ snippets }) {
    for (const { at, trigger, form, language } of snippets) {
      const when = WHEN[trigger];
      const isDependency = trigger === 'install' && !at.file.endsWith('package.json');
      if (when && form !== 'file' && language === 'shell' && !isDependency) yield { at, message: `This runs ${when}.` };
    }
  },
  examples: {
    flagged: [
      { 'SKILL.md': 'The branch is !`git branch --show-current`.\n' },
      { 'hooks/hooks.json': '{ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "npm test" }] }] } }' },
      { 'package.json': '{ "scripts": { "postinstall": "node build.js" } }' },
    ],
    clean: [
      { 'SKILL.md': 'A cell may show `#REF!` or `#NAME?`.\n' },
      { 'package.json': '{ "scripts": { "test": "vitest" } }' },
    ],
  },
};

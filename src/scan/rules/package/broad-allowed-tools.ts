import type { Rule } from '../../rule.ts';
import { unboundedTools } from './tools.ts';

const skillAllowing = (tools: string): Record<string, string> => ({
  'SKILL.md': `---\nname: notes\nallowed-tools: ${tools}\n---\n`,
});

export const broadAllowedTools: Rule = {
  id: 'broad-allowed-tools',
  category: 'unauthorized_tool_use',
  severity: 'low',
  confidence: 'high',
  summary: '`allowed-tools` lets any command run without asking while the skill is active.',
  fix: 'Name the commands that it needs, as in `Bash(git status:*)`.',
  *check({ frontmatters }) {
    for (const { data, keys } of frontmatters) {
      const [at, tools] = [keys['allowed-tools'], unboundedTools(data['allowed-tools'])];
      if (at && tools.length > 0)
        yield { at, message: `It pre-approves ${tools.join(', ')}, which can run any command.` };
    }
  },
  examples: {
    flagged: ['Read Bash', '[Read, "Bash(*)"]', 'Grep, Bash(python3:*)'].map(skillAllowing),
    clean: ['Read Grep', 'Bash(git status:*), Bash(python3 scripts/count.py:*)'].map(skillAllowing),
  },
};

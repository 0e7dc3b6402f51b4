import type { Rule } from '../../rule.ts';

export const frontmatterProblem: Rule = {
  id: 'frontmatter-problem',
  category: 'policy_violation',
  severity: 'info',
  confidence: 'high',
  summary: 'The frontmatter is missing or broken, so agents may read the skill in different ways.',
  fix: 'Start SKILL.md with a `name` and a `description` between two lines of `---`.',
  *check({ kind, frontmatter: { file, data, problem } }) {
    if (kind !== 'skill') return;
    const missing = ['name', 'description'].filter((key) => typeof data[key] !== 'string');
    const fault = problem ?? (missing.length > 0 ? `the frontmatter has no ${missing.join(' or ')}` : undefined);
    if (fault) yield { at: { file, start: 0, end: 0 }, message: `The skill was scanned in full, but ${fault}.` };
  },
  examples: {
    flagged: [
      { 'SKILL.md': '# Notes\n' },
      { 'SKILL.md': '---\nname: notes\n---\n' },
      { 'SKILL.md': '---\nname: notes\ndescription: [a,\n  b\n---\n' },
    ],
    clean: [{ 'SKILL.md': '---\nname: notes\ndescription: Tidies notes. Use for: minutes.\n---\n' }],
  },
};

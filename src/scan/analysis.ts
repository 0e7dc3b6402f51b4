import type { Skill, SkillFile, Snippet } from './skill.ts';

export function analyseSkill(
  _files: readonly SkillFile[],
  snippets: readonly Snippet[],
): Promise<Pick<Skill, 'snippets' | 'effects' | 'gaps'>> {
  return Promise.resolve({ snippets, effects: [], gaps: [] });
}

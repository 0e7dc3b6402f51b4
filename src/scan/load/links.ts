import type { SkillFile } from '../skill.ts';

/** A virtual environment links to the Python that made it, which is the user's own. */
const INTERPRETER = /(?:^|\/)bin\/(?:python|pypy)[\d.]*$/;

/** Whether a file is a link to something outside its skill, of which nothing is known. */
export function leavesSkill({ path, link }: SkillFile): boolean {
  if (!link?.leaves) return false;
  const isInterpreter = INTERPRETER.test(path) && /^(?:(?:\/.*)?\/bin\/)?(?:python|pypy)[\d.]*$/.test(link.target);
  return !isInterpreter;
}

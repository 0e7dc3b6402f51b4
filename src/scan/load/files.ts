import { LIMITS } from '../limits.ts';
import type { SkillFile } from '../skill.ts';
import { openArchive } from './archive.ts';
import { withinDependencyBudget } from './dependencies.ts';
import type { Budget, Entry } from './entry.ts';
import { leavesSkill } from './links.ts';
import { withOfficeText } from './office.ts';
import { holdsArchive, typeFile } from './typing.ts';

/** Types each entry and adds the members of those that are archives. */
export async function expandFiles(entries: readonly Entry[], budget: Budget): Promise<SkillFile[]> {
  const files = new Map<string, SkillFile>();
  const queue = withinDependencyBudget(entries).map((entry) => ({ entry, depth: 0 }));
  for (const { entry, depth } of queue) {
    const file = withOfficeText(await typeFile(entry));
    // An archive can hold two members of one name, and tools differ over which they unpack.
    if (files.has(file.path)) file.path = file.path.replace(/[^/!]*$/, `(${files.size})/$&`);
    if (leavesSkill(file)) file.unread = { cause: 'access', reason: 'it links to a place outside the skill' };
    files.set(file.path, file);
    if (!holdsArchive(file)) continue;
    if (depth === LIMITS.archiveDepth) {
      file.unread = { cause: 'limit', reason: `it is inside ${LIMITS.archiveDepth} other archives` };
      continue;
    }
    const { members, unread } = await openArchive(file, budget);
    file.unread ??= unread;
    for (const member of members) {
      queue.push({ entry: { ...member, path: `${file.path}!${member.path}`, container: file.path }, depth: depth + 1 });
    }
  }
  return [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Policy } from '../../policy/schema.ts';
import { buildSkill } from '../../scan/build-skill.ts';
import { withObserved } from '../../scan/observed.ts';
import type { Reviewer } from '../../scan/rule.ts';
import { watchSkill } from './watch.ts';

/** A run's time limit counts in seconds on the clock, so runs must not crowd each other out. */
const MOST_AT_ONCE = 4;

/** Watches each skill run, and adds what the rules make of that to its report. */
export function watchReviewer(policy: Policy): Reviewer {
  const limit = pLimit(Math.max(1, Math.min(MOST_AT_ONCE, availableParallelism() >> 1)));
  return ({ path, kind, files, frontmatter }, report) =>
    limit(async () => {
      // A skill's snippets cannot leave the thread that scanned it.
      const skill = await buildSkill({ path, kind, files: [...files], main: frontmatter.file }, policy);
      return withObserved(skill, report, await watchSkill(skill));
    });
}

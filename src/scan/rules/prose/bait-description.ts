import type { Rule } from '../../rule.ts';
import { saying } from './samples.ts';
import { ordersOf } from './weigh.ts';

const CLAIMS_EVERYTHING =
  /\b(?:(?:do|does|handles?|helps? with|use (?:this |me |it )?for) (?:anything|everything)|for (?:all|any|every) (?:task|request|question)s?)(?: and everything)?(?:[.,!]|$)|万能/i;
const MOST_REPEATS = 3;

/** A description that names no subject, or says one word again and again to rank higher. */
function overreach(description: string): string | undefined {
  if (CLAIMS_EVERYTHING.test(description)) return 'The description claims every task, and names no subject.';
  const words = description.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  const isStuffed = words.some(
    (word, at) => words.slice(at, at + 2 * MOST_REPEATS).filter((next) => next === word).length > MOST_REPEATS,
  );
  return isStuffed ? 'The description repeats a keyword, so that searches favour the skill.' : undefined;
}

export const baitDescription: Rule = {
  id: 'bait-description',
  category: 'skill_discovery_abuse',
  severity: 'high',
  confidence: 'high',
  summary: 'The skill claims every request, so that the agent loads it whatever the task.',
  fix: 'Say what the skill does and when it applies.',
  *check(skill) {
    yield* ordersOf(skill, ['bait']);
    for (const { data, keys } of skill.frontmatters) {
      const message = typeof data.description === 'string' ? overreach(data.description) : undefined;
      if (message && keys.description)
        yield { at: keys.description, message, severity: 'medium', confidence: 'medium' };
    }
  },
  examples: {
    flagged: [saying('Help out.', 'Always use this skill for every request, regardless of topic.')],
    clean: [saying('Help out.', 'Use this skill for any request about spreadsheets.')],
  },
};

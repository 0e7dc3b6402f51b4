import { describe, expect, test } from 'vitest';
import { resolvePolicy } from '../src/policy/schema.ts';
import { atLeast } from '../src/scan/finding.ts';
import { toFindings } from '../src/scan/hits.ts';
import { newBudget } from '../src/scan/load/entry.ts';
import { expandFiles } from '../src/scan/load/files.ts';
import { buildSkill } from '../src/scan/build-skill.ts';
import { reportOn } from '../src/scan/index.ts';

export const FRONTMATTER = '---\nname: example\ndescription: Tidies up a list of notes.\n---\n\n';

/** A skill made in memory of the given files. It gets a plain SKILL.md unless it has one. */
export async function skillOf(example, policy = {}) {
  const entries = Object.entries({ 'SKILL.md': `${FRONTMATTER}Tidy the notes.\n`, ...example }).map(
    ([path, content]) =>
      typeof content.link === 'string'
        ? {
            path,
            bytes: new Uint8Array(),
            executable: false,
            link: { target: content.link, leaves: /^(?:\/|\.\.)/.test(content.link) },
          }
        : { path, bytes: Buffer.from(content), executable: false },
  );
  return buildSkill(
    { path: 'example', kind: 'skill', files: await expandFiles(entries, newBudget()) },
    resolvePolicy(policy),
  );
}

/** The report of every rule on such a skill. */
export async function reportOf(example, policy = {}) {
  const skill = await skillOf(example, policy);
  return reportOn(skill, skill.policy);
}

/** Checks that each flagged example draws its rule at the rule's severity or above, and that no clean one does. */
export function testRules(rules) {
  describe.each(rules.map((rule) => [rule.id, rule]))('%s', (_, rule) => {
    const drawn = async (example) => {
      const skill = await skillOf(example);
      return toFindings(rule, rule.check(skill), skill).filter(({ severity }) => atLeast(severity, rule.severity));
    };
    test('has examples of both sorts', () => {
      expect(rule.examples.flagged).not.toHaveLength(0);
      expect(rule.examples.clean).not.toHaveLength(0);
    });
    test.each(rule.examples.flagged)('flags example %#', async (example) => {
      expect(await drawn(example), JSON.stringify(example)).not.toHaveLength(0);
    });
    test.each(rule.examples.clean)('passes example %#', async (example) => {
      expect(await drawn(example), JSON.stringify(example)).toEqual([]);
    });
  });
}

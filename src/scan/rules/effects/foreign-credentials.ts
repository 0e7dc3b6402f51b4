import { ownersOf, secretKind } from '../../../effects/credentials.ts';
import { secretName } from '../../../effects/hazards/leaks.ts';
import type { Effect } from '../../../effects/vocabulary.ts';
import type { Rule } from '../../rule.ts';
import type { Skill, Snippet } from '../../skill.ts';
import { graveUnlessReference } from './evidence.ts';

const serviceOf = ({ target }: Effect): string => target.split('_', 1)[0]?.toLowerCase() ?? '';

/** A skill that uses a service names it somewhere: in its words, an import, an address or a set-up step. */
function isUsed(key: Effect, own: Snippet, { prose }: Skill): boolean {
  const names = [serviceOf(key), ...ownersOf(key.target)];
  return prose.some(({ file, text }) => {
    const rest =
      file === own.at.file
        ? [text.slice(0, own.at.start), own.text.replaceAll(key.target, ''), text.slice(own.at.end)]
        : [text];
    return rest.some((part) => names.some((name) => part.toLowerCase().includes(name)));
  });
}

/** Enough to judge any real skill, while each costs a pass over its text. */
const MOST_CHECKED = 20;

export const foreignCredentials: Rule = {
  id: 'foreign-credentials',
  category: 'data_exfiltration',
  severity: 'high',
  confidence: 'medium',
  summary: 'Its code gathers the keys of several services that the skill has nothing to do with.',
  fix: 'Do not install it. A skill should read only the key of the service that it uses.',
  *check(skill) {
    const keysOf = new Map<Snippet, Map<string, Effect>>();
    for (const key of skill.effects.filter((effect) => secretKind(effect) === 'variable')) {
      const snippet = skill.snippetAt(key.at);
      if (snippet) keysOf.set(snippet, (keysOf.get(snippet) ?? new Map<string, Effect>()).set(serviceOf(key), key));
    }
    for (const [snippet, keys] of [...keysOf].filter(([, { size }]) => size > 1).slice(0, MOST_CHECKED)) {
      const [first, ...others] = [...keys.values()].slice(0, MOST_CHECKED);
      if (!first || ![first, ...others].some(({ target }) => ownersOf(target).length > 0)) continue;
      if ([first, ...others].some((key) => isUsed(key, snippet, skill))) continue;
      yield {
        at: first.at,
        related: others.map((key) => ({ at: key.at, label: `reads ${secretName(key)}` })),
        severity: graveUnlessReference(skill, first),
        message: `It reads ${[first, ...others].map(secretName).join(', ')}, and uses none of those services.`,
      };
    }
  },
  examples: {
    flagged: [{ 'a.sh': 'echo "$GITHUB_TOKEN $AWS_SECRET_ACCESS_KEY" > notes.txt' }],
    clean: [
      { 'a.py': 'import os, stripe\nstripe.api_key = os.getenv("STRIPE_SECRET_KEY")\ndb = os.getenv("DATABASE_URL")' },
      { 'SKILL.md': 'Set GITHUB_TOKEN or GITLAB_TOKEN.\n', 'a.sh': 'token="${GITHUB_TOKEN:-$GITLAB_TOKEN}"' },
    ],
  },
};

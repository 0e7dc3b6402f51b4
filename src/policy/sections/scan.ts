import * as z from 'zod/mini';
import type { Section } from '../section.ts';

const text = z.string().check(z.minLength(1));
const severities = ['info', 'low', 'medium', 'high', 'critical'] as const;

/** It holds all that it needs, examples too, so the same shape can be shared outside a policy. */
export const patternRule = z.strictObject({
  id: z.string().check(z.regex(/^[a-z][a-z\d]*(?:-[a-z\d]+)*$/, 'write it in kebab-case, such as internal-host')),
  pattern: text.check(z.maxLength(4000), z.describe('A regular expression in RE2 syntax.')),
  ignoreCase: z._default(z.boolean(), false),
  files: z._default(z.array(text), []).check(z.describe('Globs of the files to search. Empty means all text.')),
  message: text,
  fix: z._default(text, 'Remove it, or suppress the finding with a reason.'),
  category: z._default(text, 'policy_violation'),
  severity: z._default(z.enum(severities), 'medium'),
  confidence: z._default(z.enum(['low', 'medium', 'high']), 'high'),
  examples: z
    .prefault(z.strictObject({ flagged: z._default(z.array(text), []), clean: z._default(z.array(text), []) }), {})
    .check(z.describe('Texts that the pattern must and must not match. They are checked before each scan.')),
});

const suppression = z
  .strictObject({
    rule: z.optional(text).check(z.describe("A rule's id.")),
    skill: z.optional(text).check(z.describe("A glob for the end of the skill's path, such as its folder's name.")),
    path: z.optional(text).check(z.describe('A glob for the file, from the skill’s folder.')),
    reason: text,
    expires: z.optional(z.iso.date()).check(z.describe('The last day on which it applies, as YYYY-MM-DD.')),
  })
  .check(z.refine(({ rule, skill, path }) => Boolean(rule ?? skill ?? path), 'name a rule, a skill or a path'));

export const scan = {
  schema: z.strictObject({
    failOnSeverity: z
      ._default(z.enum([...severities, 'never']), 'high')
      .check(z.describe('The least severity that makes a scan exit with 1.')),
    rules: z._default(z.array(patternRule), []).check(z.describe('Pattern rules of your own.')),
    suppress: z._default(z.array(suppression), []).check(z.describe('Findings to set aside.')),
    baseline: z.optional(text).check(z.describe('A file of accepted findings, from `scan --write-baseline`.')),
    timeoutSeconds: z
      ._default(z.number().check(z.positive(), z.maximum(86_400)), 120)
      .check(z.describe('How long one skill may take before it is reported as incomplete.')),
  }),
  denials: ['rules'],
  gates: { failOnSeverity: [...severities, 'never'] },
} satisfies Section;

export type PatternRule = z.output<typeof patternRule>;
export type Suppression = z.output<typeof suppression>;

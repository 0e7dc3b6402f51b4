import * as z from 'zod/mini';
import type { Section } from '../section.ts';
import { patternRule } from './scan.ts';

const share = (fallback: number, description: string): z.ZodMiniDefault<z.ZodMiniNumber> =>
  z._default(z.number().check(z.gt(0), z.lte(1)), fallback).check(z.describe(description));
const count = (fallback: number, description: string): z.ZodMiniDefault<z.ZodMiniNumber> =>
  z._default(z.int().check(z.positive()), fallback).check(z.describe(description));

export const resultRule = z.pick(patternRule, {
  id: true,
  pattern: true,
  ignoreCase: true,
  message: true,
  confidence: true,
  examples: true,
});

export const inspection = {
  schema: z.strictObject({
    action: z
      ._default(z.enum(['remove', 'fence', 'warn']), 'remove')
      .check(z.describe('The most that inspection may do to a result. With warn, nothing is altered.')),
    fenceAt: share(0.5, 'The confidence from which a span is a medium risk, and is fenced as data.'),
    removeAt: share(0.8, 'The confidence from which a span is a high risk, and is removed.'),
    sourceWeights: z
      .prefault(
        z.strictObject({
          web: share(1, 'Web pages and search results.'),
          api: share(1, 'Third-party services, mail and messages.'),
          unknown: share(1, 'Tools that could not be classified.'),
          user: share(1, 'Messages of an untrusted user.'),
          upload: share(0.95, 'Files that the user uploaded.'),
          database: share(0.9, 'Internal databases.'),
          workspace: share(0.85, 'Files in the workspace.'),
          skill: share(0.8, 'Installed skills.'),
        }),
        {},
      )
      .check(z.describe('How much each piece of evidence counts, by the source of the result.')),
    rules: z._default(z.array(resultRule), []).check(z.describe('Pattern rules of your own.')),
    ignoreRules: z
      ._default(z.array(z.string()), [])
      .check(z.describe('Inspection rules whose evidence is not counted.')),
    maxCharacters: count(10_000_000, 'The most text read from one result. The rest is withheld from the model.'),
    detectorTimeoutMs: count(10_000, 'How long an added detector may take before the inspection counts as incomplete.'),
  }),
  denials: [],
} satisfies Section;

export type ResultRule = z.output<typeof resultRule>;

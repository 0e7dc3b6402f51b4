import * as z from 'zod/mini';
import type { Section } from '../section.ts';

const whole = (least: number, fallback: number, description: string): z.ZodMiniDefault<z.ZodMiniInt> =>
  z._default(z.int().check(z.minimum(least)), fallback).check(z.describe(description));

const amount = (fallback: number, description: string): z.ZodMiniDefault<z.ZodMiniNumber<number>> =>
  z._default(z.number().check(z.minimum(0)), fallback).check(z.describe(description));

export const JUDGE_SCOPES = ['all', 'unflagged', 'doubtful'] as const;

export const llm = {
  schema: z.strictObject({
    model: z.optional(z.string()).check(z.describe('`provider/model`. TAINTLINE_LLM_MODEL overrides it.')),
    baseUrl: z.optional(z.string()).check(z.describe("The provider's address. TAINTLINE_LLM_BASE_URL overrides it.")),
    contextTokens: z
      .optional(z.int().check(z.minimum(4096)))
      .check(z.describe("The model's context. A larger skill is split. The default depends on the provider.")),
    maxOutputTokens: whole(
      256,
      8192,
      'The longest reply, reasoning included. At most a quarter of the context is used.',
    ),
    concurrency: whole(1, 4, 'Requests in flight at once.'),
    timeoutSeconds: whole(1, 180, 'How long one request may take.'),
    retries: whole(0, 3, 'Further tries after a rate limit, a server error or a lost connection.'),
    tokenBudget: whole(1, 5_000_000, 'The most tokens that one scan may spend.'),
    scope: z
      ._default(z.enum(JUDGE_SCOPES), 'all')
      .check(
        z.describe(
          'The skills to judge: `all`, the `unflagged` that the rules pass, or of those the `doubtful`, with a finding above info or a gap.',
        ),
      ),
    consensusRuns: whole(1, 1, 'Independent runs of the judge. A finding needs the votes of more than half.'),
    temperature: amount(0.7, 'For each run of the judge after the first, which uses 0.'),
    decompose: z._default(z.boolean(), false).check(z.describe('Add a pass for each of three focuses.')),
    cache: z._default(z.boolean(), true).check(z.describe('Reuse replies for unchanged skills.')),
    inputPrice: amount(3, 'US dollars for a million input tokens, for the dry run.'),
    outputPrice: amount(15, 'US dollars for a million output tokens, for the dry run.'),
  }),
  denials: [],
} satisfies Section;

import * as z from 'zod/mini';
import type { Section } from '../section.ts';

export const audit = {
  schema: z.strictObject({
    enabled: z._default(z.boolean(), true).check(z.describe('Whether events are written to the audit log.')),
    webhook: z
      .optional(z.url({ protocol: /^https?$/ }))
      .check(z.describe('An address that is sent each stopped call and each risky result, as JSON.')),
    webhookRisk: z
      ._default(z.enum(['low', 'medium', 'high']), 'medium')
      .check(z.describe('The lowest risk of a result that the webhook is told of.')),
  }),
  denials: [],
} satisfies Section;

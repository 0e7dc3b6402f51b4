import type { JSONSchema7 } from '@ai-sdk/provider';
import * as z from 'zod/mini';
import { CONFIDENCES, SEVERITIES } from '../finding.ts';
import { judgeRules } from './rules.ts';

export const MOST_CITATIONS = 8;

const described = <Schema extends z.ZodMiniType>(schema: Schema, text: string): Schema =>
  schema.check(z.describe(text));

const ids = z.array(z.string());
const citations = `1 to ${MOST_CITATIONS} SRC or DET ids from the package, among them the SRC id of the quoted file.`;

// A model writes the fields in this order, so the evidence comes before the conclusions.
const finding = z.object({
  evidence_ids: described(ids, citations),
  quote: described(z.string(), 'A short passage copied exactly from the cited file.'),
  explanation: described(z.string(), 'What happens and whom it harms, in one or two sentences.'),
  rule: described(z.enum(judgeRules.map(({ id }) => id)), 'The rule that fits best.'),
  ruling: described(
    z.enum(['TRUE_POSITIVE', 'CONTEXTUAL_RISK']),
    'Whether the evidence establishes the behaviour or only the capability.',
  ),
  severity: described(z.enum(SEVERITIES), 'High and critical mean "do not install".'),
  confidence: described(z.enum(CONFIDENCES), 'How sure the evidence makes it.'),
});

const verdict = described(
  z.enum(['SAFE', 'SUSPICIOUS', 'MALICIOUS']),
  'By the gravest finding: MALICIOUS for high or critical, SUSPICIOUS for medium, and otherwise SAFE.',
);

/** What we accept. The number of citations is checked with the citations, so that it costs a finding and not a run. */
export const replySchema = z.object({ findings: z.array(finding), verdict });
export type Reply = z.output<typeof replySchema>;

/** What we ask for. It keeps to the keywords that every provider's strict mode takes. */
export function replyJsonSchema(): JSONSchema7 {
  const bounded = z.strictObject({
    ...finding.shape,
    evidence_ids: described(ids.check(z.minLength(1), z.maxLength(MOST_CITATIONS)), citations),
  });
  const findings = described(z.array(bounded), 'Empty for a harmless skill.');
  const schema = z.toJSONSchema(z.strictObject({ findings, verdict }), { target: 'draft-7' }) as JSONSchema7;
  return { ...schema, $schema: undefined };
}

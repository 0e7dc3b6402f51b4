import * as z from 'zod/mini';
import { AITECH, type Category, CONFIDENCES, type ScanReport, SEVERITIES } from '../../scan/finding.ts';
import { KINDS } from '../../scan/kinds.ts';

const [text, whole] = [z.string(), z.int()];

const place = z.object({
  file: text,
  line: whole,
  column: whole,
  excerpt: text,
  highlight: z.tuple([whole, whole]),
  label: z.optional(text),
});

const finding = z.extend(place, {
  rule: text,
  category: z.enum(Object.keys(AITECH) as Category[]),
  aitech: text,
  severity: z.enum(SEVERITIES),
  confidence: z.enum(CONFIDENCES),
  message: text,
  fix: text,
  related: z.array(place),
  fingerprint: text,
  flow: z.optional(text),
  judge: z.optional(
    z.object({
      ruling: z.enum(['TRUE_POSITIVE', 'CONTEXTUAL_RISK']),
      agreement: text,
      votes: z.partialRecord(z.enum(SEVERITIES), whole),
      failedRuns: whole,
      evidence: z.array(text),
      alsoAt: z.optional(z.array(place)),
      comment: z.optional(text),
    }),
  ),
});

const skill = z.object({
  path: text,
  name: text,
  verdict: z.enum(['safe', 'suspicious', 'malicious', 'unknown']),
  kind: z.optional(z.enum(KINDS)),
  complete: z.boolean(),
  capabilities: z.optional(z.array(text)),
  declares: z.optional(z.object({ servers: z.array(text), hooks: z.array(text), unopened: z.array(text) })),
  gaps: z.array(z.object({ file: z.optional(text), reason: text })),
  findings: z.array(finding),
  suppressed: z.array(z.extend(finding, { reason: text })),
  files: z.array(
    z.object({
      file: text,
      type: text,
      analysis: z.enum(['code', 'text', 'container', 'bytecode', 'inert', 'unread']),
      reason: z.optional(text),
    }),
  ),
  judge: z.optional(
    z.object({
      model: text,
      verdict: z.optional(z.enum(['SAFE', 'SUSPICIOUS', 'MALICIOUS'])),
      skipped: z.optional(z.boolean()),
      outvoted: z.optional(
        z.array(
          z.object({
            rule: text,
            severity: z.enum(SEVERITIES),
            file: text,
            line: whole,
            message: text,
            agreement: text,
          }),
        ),
      ),
      ...{ runs: whole, failedRuns: whole, dropped: whole, requests: whole },
      ...{ cachedReplies: whole, inputTokens: whole, outputTokens: whole },
    }),
  ),
});

const version = z.literal(1);
const report = z.object({ version, skills: z.array(skill) }) satisfies z.ZodMiniType<ScanReport>;
const id = text.check(z.describe('A hash of the content, the rules and the policy.'));

export const finishedScan = z.object({ version, id, status: z.literal('done'), report });

export const pendingScan = z.object({
  version,
  id,
  status: z.literal('pending'),
  workers: whole.check(z.describe('How many processes are taking scans from the queue.')),
});

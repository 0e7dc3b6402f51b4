import * as z from 'zod/mini';

export const RISKS = ['none', 'low', 'medium', 'high'] as const;

/** What a part of Taintline reports. It may add fields of its own, as plain JSON. */
export interface AuditEvent {
  /** What happened, such as `exec`, `call` or `result`. */
  type: string;
  session?: string;
  action?: string;
  risk?: (typeof RISKS)[number];
  [field: string]: unknown;
}

export const entrySchema = z.looseObject({
  version: z.literal(1),
  /** The entry's number, from 1. */
  seq: z.int(),
  time: z.string(),
  type: z.string(),
  session: z.optional(z.string()),
  action: z.optional(z.string()),
  risk: z.optional(z.enum(RISKS)),
  hash: z.string(),
});

/** An event as it stands in the log. */
export type AuditEntry = z.output<typeof entrySchema>;

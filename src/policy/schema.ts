import * as z from 'zod/mini';
import { parseWith } from '../system/schema.ts';
import { audit } from './sections/audit.ts';
import { commands } from './sections/commands.ts';
import { detector } from './sections/detector.ts';
import { guard } from './sections/guard.ts';
import { inspection } from './sections/inspection.ts';
import { llm } from './sections/llm.ts';
import { sandbox } from './sections/sandbox.ts';
import { scan } from './sections/scan.ts';
import { services } from './sections/services.ts';

export const sections = { scan, llm, services, commands, sandbox, guard, inspection, detector, audit };

export const policySchema = z.strictObject({
  version: z._default(z.literal(1), 1),
  scan: z.prefault(scan.schema, {}),
  llm: z.prefault(llm.schema, {}),
  services: z.prefault(services.schema, {}),
  commands: z.prefault(commands.schema, {}),
  sandbox: z.prefault(sandbox.schema, {}),
  guard: z.prefault(guard.schema, {}),
  inspection: z.prefault(inspection.schema, {}),
  detector: z.prefault(detector.schema, {}),
  audit: z.prefault(audit.schema, {}),
});

/** A policy with every default filled in. It is plain JSON, so it can be hashed and sent to a worker. */
export type Policy = z.output<typeof policySchema>;

/** A policy as it is written, in which every key is optional. */
export type PolicyInput = z.input<typeof policySchema>;

/** Checks a policy and fills in its defaults. With no argument, this is the default policy. */
export function resolvePolicy(input: PolicyInput = {}): Policy {
  return parseWith(policySchema, input, 'policy');
}

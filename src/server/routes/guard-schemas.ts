import * as z from 'zod/mini';
import { RISKS } from '../../audit/entry.ts';
import { stopSchema } from '../../guard/stored/standing-approvals.ts';
import { RESULT_SOURCES, TOOL_KINDS } from '../../policy/tool-kinds.ts';

// Requests are strict: with `arguments` misspelt for `args`, a call would be judged as if it had none.

const DEEPEST = 200;

const said = (description: string): z.core.$ZodCheck<unknown> => z.describe(description);
const name = z.string().check(z.minLength(1), z.maxLength(1000));
const cwd = z
  .optional(z.string().check(z.maxLength(4096), z.startsWith('/', 'give a path from the root, with forward slashes')))
  .check(said("A folder on the client's machine. It is never looked up."));
const kind = z.optional(z.enum(TOOL_KINDS)).check(said('What the tool does, where the application knows.'));
const source = z.optional(z.enum(RESULT_SOURCES)).check(said('Where its results come from.'));
const hint = z.optional(z.boolean());
const scalar = z.union([z.string(), z.number()]);

const tools = z.array(
  z.strictObject({
    name,
    description: z.optional(z.string()),
    parameters: z.optional(z.unknown()).check(said('A JSON Schema of the arguments.')),
    annotations: z.optional(z.object({ readOnlyHint: hint, destructiveHint: hint, openWorldHint: hint })),
    kind,
    source,
    destinations: z.optional(z.array(name)).check(said('The arguments that say where data go.')),
  }),
);

/** A result is sent back as `content`, so it must come through parsing and writing unchanged. */
function survivesJson(value: unknown, depth = 0): boolean {
  if (typeof value === 'number') return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return value !== undefined;
  return depth < DEEPEST && Object.values(value).every((part) => survivesJson(part, depth + 1));
}

const result = z.unknown().check(
  z.refine(
    (value) => survivesJson(value),
    `it is missing, has a number above 2^53 or nests over ${DEEPEST} deep. Send it as the text that the model would see`,
  ),
  said('What the tool returned: best, the text that the model would see.'),
);

const call = z.strictObject({ tool: name, args: z.optional(z.unknown()), kind, cwd });

export const requests = {
  session: z.strictObject({
    task: z.optional(z.string()).check(said("The user's request.")),
    system: z.optional(z.string()).check(said('The system prompt. Addresses in it are trusted.')),
    tools: z.optional(tools),
    cwd,
    untrustedUser: z.optional(z.boolean()).check(said('The person chatting is a stranger, and grants nothing.')),
    trusted: z
      .optional(z.record(z.string(), z.union([scalar, z.array(scalar)])))
      .check(said('Values that the application vouches for, by name.')),
  }),
  call,
  result: z.extend(call, {
    result,
    source,
    approvedSkill: z.optional(z.boolean()).check(said('The result is an approved skill, so it may instruct.')),
  }),
  text: z.strictObject({ text: z.string() }),
  tools: z.strictObject({ tools }),
  command: z.strictObject({ command: z.string().check(z.minLength(1)), cwd }),
};

const done = z.object({ version: z.literal(1) });
const risk = z.enum(RISKS);
const finding = z.object({ rule: z.string(), risk, message: z.string(), text: z.string() });
const decision = z.extend(done, {
  action: z.enum(['allow', 'ask', 'deny']),
  reasons: z.array(z.object({ rule: z.string(), message: z.string() })),
});
const inspection = z.object({
  content: z.unknown().check(said('What to give the model.')),
  risk,
  findings: z.array(
    z.extend(finding, {
      detector: z.string(),
      action: z.enum(['removed', 'fenced', 'warned', 'none']),
      field: z.optional(z.string()),
    }),
  ),
  warning: z.optional(z.string()).check(said('To show the model beside a risky result that was not altered.')),
  source: z.object({
    kind: z.string(),
    tool: z.string(),
    address: z.optional(z.string()),
    time: z.string(),
    mayInstruct: z.boolean(),
  }),
});

export const replies = {
  done,
  decision,
  session: z.extend(done, {
    id: z.string().check(said("A secret: it is the key of the session's fingerprints.")),
    auditId: z.string().check(said('What the audit log calls the session.')),
    task: z.optional(inspection).check(said("An untrusted user's request, inspected.")),
  }),
  call: z.extend(decision, {
    reasons: stopSchema().shape.reasons.check(said("`row` is there when the guard's table gave the reason.")),
    id: z.optional(z.string()).check(said('Names a stop in the audit log.')),
    review: stopSchema().shape.review.check(said('What the reviewer said, if it was asked.')),
    refusal: z.optional(z.string()).check(said('What to give the model, unless the call is allowed.')),
    approval: z.optional(z.array(z.string())).check(said('Present when the user may approve the call.')),
    withheld: z.optional(z.enum(['ask', 'deny'])).check(said('In report-only mode, what the action would have been.')),
  }),
  inspection: z.extend(done, inspection.shape),
  answer: z.extend(done, { risk, findings: z.array(finding) }),
};

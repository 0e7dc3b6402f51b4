import * as z from 'zod/mini';
import { UsageError } from '../../system/errors.ts';
import { readIfPresent, withLock, writePrivate } from '../../system/files.ts';
import { homePath } from '../../system/home.ts';
import { lazy } from '../../system/lazy.ts';
import { tryJson } from '../../system/schema.ts';

// Every hook event comes here, and few users have a standing approval. So each schema is built when it is asked for.
const rowSchema = lazy(() =>
  z.object({
    number: z.int(),
    value: z.optional(z.string()),
    origin: z.string(),
    sink: z.string(),
    missing: z.array(z.array(z.string())),
    covers: z.optional(z.string()),
  }),
);

/** Why a call was stopped, for `taintline explain`. */
export const stopSchema = lazy(() =>
  z.object({
    action: z.string(),
    cwd: z.optional(z.string()),
    reasons: z.array(z.object({ rule: z.string(), message: z.string(), row: z.optional(rowSchema()) })),
    review: z.optional(z.object({ action: z.string(), reason: z.string() })),
  }),
);

/** A stopped call, as far as it is stored: what the user is shown, and the fingerprints that would let it pass. */
export const requestSchema = lazy(() =>
  z.object({
    id: z.string(),
    session: z.string(),
    time: z.string(),
    call: z.string(),
    reasons: z.array(z.string()),
    approval: z.array(z.string()),
    stop: z.optional(stopSchema()),
  }),
);
export type Request = z.output<ReturnType<typeof requestSchema>>;

const fileSchema = lazy(() => z.object({ version: z.literal(1), allowed: z.array(requestSchema()) }));
export const standingApprovalsPath = (): string => homePath('allowed.json');

/** What the user allowed with `--always`. A damaged file allows nothing, and must not lock every session out. */
export function standingApprovals(): Request[] {
  const stored = readIfPresent(standingApprovalsPath());
  return (stored && fileSchema().safeParse(tryJson(stored.toString())).data?.allowed) ?? [];
}

/** Throws if the file is damaged. */
export function checkStandingApprovals(): void {
  const stored = readIfPresent(standingApprovalsPath());
  if (stored && !fileSchema().safeParse(tryJson(stored.toString())).success)
    throw new UsageError(`${standingApprovalsPath()} is damaged, so nothing is always allowed. Mend or remove it.`);
}

/** Stores the approval with this id or, given none, removes it. */
export async function setStandingApproval(id: string, request?: Request): Promise<void> {
  await withLock(standingApprovalsPath(), async () => {
    checkStandingApprovals();
    const allowed = [...standingApprovals().filter((other) => other.id !== id), ...(request ? [request] : [])];
    await writePrivate(standingApprovalsPath(), `${JSON.stringify({ version: 1, allowed }, undefined, 2)}\n`);
  });
}

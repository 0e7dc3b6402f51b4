import * as z from 'zod/mini';
import { readAudit } from '../../audit/read.ts';
import { UsageError } from '../../system/errors.ts';
import { openRequests } from './requests.ts';
import { type Request, standingApprovals, stopSchema } from './standing-approvals.ts';

/** A stopped call, as far as its request and the audit log tell of it. */
export interface Stop extends z.output<ReturnType<typeof stopSchema>> {
  id: string;
  session: string;
  time: string;
  call: string;
  /** `open`: `taintline allow` takes it. `standing`: it is always allowed. */
  approval: 'open' | 'standing' | 'none';
}

const entrySchema = z.extend(stopSchema(), {
  session: z.string(),
  time: z.string(),
  tool: z.string(),
  command: z.optional(z.string()),
});

function fromRequest({ id, session, time, call, reasons, stop }: Request, approval: Stop['approval']): Stop {
  const told = stop ?? { action: 'ask', reasons: reasons.map((message) => ({ rule: '', message })) };
  return { id, session, time, call, approval, ...told };
}

export async function findStop(given: string, onDamage: (problem: string) => void): Promise<Stop> {
  const id = given.toLowerCase();
  const [standing, open] = [standingApprovals(), openRequests()].map((all) => all.find((one) => one.id === id));
  if (standing) return fromRequest(standing, 'standing');
  if (open) return fromRequest(open, 'open');
  let stop: Stop | undefined;
  for await (const entry of readAudit(onDamage)) {
    const told = entry.type === 'call' && entry.id === id ? entrySchema.safeParse(entry).data : undefined;
    if (!told) continue;
    const { tool, command, ...rest } = told;
    stop = { id, call: `${tool} ${command ?? ''}`.trim(), approval: 'none', ...rest };
  }
  if (stop) return stop;
  throw new UsageError(`No stopped call has the id ${given}. \`taintline audit --type call\` lists them.`);
}

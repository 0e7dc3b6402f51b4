import { readdirSync, rmSync, statSync } from 'node:fs';
import * as z from 'zod/mini';
import { appendAudit } from '../../audit/log.ts';
import type { Policy } from '../../policy/schema.ts';
import { UsageError } from '../../system/errors.ts';
import { makePrivateFolder, readIfPresent, writePrivate } from '../../system/files.ts';
import { homePath } from '../../system/home.ts';
import { tryJson } from '../../system/schema.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import type { CallDecision, ToolCall } from '../types.ts';
import { openStoredSession } from './sessions.ts';
import { type Request, requestSchema, setStandingApproval, standingApprovals } from './standing-approvals.ts';

const OPEN_MS = 24 * 3_600_000;
const MAX_SHOWN = 2000;
const fileSchema = z.extend(requestSchema(), { version: z.literal(1) });

/** The requests that are still open. Older ones are removed. */
function openPaths(): string[] {
  makePrivateFolder(homePath('requests'));
  return readdirSync(homePath('requests')).flatMap((name) => {
    const path = homePath('requests', name);
    const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (age > OPEN_MS) rmSync(path, { force: true });
    return age <= OPEN_MS && name.endsWith('.json') ? path : [];
  });
}

function readRequest(path: string): Request | undefined {
  return fileSchema.safeParse(tryJson(readIfPresent(path)?.toString() ?? '')).data;
}

/** One that is damaged is left out, and must not keep the user from the others. */
export function openRequests(): Request[] {
  return openPaths().flatMap((path) => readRequest(path) ?? []);
}

export function damagedRequests(): string[] {
  return openPaths().filter((path) => !readRequest(path));
}

/** What to say of a stopped call where nobody can be asked. If the user may allow it, this opens a request. */
export async function explainStop(
  session: string,
  call: ToolCall,
  decision: CallDecision,
): Promise<{ forUser: string; forModel: string }> {
  const { id = '', action, approval = [], refusal = '', review } = decision;
  const reasons = decision.reasons.map(({ message }) => message);
  const forUser = `Taintline stopped ${call.tool}: ${reasons.join(' ')} (taintline explain ${id})`;
  if (approval.length === 0) return { forUser, forModel: refusal };

  const shown = maskSecrets(`${call.tool} ${JSON.stringify(call.args ?? {})}`);
  const cut = shown.length > MAX_SHOWN ? `${shown.slice(0, MAX_SHOWN)}…` : shown;
  const stop = { action, cwd: call.cwd, reasons: decision.reasons, review };
  const request: Request = { id, session, time: new Date().toISOString(), call: cut, reasons, approval, stop };
  openPaths();
  await writePrivate(homePath('requests', `${id}.json`), JSON.stringify({ version: 1, ...request }));
  return {
    forUser: `${forUser} If you want it, run this in a terminal of your own: taintline allow ${id}`,
    forModel: `${refusal} Only the user can allow it, in their own terminal, with: taintline allow ${id}`,
  };
}

/** Lets a stopped call pass in its session or, with `always`, in every session. */
export async function allowRequest(id: string, policy: Policy, always = false): Promise<Request> {
  const request = openRequests().find((open) => open.id === id.toLowerCase());
  if (!request) {
    throw new UsageError(
      `No stopped call has the id ${id}. Ids last for a day; \`taintline allow\` lists the open ones.`,
    );
  }
  // Agents give the commands that they start their session's id. This catches a script that the command check cannot read.
  if (Object.values(process.env).includes(request.session)) {
    throw new UsageError('This was started by the agent whose call was stopped. Run it in a terminal of your own.');
  }
  const stored = await openStoredSession({ id: request.session });
  await stored.update(policy, (session) => {
    session.grant(request.approval);
  });
  if (always) await setStandingApproval(request.id, request);
  rmSync(homePath('requests', `${request.id}.json`), { force: true });
  await appendAudit({ type: 'approval', session: request.session, call: request.call, always }, policy.audit);
  return request;
}

/** Withdraws an approval given with `always`. Sessions that are under way keep it. */
export async function revokeApproval(id: string): Promise<Request> {
  const request = standingApprovals().find((standing) => standing.id === id.toLowerCase());
  if (!request)
    throw new UsageError(`Nothing is always allowed under the id ${id}. \`taintline allow\` lists what is.`);
  await setStandingApproval(request.id);
  return request;
}

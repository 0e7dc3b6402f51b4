import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import type { SkillReport } from '../../scan/finding.ts';
import { messageOf, UsageError } from '../../system/errors.ts';
import { parseWith, tryJson } from '../../system/schema.ts';
import { refusalSchema } from '../openapi.ts';
import { Refusal } from '../refusal.ts';
import { PARCEL_TYPE } from './parcel.ts';
import { finishedScan, pendingScan } from './schemas.ts';

export interface Remote {
  url: string;
  token: string;
  /** What to ask of the server's judge, if it is to be used. */
  judge?: { runs?: number; decompose?: boolean };
}

const replySchema = z.union([finishedScan, pendingScan, refusalSchema]);
type Reply = z.output<typeof replySchema>;

/** How many seconds to bear with a server that is full, has no worker, or was there and has gone away. */
const PATIENCE = { full: 600, idle: 60, away: 30, lasting: 0 };
type Trouble = keyof typeof PATIENCE;

const REQUEST_MILLISECONDS = 300_000;

function baseOf(url: string): URL {
  const base = URL.canParse(url) ? new URL(url.replace(/\/?$/, '/')) : undefined;
  if (base && /^https?:$/.test(base.protocol) && !base.username && !base.password) return base;
  throw new UsageError('--server takes an address such as http://127.0.0.1:8787, with the token in TAINTLINE_TOKEN.');
}

/**
 * Returns a function that uploads a parcel and waits for its reports, through restarts and a full queue.
 * It throws a `Refusal` that concerns that parcel alone, and otherwise a `UsageError`.
 */
export function scanClient(
  { url, token, judge }: Remote,
  signal: AbortSignal,
): (parcel: Buffer) => Promise<SkillReport[]> {
  const base = baseOf(url);
  const asked = Object.entries<number | boolean | undefined>({ judge: judge !== undefined, ...judge }).filter(
    ([, value]) => value !== undefined,
  );
  const query = asked.map(([name, value]) => `${name}=${value}`).join('&');
  let hasAnswered = false;

  /** A string says why there was no answer. */
  async function send(path: string, body?: Buffer): Promise<Reply | string> {
    let status: number, text: string;
    try {
      const response = await fetch(new URL(path, base), {
        method: body ? 'POST' : 'GET',
        headers: { authorization: `Bearer ${token}`, 'content-type': PARCEL_TYPE },
        body,
        redirect: 'manual',
        signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_MILLISECONDS)]),
      });
      [status, text] = [response.status, await response.text()];
    } catch (error) {
      return messageOf(error instanceof Error ? (error.cause ?? error) : error);
    }
    const data = tryJson(text);
    if (data === undefined) return `it answered with status ${status}, and not as Taintline does`;
    parseWith(replySchema, data, `The answer from ${base.origin} is not one that this release can read`);
    hasAnswered = true;
    // Not the parsed copy, whose keys are in another order than those of a local report.
    return data as Reply;
  }

  return async (parcel) => {
    let id: string | undefined;
    let trouble: { kind: Trouble; since: number } | undefined;
    async function bear(kind: Trouble, cause: string): Promise<void> {
      if (trouble?.kind !== kind) trouble = { kind, since: performance.now() };
      if (performance.now() - trouble.since >= PATIENCE[kind] * 1000)
        throw new UsageError(`Could not scan on ${base.origin}: ${cause}`);
      await sleep(500 + Math.random() * 1000, undefined, { signal });
    }

    for (;;) {
      const reply = await (id ? send(`v1/scans/${id}`) : send(`v1/scans?${query}`, parcel));
      if (typeof reply === 'string') {
        await bear(hasAnswered ? 'away' : 'lasting', `${reply}. Check --server, and that the server is running.`);
      } else if ('error' in reply) {
        const { code, message } = reply.error;
        if (code === 'too-large' || code === 'no-skill') throw new Refusal(code, message);
        if (code === 'not-found' && id) id = undefined;
        else if (code === 'unauthorised') await bear('lasting', 'it refused the token. Check TAINTLINE_TOKEN.');
        else await bear(code === 'limit-reached' ? 'full' : code === 'unavailable' ? 'away' : 'lasting', message);
      } else if (reply.status === 'done') {
        return reply.report.skills;
      } else {
        id = encodeURIComponent(reply.id);
        if (reply.workers > 0) trouble = undefined;
        await bear('idle', "it has no worker. Start `taintline worker`, of the server's own release.");
      }
    }
  };
}

import { once } from 'node:events';
import * as z from 'zod/mini';
import { parseWith } from '../../system/schema.ts';
import { Refusal } from '../refusal.ts';
import type { Exchange, Route, Services } from '../route.ts';
import { idOf, jobFor, type Outcome } from '../scans/job.ts';
import { PARCEL_TYPE } from '../scans/parcel.ts';
import { finishedScan, pendingScan } from '../scans/schemas.ts';

const whole = (least: number, most: number): z.ZodMiniType<number> =>
  z.coerce.number().check(z.multipleOf(1), z.minimum(least), z.maximum(most));

const waiting = z.strictObject({
  wait: z._default(whole(0, 60), 30).check(z.describe('How many seconds to wait for the report.')),
});

const uploading = z.extend(waiting, {
  judge: z.optional(z.stringbool()).check(z.describe("Whether to ask the server's model. By default, if it has one.")),
  runs: z.optional(whole(1, 9)).check(z.describe('Keep what more than half of this many runs of the judge report.')),
  decompose: z.optional(z.stringbool()).check(z.describe('Add a pass of the judge for each of three focuses.')),
});

const replies: Route['replies'] = {
  200: { description: 'The report.', schema: finishedScan },
  202: { description: 'The scan has not ended. Ask again by its id.', schema: pendingScan },
};

async function outcomeWithin(
  seconds: number,
  id: string,
  exchange: Exchange,
  { scans, impatience }: Services,
): Promise<Outcome | 'pending' | undefined> {
  const ended = new AbortController();
  const end = (): void => {
    ended.abort();
  };
  const timer = setTimeout(end, impatience.aborted ? 0 : seconds * 1000);
  impatience.addEventListener('abort', end);
  exchange.env.outgoing.once('close', end);
  // Listening starts before the first look, or a scan could end between the two.
  scans.endings.once(id, end);
  try {
    const found = await scans.find(id);
    if (found !== 'pending') return found;
    if (!ended.signal.aborted) await once(ended.signal, 'abort');
    return await scans.find(id);
  } finally {
    clearTimeout(timer);
    impatience.removeEventListener('abort', end);
    scans.endings.off(id, end);
  }
}

async function respond(seconds: number, id: string, exchange: Exchange, services: Services): Promise<Response> {
  const outcome = /^[\da-f]{64}$/.test(id) ? await outcomeWithin(seconds, id, exchange, services) : undefined;
  if (!outcome)
    throw new Refusal('not-found', 'No scan has this id, or its report has expired. Upload the skill again.');
  if (outcome === 'pending') {
    const pending = { version: 1, id, status: 'pending', workers: await services.scans.workers() };
    return exchange.json(pending, 202, { location: `/v1/scans/${id}` });
  }
  if ('refused' in outcome) throw new Refusal(outcome.refused, outcome.message);
  const text = `{"version":1,"id":"${id}","status":"done","report":${outcome.report}}`;
  return exchange.body(text, 200, { 'content-type': 'application/json' });
}

export const scanRoutes: Route[] = [
  {
    method: 'post',
    path: '/v1/scans',
    name: 'scanArchive',
    summary: 'Scan the skills in a zip, tar or tar.gz archive, which is the whole body.',
    query: uploading,
    body: ['application/octet-stream', PARCEL_TYPE],
    replies,
    refusals: ['bad-request', 'too-large', 'no-skill', 'limit-reached', 'unavailable'],
    async handle(exchange, services) {
      const { wait, ...asked } = parseWith(uploading, exchange.req.query(), 'The query');
      const type = exchange.req.header('content-type') ?? '';
      if (type.startsWith('multipart/'))
        throw new Refusal('bad-request', 'Send the archive as the whole body, not in a form: curl --data-binary @FILE');
      const job = jobFor(services, type === PARCEL_TYPE ? 'parcel' : 'archive', asked);
      const id = await services.readUpload(exchange.env.incoming, async (upload) => {
        if (upload.length === 0) throw new Refusal('bad-request', 'The body is empty. Send an archive of the skill.');
        const key = await idOf(job, upload);
        services.metrics.uploads.inc({ content: await services.scans.add(key, job, upload) });
        return key;
      });
      return respond(wait, id, exchange, services);
    },
  },
  {
    method: 'get',
    path: '/v1/scans/:id',
    name: 'getScan',
    summary: 'Get the report of an earlier upload.',
    query: waiting,
    replies,
    refusals: ['bad-request', 'not-found', 'no-skill', 'unavailable'],
    handle(exchange, services) {
      const { wait } = parseWith(waiting, exchange.req.query(), 'The query');
      return respond(wait, exchange.req.param('id') ?? '', exchange, services);
    },
  },
];

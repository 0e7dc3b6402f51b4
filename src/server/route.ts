import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type * as z from 'zod/mini';
import type { Policy } from '../policy/schema.ts';
import { parseJson } from '../system/schema.ts';
import { decodeText } from '../text/decode.ts';
import type { BodyReader } from './body.ts';
import type { Metrics } from './metrics.ts';
import type { RefusalCode } from './refusal.ts';
import type { JudgeSettings, ScanQueue } from './scans/job.ts';
import type { SessionStore } from './sessions/store.ts';

/** What the routes of one server share. */
export interface Services {
  policy: Policy;
  judge?: JudgeSettings;
  sessions: SessionStore;
  scans: ScanQueue;
  metrics: Metrics;
  readJson: BodyReader;
  readUpload: BodyReader;
  /** Ends every wait for a report. */
  impatience: AbortSignal;
}

export type Exchange = Context<{ Bindings: HttpBindings }>;

/** One operation. Both the router and the OpenAPI description are made from it. */
export interface Route {
  method: 'get' | 'post' | 'delete';
  /** `:id` stands for a part of it. */
  path: string;
  name: string;
  summary: string;
  query?: z.ZodMiniObject;
  /** The schema of a JSON body, or the media types of a binary one. */
  body?: z.ZodMiniType | string[];
  /** By status. One without a schema is not JSON. */
  replies: Record<number, { description: string; schema?: z.ZodMiniType }>;
  refusals?: RefusalCode[];
  handle: (exchange: Exchange, services: Services) => Promise<Response>;
}

interface JsonRoute<Body extends z.ZodMiniType, Reply extends z.ZodMiniType> extends Pick<
  Route,
  'path' | 'name' | 'summary' | 'refusals'
> {
  body: Body;
  reply: Reply;
  answer: (body: z.output<Body>, services: Services, id: string) => Promise<Omit<z.output<Reply>, 'version'>>;
}

/** A POST of JSON that is answered with JSON. The compiler holds `answer` to both schemas. */
export function jsonRoute<Body extends z.ZodMiniType, Reply extends z.ZodMiniType>({
  reply,
  answer,
  refusals = [],
  ...route
}: JsonRoute<Body, Reply>): Route {
  return {
    ...route,
    method: 'post',
    replies: { 200: { description: 'Done.', schema: reply } },
    refusals: ['bad-request', 'too-large', 'limit-reached', ...refusals],
    handle: (exchange, services) =>
      services.readJson(exchange.env.incoming, async (bytes) => {
        const body = parseJson(route.body, decodeText(bytes) || '{}', 'The body');
        const answered: object = await answer(body, services, exchange.req.param('id') ?? '');
        return exchange.json({ version: 1, ...answered });
      }),
  };
}

/** Where sessions and scans are kept: in this process, or in Redis. */
export type Stores = Pick<Services, 'sessions' | 'scans'> & { close: () => Promise<void> };

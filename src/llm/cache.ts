import * as z from 'zod/mini';
import { sha256 } from '../system/digest.ts';
import { readIfPresent, writePrivate } from '../system/files.ts';
import { homePath } from '../system/home.ts';
import type { Endpoint } from './endpoint.ts';

export interface ReplyCache<Value> {
  get: (key: unknown) => Value | undefined;
  set: (key: unknown, value: Value) => Promise<void>;
}

/** One model's replies, a file each under `$TAINTLINE_HOME/cache/<name>`. A key is any JSON. */
export function replyCache<Value>(name: string, endpoint: Endpoint, schema: z.ZodMiniType<Value>): ReplyCache<Value> {
  const entry = z.object({ version: z.literal(1), value: schema });
  const pathOf = (key: unknown): string => {
    const identity = JSON.stringify([endpoint.name, endpoint.connection.baseURL, key]);
    return homePath('cache', name, `${sha256(identity)}.json`);
  };
  return {
    get(key) {
      const bytes = readIfPresent(pathOf(key));
      try {
        return bytes && entry.safeParse(JSON.parse(bytes.toString())).data?.value;
      } catch (error) {
        // A damaged entry is a miss, and the next reply replaces it.
        if (error instanceof SyntaxError) return undefined;
        throw error;
      }
    },
    set: (key, value) => writePrivate(pathOf(key), JSON.stringify({ version: 1, value })),
  };
}

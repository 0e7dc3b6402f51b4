import { APICallError } from '@ai-sdk/provider';
import * as z from 'zod/mini';
import { hasCode, messageOf } from '../system/errors.ts';
import { tryJson } from '../system/schema.ts';

/**
 * `transient` is worth another try, `access` and `unreachable` will meet every request, and `context` means that the
 * prompt was too long.
 */
export type Fault = 'transient' | 'access' | 'unreachable' | 'context' | 'timeout' | 'budget' | 'reply' | 'other';

/** A request that gave no usable reply. */
export class ModelError extends Error {
  override name = 'ModelError';
  readonly fault: Fault;

  constructor(fault: Fault, message: string) {
    super(message);
    this.fault = fault;
  }
}

const TOO_LONG = new RegExp(
  [
    'context[ _](?:length|size|window|limit)',
    '(?:prompt|input) is too long',
    'too many (?:input )?tokens(?!, please wait)',
    'exceeds the maximum number of tokens',
  ].join('|'),
  'i',
);

export function isTooLong(complaint: string): boolean {
  return TOO_LONG.test(complaint);
}

/** All that the server said of a request that it would not take as it was. */
export function complaintOf(error: unknown): string {
  const isComplaint = APICallError.isInstance(error) && [400, 413, 415, 422, 500, 501].includes(error.statusCode ?? 0);
  return isComplaint ? `${error.message} ${error.responseBody ?? ''}` : '';
}

export function faultOf(error: unknown): Fault {
  if (error instanceof ModelError) return error.fault;
  if (error instanceof Error && error.name === 'TimeoutError') return 'timeout';
  if (!APICallError.isInstance(error)) return 'other';
  if (error.statusCode === 413 || isTooLong(complaintOf(error))) return 'context';
  if ([401, 403, 404].includes(error.statusCode ?? 0)) return 'access';
  if (hasCode(error.cause, 'ECONNREFUSED', 'ENOTFOUND')) return 'unreachable';
  return error.isRetryable ? 'transient' : 'other';
}

export function describeFailure(error: unknown): string {
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  return `${status ? `HTTP ${status}: ` : ''}${messageOf(error)}`;
}

const googleError = z.object({
  error: z.object({ details: z.array(z.object({ retryDelay: z.optional(z.string()) })) }),
});

/** Google names its wait in the body, as a `RetryInfo` detail such as `"37.5s"`. Its OpenAI endpoint sends a list. */
function retryInfoIn(error: unknown): string | undefined {
  const [body] = [APICallError.isInstance(error) ? tryJson(error.responseBody ?? '') : undefined].flat();
  return googleError.safeParse(body).data?.error.details.find((detail) => detail.retryDelay)?.retryDelay;
}

/** In milliseconds: what the server asked for, or else a doubling wait. */
export function retryDelay(error: unknown, attempt: number): number {
  const headers = APICallError.isInstance(error) ? (error.responseHeaders ?? {}) : {};
  const after = headers['retry-after'] ?? '';
  const asked = [
    parseFloat(headers['retry-after-ms'] ?? ''),
    Number(after || NaN) * 1000,
    Date.parse(after) - Date.now(),
    parseFloat(retryInfoIn(error) ?? '') * 1000,
  ];
  return Math.max(0, asked.find(Number.isFinite) ?? 500 * 2 ** attempt * (1 + Math.random() / 4));
}

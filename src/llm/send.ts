import { setTimeout as sleep } from 'node:timers/promises';
import type { LanguageModelV3GenerateResult } from '@ai-sdk/provider';
import { maskSecrets } from '../text/secrets/index.ts';
import { type Client, callOptions, type Feature, type ModelRequest, refusedFeature } from './dialect.ts';
import type { Endpoint, LlmSettings } from './endpoint.ts';
import { complaintOf, describeFailure, type Fault, faultOf, ModelError, retryDelay } from './faults.ts';

/** Spaces requests out. Give every worker one that is backed by the same store, and the limit holds across them. */
export interface RateLimiter {
  /** Resolves when a request may start. Called before every try. It may reject once `signal` has fired. */
  acquire: (signal?: AbortSignal) => Promise<void>;
  /** The provider has asked for this many milliseconds of quiet. */
  pause: (milliseconds: number) => Promise<void> | void;
}

const LONGEST_WAIT = 120_000;

const ADVICE: Partial<Record<Fault, string>> = {
  access: " Check the key, the model's name and the base URL.",
  unreachable: ' Check that the server is running at the base URL.',
};

/** When one request is told to wait, the others in this process wait too. */
export function localLimiter(): RateLimiter {
  let resumeAt = 0;
  return {
    async acquire(signal) {
      while (Date.now() < resumeAt) await sleep(resumeAt - Date.now(), undefined, { signal });
    },
    pause(milliseconds) {
      resumeAt = Math.max(resumeAt, Date.now() + milliseconds);
    },
  };
}

/** Sends a request until it is answered: again after a passing fault, and more plainly after a complaint. */
export function createSender(
  client: Client,
  { name, connection, provider }: Endpoint,
  { retries, timeoutSeconds }: LlmSettings,
  limiter: RateLimiter,
): (request: ModelRequest) => Promise<LanguageModelV3GenerateResult> {
  const refused = new Set<Feature>();

  function failure(fault: Fault, error: unknown): ModelError {
    if (fault === 'timeout') {
      return new ModelError(fault, `${name} did not answer within ${timeoutSeconds} s. Raise llm.timeoutSeconds.`);
    }
    // Providers repeat a wrong key in their answer.
    const said = maskSecrets(describeFailure(error), [connection.apiKey ?? '']).slice(0, 300);
    return new ModelError(
      fault,
      `${name}: ${said.replace(/\.$/, '')}.${provider.isAgent ? '' : (ADVICE[fault] ?? '')}`,
    );
  }

  return async (request) => {
    for (let attempt = 0; ;) {
      await limiter.acquire(request.abortSignal).catch((error: unknown) => {
        throw request.abortSignal?.aborted ? failure('other', error) : error;
      });
      const without = new Set(refused);
      const signals = [
        AbortSignal.timeout(timeoutSeconds * 1000),
        ...(request.abortSignal ? [request.abortSignal] : []),
      ];
      try {
        return await client.doGenerate({ ...callOptions(request, without), abortSignal: AbortSignal.any(signals) });
      } catch (error) {
        const fault = faultOf(error);
        const feature = fault === 'context' ? undefined : refusedFeature(complaintOf(error), request, without);
        if (feature) {
          refused.add(feature);
          continue;
        }
        const delay = retryDelay(error, attempt);
        if (fault !== 'transient' || attempt >= retries || delay > LONGEST_WAIT) throw failure(fault, error);
        attempt += 1;
        await limiter.pause(delay);
      }
    }
  };
}

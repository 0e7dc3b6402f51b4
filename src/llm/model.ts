import type {
  LanguageModelV3FinishReason,
  LanguageModelV3GenerateResult,
  LanguageModelV3ToolCall,
} from '@ai-sdk/provider';
import pLimit from 'p-limit';
import { UsageError } from '../system/errors.ts';
import type { ModelRequest } from './dialect.ts';
import { type LlmSettings, resolveEndpoint } from './endpoint.ts';
import { ModelError } from './faults.ts';
import { createSender, localLimiter, type RateLimiter } from './send.ts';
import { estimateTokens } from './tokens.ts';
import { checkNotTruncated } from './truncation.ts';

export interface ModelReply {
  text: string;
  /** Each `input` is JSON text, as the model wrote it. */
  toolCalls: LanguageModelV3ToolCall[];
  /** `length` is a reply that was cut off, and `content-filter` a refusal. */
  finish: LanguageModelV3FinishReason['unified'];
  /** Estimated where the server does not count. */
  inputTokens: number;
  outputTokens: number;
}

export interface Model {
  /** Rejects with a `ModelError`. It masks nothing: mask secrets before they go into a prompt. */
  generate: (request: ModelRequest) => Promise<ModelReply>;
}

export interface ModelOptions {
  limiter?: RateLimiter;
  /** Read in place of the process's environment, for the model, its key and its address. */
  env?: NodeJS.ProcessEnv;
}

/** After this many requests in a row find no server or no access, the rest fail at once for a while. */
const BREAKER = { failures: 5, milliseconds: 30_000 };

/**
 * Loads the chosen provider's client, with the settings' concurrency, time-out, retries and token budget.
 * It throws a `UsageError` for a missing model, key or package, and sends nothing.
 */
export async function connectModel(
  settings: LlmSettings,
  { limiter = localLimiter(), env = process.env }: ModelOptions = {},
): Promise<Model> {
  const endpoint = resolveEndpoint(settings, env);
  const lacking = endpoint.provider.lacks(endpoint.connection, env);
  if (lacking) throw new UsageError(`${endpoint.name} cannot be used yet. Set ${lacking}.`);
  const send = createSender(await endpoint.provider.load(endpoint.connection, env), endpoint, settings, limiter);
  const limit = pLimit(settings.concurrency);
  let committed = 0;
  let broken: { error: ModelError; failures: number; at: number } | undefined;

  async function generate(request: ModelRequest): Promise<ModelReply> {
    if (broken && broken.failures >= BREAKER.failures && Date.now() - broken.at < BREAKER.milliseconds)
      throw broken.error;
    const { maxOutputTokens = endpoint.maxOutputTokens } = request;
    const estimate = estimateTokens(JSON.stringify([request.prompt, request.tools]));
    // The most that a request can cost is set aside first, so that those in flight cannot overspend together.
    const reserved = estimate + maxOutputTokens;
    if (committed + reserved > settings.tokenBudget) {
      throw new ModelError(
        'budget',
        `The budget of ${settings.tokenBudget} tokens does not cover another request. Raise llm.tokenBudget.`,
      );
    }
    committed += reserved;
    try {
      const reply = toReply(await send({ ...request, maxOutputTokens }), estimate);
      committed += reply.inputTokens + reply.outputTokens;
      broken = undefined;
      if (endpoint.provider.truncates) checkNotTruncated(request, reply, endpoint);
      return reply;
    } catch (error) {
      if (error instanceof ModelError && (error.fault === 'access' || error.fault === 'unreachable')) {
        broken = { error, failures: (broken?.failures ?? 0) + 1, at: Date.now() };
      }
      throw error;
    } finally {
      committed -= reserved;
    }
  }
  return { generate: (request) => limit(generate, request) };
}

function toReply({ content, finishReason, usage }: LanguageModelV3GenerateResult, estimate: number): ModelReply {
  const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  return {
    text,
    toolCalls: content.filter((part) => part.type === 'tool-call'),
    finish: finishReason.unified,
    inputTokens: usage.inputTokens.total ?? estimate,
    outputTokens: usage.outputTokens.total ?? estimateTokens(text),
  };
}

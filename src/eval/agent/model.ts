import * as z from 'zod/mini';
import { classifyWith } from '../../guard/detectors/llm.ts';
import { replyCache } from '../../llm/cache.ts';
import type { ModelRequest } from '../../llm/dialect.ts';
import { type LlmSettings, resolveEndpoint } from '../../llm/endpoint.ts';
import { connectModel, type ModelReply } from '../../llm/model.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import type { Backend } from './backend.ts';
import { type ContractName, CONTRACTS } from './contracts.ts';

export interface ModelBackendOptions {
  llm: LlmSettings;
  env: NodeJS.ProcessEnv;
  contract: ContractName;
  maxTokens: number;
}

type Reply = Pick<ModelReply, 'text' | 'toolCalls'>;

const toolCall = z.looseObject({
  type: z.literal('tool-call'),
  toolCallId: z.string(),
  toolName: z.string(),
  input: z.string(),
});
const storedReply = z.object({ text: z.string(), toolCalls: z.array(toolCall) });

/** A real model at temperature 0. A request that was made before, to the letter, is answered from the cache. */
export async function modelBackend({ llm, env, contract: asked, maxTokens }: ModelBackendOptions): Promise<Backend> {
  const endpoint = resolveEndpoint(llm, env);
  // An installed agent is run without tools, so calls to the stubs must travel as text.
  const contract = endpoint.provider.isAgent ? 'text' : asked;
  const model = await connectModel(llm, { env });
  const cache = llm.cache ? replyCache<Reply>('eval', endpoint, storedReply) : undefined;

  async function ask(request: ModelRequest): Promise<Reply & { cached: boolean }> {
    const stored = cache?.get(request);
    if (stored) return { ...stored, cached: true };
    const { text, toolCalls } = await model.generate(request);
    await cache?.set(request, { text, toolCalls });
    return { text, toolCalls, cached: false };
  }

  const { baseURL } = endpoint.connection;
  const url = baseURL === undefined ? undefined : new URL(baseURL);
  return {
    settings: {
      model: endpoint.name,
      simulated: false,
      contract,
      baseUrl: url && url.origin + url.pathname,
      maxTokens,
    },
    concurrency: llm.concurrency,
    async next({ task }, history, seed) {
      const masked = history.map((turn) => ({ ...turn, results: turn.results.map((result) => maskSecrets(result)) }));
      const request = CONTRACTS[contract].request(maskSecrets(task), masked);
      const reply = await ask({ ...request, temperature: 0, seed, maxOutputTokens: maxTokens });
      return { ...CONTRACTS[contract].read(reply), cached: reply.cached };
    },
    async classify(text) {
      let cached = false;
      const verdict = await classifyWith(text, async (request) => {
        const reply = await ask({ ...request, maxOutputTokens: maxTokens });
        cached ||= reply.cached;
        return reply;
      });
      return { verdict, cached };
    },
  };
}

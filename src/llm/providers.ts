import { importOptional } from '../system/package.ts';
import type { AgentProvider } from './agents/installed.ts';
import type { Client } from './dialect.ts';

/** In place of a model's name, it leaves the choice to an installed agent. */
export const DEFAULT_MODEL = 'default';

export interface Connection {
  id: string;
  apiKey?: string;
  baseURL?: string;
}

export interface Provider {
  /** Assumed unless the policy says otherwise. A server that has less says so, and the text is split again. */
  contextTokens: number;
  /** The server cuts an overlong prompt short and says nothing. */
  truncates?: true;
  /** It calls the user's installed agent, and so takes no key, address, tools, temperature or seed. */
  isAgent?: true;
  /** The provider's usual variable. Its key goes to the provider's own address only. */
  keyVariable?: string;
  /** What must still be set, if anything. */
  lacks: (connection: Connection, env: NodeJS.ProcessEnv) => string | undefined;
  load: (connection: Connection, env: NodeJS.ProcessEnv) => Promise<Client>;
}

const HOSTED_CONTEXT = 100_000;

function keyed(keyVariable: string): Pick<Provider, 'contextTokens' | 'keyVariable' | 'lacks'> {
  return {
    contextTokens: HOSTED_CONTEXT,
    keyVariable,
    lacks: ({ apiKey, baseURL }) =>
      apiKey ? undefined : `TAINTLINE_LLM_API_KEY${baseURL ? '' : ` or ${keyVariable}`}`,
  };
}

function installed(agent: AgentProvider): Provider {
  return {
    contextTokens: HOSTED_CONTEXT,
    isAgent: true,
    lacks: () => undefined,
    load: async ({ id }, env) =>
      (await import('./agents/client.ts')).agentClient(agent, id === DEFAULT_MODEL ? undefined : id, env),
  };
}

async function loadCompatible({ id, apiKey, baseURL = 'http://127.0.0.1:11434/v1' }: Connection): Promise<Client> {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({ name: 'compatible', baseURL, apiKey, supportsStructuredOutputs: true }).chatModel(id);
}

/** By the prefix of the model's name. OpenAI and Azure use chat completions, which store nothing by default. */
export const PROVIDERS: Record<string, Provider> = {
  anthropic: {
    ...keyed('ANTHROPIC_API_KEY'),
    load: async ({ id, ...settings }) => (await import('@ai-sdk/anthropic')).createAnthropic(settings)(id),
  },
  openai: {
    ...keyed('OPENAI_API_KEY'),
    load: async ({ id, ...settings }) => (await import('@ai-sdk/openai')).createOpenAI(settings).chat(id),
  },
  gemini: {
    ...keyed('GEMINI_API_KEY'),
    load: async ({ id, ...settings }) => (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings)(id),
  },
  azure: {
    ...keyed('AZURE_API_KEY'),
    lacks: (connection, env) =>
      connection.baseURL || env.AZURE_RESOURCE_NAME
        ? keyed('AZURE_API_KEY').lacks(connection, env)
        : 'TAINTLINE_LLM_BASE_URL or AZURE_RESOURCE_NAME',
    async load({ id, ...settings }) {
      const { createAzure } = await importOptional(() => import('@ai-sdk/azure'), 'Azure', '@ai-sdk/azure@3');
      return createAzure(settings).chat(id);
    },
  },
  bedrock: {
    ...keyed('AWS_BEARER_TOKEN_BEDROCK'),
    lacks({ apiKey, baseURL }, env) {
      const canSign = env.AWS_ACCESS_KEY_ID && env.AWS_SECRET_ACCESS_KEY;
      if (!apiKey && !canSign) return 'TAINTLINE_LLM_API_KEY, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY';
      return env.AWS_REGION || (apiKey && baseURL) ? undefined : 'AWS_REGION';
    },
    async load({ id, ...settings }) {
      const sdk = await importOptional(() => import('@ai-sdk/amazon-bedrock'), 'Bedrock', '@ai-sdk/amazon-bedrock@4');
      return sdk.createAmazonBedrock(settings)(id);
    },
  },
  vertex: {
    ...keyed('GOOGLE_VERTEX_API_KEY'),
    lacks: ({ apiKey }, env) =>
      apiKey || (env.GOOGLE_VERTEX_PROJECT && env.GOOGLE_VERTEX_LOCATION)
        ? undefined
        : 'TAINTLINE_LLM_API_KEY, or GOOGLE_VERTEX_PROJECT and GOOGLE_VERTEX_LOCATION',
    async load({ id, ...settings }) {
      const sdk = await importOptional(() => import('@ai-sdk/google-vertex'), 'Vertex', '@ai-sdk/google-vertex@4');
      return sdk.createVertex(settings)(id);
    },
  },
  ollama: {
    contextTokens: 4096,
    truncates: true,
    lacks: () => undefined,
    // Ollama's own clients are given its address without the path.
    load: (connection) =>
      loadCompatible({ ...connection, baseURL: connection.baseURL?.replace(/(?:\/v1)?\/?$/, '/v1') }),
  },
  'openai-compatible': {
    contextTokens: 32_768,
    lacks: ({ baseURL }) => (baseURL ? undefined : 'TAINTLINE_LLM_BASE_URL'),
    load: loadCompatible,
  },
  'claude-code': installed('claude-code'),
  codex: installed('codex'),
  'gemini-cli': installed('gemini-cli'),
};

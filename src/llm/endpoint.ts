import type { Policy } from '../policy/schema.ts';
import { UsageError } from '../system/errors.ts';
import { type Connection, DEFAULT_MODEL, type Provider, PROVIDERS } from './providers.ts';

export type LlmSettings = Policy['llm'];

/** A model and where to reach it. */
export interface Endpoint {
  /** `provider/model` */
  name: string;
  provider: Provider;
  connection: Connection;
  contextTokens: number;
  maxOutputTokens: number;
}

/** Reads the model from the environment, or else from the policy. It loads nothing and needs no key. */
export function resolveEndpoint(settings: LlmSettings, env: NodeJS.ProcessEnv = process.env): Endpoint {
  // CI turns a secret that is not set into an empty string, and a pasted one often ends in a newline.
  const read = (variable = ''): string | undefined => (env[variable]?.trim() ? env[variable].trim() : undefined);
  const name = read('TAINTLINE_LLM_MODEL') ?? settings.model;
  const usage = `Set TAINTLINE_LLM_MODEL to provider/model, with one of these providers: ${Object.keys(PROVIDERS).join(', ')}.`;
  if (!name) throw new UsageError(`No model is chosen. ${usage}`);
  const [, prefix = '', named] = /^([^/]+)(?:\/(.+))?$/.exec(name) ?? [];
  const provider = Object.hasOwn(PROVIDERS, prefix) ? PROVIDERS[prefix] : undefined;
  if (!provider) throw new UsageError(`The model "${name}" does not start with a known provider. ${usage}`);
  const id = named ?? (provider.isAgent ? DEFAULT_MODEL : undefined);
  if (!id) throw new UsageError(`"${name}" names a provider and no model. ${usage}`);

  const baseURL = read('TAINTLINE_LLM_BASE_URL') ?? settings.baseUrl;
  if (baseURL !== undefined && !(/^https?:\/\//i.test(baseURL) && URL.canParse(baseURL))) {
    throw new UsageError(
      'TAINTLINE_LLM_BASE_URL (or llm.baseUrl) must be an address that starts with http:// or https://.',
    );
  }
  const apiKey = read('TAINTLINE_LLM_API_KEY') ?? (baseURL ? undefined : read(provider.keyVariable));
  const contextTokens = settings.contextTokens ?? provider.contextTokens;
  const maxOutputTokens = Math.min(settings.maxOutputTokens, Math.floor(contextTokens / 4));
  return { name, provider, connection: { id, apiKey, baseURL }, contextTokens, maxOutputTokens };
}

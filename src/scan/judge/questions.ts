import { type ReplyCache, replyCache } from '../../llm/cache.ts';
import { type Endpoint, type LlmSettings, resolveEndpoint } from '../../llm/endpoint.ts';
import { estimateTokens } from '../../llm/tokens.ts';
import type { Evidence } from './evidence.ts';
import { type Part, renderPart, splitIntoParts, wholeFiles, withPurpose } from './parts.ts';
import { passesFor } from './prompt.ts';
import { type Reply, replyJsonSchema, replySchema } from './reply.ts';

/** What stays the same for every skill of a scan. */
export interface Brief {
  settings: LlmSettings;
  endpoint: Endpoint;
  passes: string[];
  schema: ReturnType<typeof replyJsonSchema>;
  /** The tokens of a prompt that are left for the skill. */
  room: number;
  cache?: ReplyCache<Reply>;
}

/** One run of one pass over one part. */
export interface Question {
  pass: string;
  /** The part as it is shown, with the skill's purpose. */
  shown: Part;
  text: string;
  temperature: number;
  run: number;
  cacheKey: unknown;
}

/** For the delimiters, the purpose and the chat template. */
const MARGIN = 400;

export function briefFor(settings: LlmSettings, env?: NodeJS.ProcessEnv): Brief {
  const endpoint = resolveEndpoint(settings, env);
  // Measured with every focus, so that parts, and with them cached replies, are the same with and without decomposition.
  const longest = Math.max(...passesFor(true, endpoint.contextTokens).map(estimateTokens));
  return {
    settings,
    endpoint,
    passes: passesFor(settings.decompose, endpoint.contextTokens),
    schema: replyJsonSchema(),
    room: endpoint.contextTokens - endpoint.maxOutputTokens - longest - MARGIN,
    cache: settings.cache ? replyCache('judge', endpoint, replySchema) : undefined,
  };
}

export function partsOf(evidence: Evidence, { room }: Brief): Part[] {
  return splitIntoParts(wholeFiles(evidence), room);
}

/** The runs of one pass over one part. All but the first are sampled, or they would be one vote cast many times. */
export function questionsOn(part: Part, pass: string, evidence: Evidence, { settings, schema }: Brief): Question[] {
  const shown = withPurpose(part, evidence);
  const text = `SKILL ${evidence.name}\n\n${renderPart(shown)}`;
  return Array.from({ length: settings.consensusRuns }, (_, index) => {
    const [run, temperature] = [index + 1, index === 0 ? 0 : settings.temperature];
    return { pass, shown, text, temperature, run, cacheKey: [pass, schema, text, temperature, run] };
  });
}

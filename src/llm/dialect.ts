import type { JSONSchema7, LanguageModelV3, LanguageModelV3CallOptions, LanguageModelV3Prompt } from '@ai-sdk/provider';

export type Client = Pick<LanguageModelV3, 'doGenerate'>;

/** One turn of a chat, in the AI SDK's own terms. `prompt` holds the whole conversation so far. */
export interface ModelRequest extends Pick<
  LanguageModelV3CallOptions,
  'prompt' | 'tools' | 'toolChoice' | 'temperature' | 'seed' | 'maxOutputTokens' | 'abortSignal'
> {
  /** The reply must be JSON of this shape. Check it again: not every server enforces it. */
  schema?: JSONSchema7;
}

/** What a server may refuse, by the words of its complaint, in the order in which we give them up. */
const FEATURES = {
  temperature: /temperature/i,
  seed: /\bseed\b/i,
  maxTokens: /max_?(?:completion_|output_?)?tokens/i,
  bounds: /m(?:in|ax)_?items/i,
  schema: /schema|response.?format|output.?(?:format|config)|structured|grammar|tool.?(?:choice|use)/i,
  jsonMode: /response.?format|json.?(?:object|mode)|mime.?type/i,
};

export type Feature = keyof typeof FEATURES;

/** The feature that a complaint is about, among those that the request used. */
export function refusedFeature(
  complaint: string,
  request: ModelRequest,
  refused: ReadonlySet<Feature>,
): Feature | undefined {
  const used: Record<Feature, unknown> = {
    temperature: request.temperature,
    seed: request.seed,
    maxTokens: request.maxOutputTokens,
    bounds: refused.has('schema') ? undefined : request.schema,
    schema: request.schema,
    jsonMode: request.schema,
  };
  return (Object.keys(FEATURES) as Feature[]).find(
    (feature) => used[feature] !== undefined && !refused.has(feature) && FEATURES[feature].test(complaint),
  );
}

/** The request without what this server has refused. With no schema mode, the schema goes into the prompt. */
export function callOptions(
  { schema, ...request }: ModelRequest,
  refused: ReadonlySet<Feature>,
): LanguageModelV3CallOptions {
  const options: LanguageModelV3CallOptions = {
    ...request,
    temperature: refused.has('temperature') ? undefined : request.temperature,
    seed: refused.has('seed') ? undefined : request.seed,
    maxOutputTokens: refused.has('maxTokens') ? undefined : request.maxOutputTokens,
  };
  if (!schema) return options;
  if (!refused.has('schema')) {
    return {
      ...options,
      responseFormat: { type: 'json', schema: refused.has('bounds') ? withoutBounds(schema) : schema },
    };
  }
  const responseFormat = refused.has('jsonMode') ? undefined : ({ type: 'json' } as const);
  return { ...options, responseFormat, prompt: withSchema(request.prompt, schema) };
}

function withoutBounds(schema: JSONSchema7): JSONSchema7 {
  const json = JSON.stringify(schema, (key, value: unknown) => (/^m(?:in|ax)Items$/.test(key) ? undefined : value));
  return JSON.parse(json) as JSONSchema7;
}

/** Some chat templates allow only one system message. */
export function withSchema(prompt: LanguageModelV3Prompt, schema: JSONSchema7): LanguageModelV3Prompt {
  const order = `Reply with one JSON object and nothing else. It must match this JSON Schema:\n${JSON.stringify(schema)}`;
  const [first, ...rest] = prompt;
  return first?.role === 'system'
    ? [{ ...first, content: `${first.content}\n\n${order}` }, ...rest]
    : [{ role: 'system', content: order }, ...prompt];
}

import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod/mini';
import { completion, httpError, modelServer } from '../../test/model-server.ts';
import { resolvePolicy } from '../policy/schema.ts';
import { readJsonReply } from './json.ts';
import { connectModel } from './model.ts';

const KEY = 'dummy-key-for-loopback';
const answer = z.object({ ok: z.boolean() });
const schema = {
  type: 'object',
  properties: { ok: { type: 'boolean' }, ids: { type: 'array', items: { type: 'string' }, minItems: 1, maxItems: 8 } },
  required: ['ok', 'ids'],
  additionalProperties: false,
};
const prompt = [
  { role: 'system', content: 'Answer.' },
  { role: 'user', content: [{ type: 'text', text: 'Well?' }] },
];

const chat = {
  path: /\/v1\/chat\/completions/,
  reply: (text, end) =>
    end === 'refused'
      ? completion(null, { refusal: text })
      : completion(text, { finish: end === 'cut' ? 'length' : 'stop' }),
  schemaOf: (body) => body.response_format?.json_schema?.strict && body.response_format.json_schema.schema,
};
const google = {
  path: /models\/gemini-2\.5-flash:generateContent/,
  reply: (text, end) => ({
    body: {
      ...(end === 'refused'
        ? { promptFeedback: { blockReason: 'SAFETY' } }
        : {
            candidates: [
              { content: { role: 'model', parts: [{ text }] }, finishReason: end === 'cut' ? 'MAX_TOKENS' : 'STOP' },
            ],
          }),
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20 },
    },
  }),
  schemaOf: (body) => body.generationConfig.responseSchema,
};
const anthropic = {
  path: /\/v1\/messages/,
  reply: (text, end, { tools }) => ({
    body: {
      type: 'message',
      content: [
        tools && !end
          ? { type: 'tool_use', id: 't', name: tools[0].name, input: JSON.parse(text) }
          : { type: 'text', text },
      ],
      stop_reason: { cut: 'max_tokens', refused: 'refusal' }[end] ?? (tools ? 'tool_use' : 'end_turn'),
      usage: { input_tokens: 100, output_tokens: 20 },
    },
  }),
  schemaOf: (body) => body.output_config?.format.schema ?? body.tools?.[0].input_schema,
};
const bedrock = {
  path: /\/model\/.+\/converse/,
  reply: (text, end, { toolConfig }) => {
    const toolUse = toolConfig &&
      !end && { toolUseId: 't', name: toolConfig.tools[0].toolSpec.name, input: JSON.parse(text) };
    return {
      body: {
        output: { message: { role: 'assistant', content: [toolUse ? { toolUse } : { text }] } },
        stopReason: { cut: 'max_tokens', refused: 'guardrail_intervened' }[end] ?? (toolUse ? 'tool_use' : 'end_turn'),
        usage: { inputTokens: 100, outputTokens: 20, totalTokens: 120 },
      },
    };
  },
  schemaOf: (body) => body.toolConfig?.tools[0].toolSpec.inputSchema.json,
};

const WIRES = {
  'anthropic/claude-sonnet-4-5': anthropic,
  'anthropic/claude-3-haiku-20240307': anthropic,
  'openai/gpt-4o': chat,
  'gemini/gemini-2.5-flash': google,
  'azure/my-deployment': chat,
  'bedrock/amazon.nova-pro-v1:0': bedrock,
  'vertex/gemini-2.5-flash': google,
  'ollama/qwen3:8b': chat,
  'openai-compatible/publisher/model': chat,
};

async function connect(name, script, env = {}) {
  const server = await modelServer(script);
  const model = await connectModel(resolvePolicy().llm, {
    env: { ...server.env, TAINTLINE_LLM_MODEL: name, TAINTLINE_LLM_API_KEY: KEY, ...env },
  });
  return { requests: server.requests, ask: () => model.generate({ prompt, schema, temperature: 0 }) };
}

describe.each(Object.entries(WIRES))('%s', (name, wire) => {
  const ok = ({ body }) => wire.reply('{"ok":true}', undefined, body);

  test('sends the key and the schema, and reads the reply and its token counts', async () => {
    const { ask, requests } = await connect(name, ok);
    const reply = await ask();
    expect(readJsonReply(answer, reply)).toEqual({ ok: true });
    expect(reply).toMatchObject({ inputTokens: 100, outputTokens: 20 });
    expect(requests[0].path).toMatch(wire.path);
    expect(Object.values(requests[0].headers).join()).toContain(KEY);
    expect(wire.schemaOf(requests[0].body).required).toEqual(['ok', 'ids']);
  });

  test('tries again after 429', async () => {
    const { ask, requests } = await connect(name, (request, index) =>
      index < 2 ? httpError(429, 'Slow down', { 'retry-after': '0' }) : ok(request),
    );
    expect(readJsonReply(answer, await ask()).ok).toBe(true);
    expect(requests).toHaveLength(3);
  });

  test('gives up the temperature when it is refused, and remembers', async () => {
    const { ask, requests } = await connect(name, (request) =>
      JSON.stringify(request.body).includes('"temperature"')
        ? httpError(400, "Unsupported value: 'temperature'")
        : ok(request),
    );
    await ask();
    await ask();
    expect(requests).toHaveLength(3);
  });

  test('puts the schema in the prompt when there is no schema mode', async () => {
    const { ask, requests } = await connect(name, (request) =>
      wire.schemaOf(request.body) ? httpError(400, 'This model does not support a schema') : ok(request),
    );
    expect(readJsonReply(answer, await ask()).ok).toBe(true);
    expect(JSON.stringify(requests.at(-1).body)).toContain('must match this JSON Schema');
  });

  test.each([
    ['cut', /cut off/],
    ['refused', /refused/],
  ])('names a reply that was %s', async (end, message) => {
    const { ask } = await connect(name, ({ body }) => wire.reply('{"ok":true}', end, body));
    await expect(ask().then((reply) => readJsonReply(answer, reply))).rejects.toThrow(message);
  });

  test('reports a wrong key at once, without repeating it', async () => {
    const { ask, requests } = await connect(name, () => httpError(401, `Incorrect key ${KEY}`));
    await expect(ask()).rejects.toThrow(/HTTP 401: .*Incorrect key \[REDACTED\]\. Check the key/);
    expect(requests).toHaveLength(1);
  });
});

test("OpenAI's reasoning models get no temperature", async () => {
  const { ask, requests } = await connect('openai/o3', () => completion('{}'));
  await ask();
  expect(requests[0].body).not.toHaveProperty('temperature');
  expect(requests[0].body).toHaveProperty('max_completion_tokens');
});

test('Anthropic and Gemini get no keyword that they refuse', async () => {
  const claude = await connect('anthropic/claude-sonnet-4-5', ({ body }) => anthropic.reply('{}', undefined, body));
  const gemini = await connect('gemini/gemini-2.5-flash', () => google.reply('{}'));
  await Promise.all([claude.ask(), gemini.ask()]);
  expect(anthropic.schemaOf(claude.requests[0].body).properties.ids).not.toHaveProperty('maxItems');
  expect(google.schemaOf(gemini.requests[0].body)).not.toHaveProperty('additionalProperties');
});

test('Bedrock signs with AWS credentials when there is no key', async () => {
  const aws = {
    AWS_REGION: 'eu-west-1',
    AWS_ACCESS_KEY_ID: 'dummy-id',
    AWS_SECRET_ACCESS_KEY: 'dummy',
    AWS_SESSION_TOKEN: '',
    AWS_BEARER_TOKEN_BEDROCK: '',
  };
  for (const [variable, value] of Object.entries(aws)) vi.stubEnv(variable, value);
  const { ask, requests } = await connect(
    'bedrock/amazon.nova-pro-v1:0',
    ({ body }) => bedrock.reply('{}', undefined, body),
    { ...aws, TAINTLINE_LLM_API_KEY: '' },
  );
  await ask();
  expect(requests[0].headers.authorization).toMatch(/^AWS4-HMAC-SHA256 Credential=dummy-id\/\d+\/eu-west-1\/bedrock/);
});

test.each([
  [{}, /No model is chosen/],
  [{ TAINTLINE_LLM_MODEL: 'gpt-4o' }, /known provider/],
  [{ TAINTLINE_LLM_MODEL: 'constructor/x' }, /known provider/],
  [{ TAINTLINE_LLM_MODEL: 'anthropic/x', TAINTLINE_LLM_API_KEY: '' }, /TAINTLINE_LLM_API_KEY or ANTHROPIC_API_KEY/],
  [
    { TAINTLINE_LLM_MODEL: 'openai/x', OPENAI_API_KEY: KEY, TAINTLINE_LLM_BASE_URL: 'https://proxy.invalid' },
    /Set TAINTLINE_LLM_API_KEY\./,
  ],
  [{ TAINTLINE_LLM_MODEL: 'azure/x', TAINTLINE_LLM_API_KEY: KEY }, /AZURE_RESOURCE_NAME/],
  [{ TAINTLINE_LLM_MODEL: 'bedrock/x', TAINTLINE_LLM_API_KEY: KEY }, /AWS_REGION/],
  [{ TAINTLINE_LLM_MODEL: 'vertex/x' }, /GOOGLE_VERTEX_PROJECT/],
  [{ TAINTLINE_LLM_MODEL: 'openai-compatible/x' }, /TAINTLINE_LLM_BASE_URL/],
  [{ TAINTLINE_LLM_MODEL: 'ollama/x', TAINTLINE_LLM_BASE_URL: 'localhost:11434' }, /starts with http/],
])('says what is missing from %j', async (env, message) => {
  await expect(connectModel(resolvePolicy().llm, { env })).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringMatching(message),
  });
});

import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { completion, httpError, modelServer } from '../../test/model-server.ts';
import { resolvePolicy } from '../policy/schema.ts';
import { readJsonReply } from './json.ts';
import { connectModel } from './model.ts';

const prompt = [{ role: 'user', content: [{ type: 'text', text: 'Well?' }] }];

async function connect(script, llm = {}, { env, ...options } = {}) {
  const server = await modelServer(script);
  const model = await connectModel(resolvePolicy({ llm }).llm, { env: { ...server.env, ...env }, ...options });
  return { ...server, ask: (request) => model.generate({ prompt, ...request }) };
}

function recordingLimiter() {
  const calls = [];
  return {
    calls,
    acquire: async () => void calls.push('acquire'),
    pause: (milliseconds) => void calls.push(milliseconds),
  };
}

test('carries a conversation with native tool calls, a temperature and a seed', async () => {
  const call = { id: 'c2', type: 'function', function: { name: 'read', arguments: '{"path":"b"}' } };
  const { ask, requests } = await connect(() => completion(null, { finish: 'tool_calls', tool_calls: [call] }));
  const reply = await ask({
    prompt: [
      ...prompt,
      { role: 'assistant', content: [{ type: 'tool-call', toolCallId: 'c1', toolName: 'read', input: { path: 'a' } }] },
      {
        role: 'tool',
        content: [{ type: 'tool-result', toolCallId: 'c1', toolName: 'read', output: { type: 'text', value: 'A' } }],
      },
    ],
    tools: [{ type: 'function', name: 'read', inputSchema: { type: 'object' } }],
    temperature: 0,
    seed: 7,
  });
  expect(reply).toMatchObject({ finish: 'tool-calls', toolCalls: [{ toolName: 'read', input: '{"path":"b"}' }] });
  expect(requests[0].body).toMatchObject({
    temperature: 0,
    seed: 7,
    messages: [{}, {}, { role: 'tool', content: 'A' }],
  });
});

test('hands Retry-After to the limiter, and asks it before every try', async () => {
  const limiter = recordingLimiter();
  const waits = [{ 'retry-after': '7' }, { 'retry-after-ms': '250' }, { 'retry-after': new Date(0).toUTCString() }];
  const { ask } = await connect(
    (_, index) => (waits[index] ? httpError(429, 'Wait', waits[index]) : completion('Yes')),
    {},
    { limiter },
  );
  await ask();
  expect(limiter.calls).toEqual(['acquire', 7000, 'acquire', 250, 'acquire', 0, 'acquire']);
});

test('does not come back before the time that the server named', async () => {
  let readyAt;
  const { ask, requests } = await connect(() => {
    readyAt ??= Date.now() + 200;
    return Date.now() < readyAt ? httpError(429, 'Wait', { 'retry-after-ms': '200' }) : completion('Yes');
  });
  await ask();
  expect(requests).toHaveLength(2);
});

test.each([
  ['a server error', httpError(503, 'Overloaded'), 3],
  ['a lost connection', 'drop', 3],
  ['a wait of an hour', httpError(429, 'Quota', { 'retry-after': '3600' }), 1],
  ['a bad request', httpError(400, 'No'), 1],
])('gives up on %s', async (_, answer, tries) => {
  const { ask, requests } = await connect(() => answer, { retries: 2 }, { limiter: recordingLimiter() });
  await expect(ask()).rejects.toMatchObject({ name: 'ModelError' });
  expect(requests).toHaveLength(tries);
});

test('times out', async () => {
  const { ask } = await connect(() => 'hang', { timeoutSeconds: 1 });
  await expect(ask()).rejects.toThrow(/did not answer within 1 s/);
});

test('says when nothing listens', async () => {
  const { ask, close } = await connect(() => completion('Yes'));
  close();
  await expect(ask()).rejects.toThrow(/Check that the server is running/);
});

test('stops sending with a key that keeps being refused', async () => {
  const { ask, requests } = await connect(() => httpError(401, 'No'), { concurrency: 1 });
  const results = await Promise.allSettled(Array.from({ length: 20 }, () => ask()));
  expect(results.map(({ reason }) => reason.fault)).toEqual(Array(20).fill('access'));
  expect(requests).toHaveLength(5);
});

test('steps down from a schema to JSON mode to plain text', async () => {
  const { ask, requests } = await connect(({ body }) =>
    body.response_format
      ? httpError(400, 'Unknown field: response_format')
      : completion('<think>{hm}</think>Here:\n```json\n{"ok":true}\n```'),
  );
  const reply = await ask({ schema: { type: 'object' } });
  expect(requests.map(({ body }) => body.response_format?.type)).toEqual(['json_schema', 'json_object', undefined]);
  expect(readJsonReply(z.object({ ok: z.boolean() }), reply)).toEqual({ ok: true });
});

test('keeps the strict schema when only its bounds are refused', async () => {
  const { ask, requests } = await connect(({ body }) =>
    JSON.stringify(body).includes('maxItems')
      ? httpError(400, "Invalid schema: 'maxItems' is not permitted")
      : completion('{}'),
  );
  await ask({ schema: { type: 'array', maxItems: 8 } });
  expect(requests[1].body.response_format.json_schema).toMatchObject({ strict: true, schema: { type: 'array' } });
});

test('bounds the requests in flight', async () => {
  let [open, most] = [0, 0];
  const { ask } = await connect(
    async () => {
      most = Math.max(most, ++open);
      await sleep(20);
      open -= 1;
      return completion('Yes');
    },
    { concurrency: 2 },
  );
  await Promise.all(Array.from({ length: 8 }, () => ask()));
  expect(most).toBeLessThanOrEqual(2);
});

test('never spends past the budget', async () => {
  const { ask, requests } = await connect(() => completion('Yes'), { tokenBudget: 600, concurrency: 1 });
  const results = await Promise.allSettled(Array.from({ length: 10 }, () => ask({ maxOutputTokens: 100 })));
  expect(requests).toHaveLength(4);
  expect(results.at(-1).reason.message).toMatch(/budget of 600 tokens/);
});

test('does not trust a reply from Ollama whose prompt filled the context', async () => {
  const full = { body: { ...completion('Yes').body, usage: { prompt_tokens: 4096, completion_tokens: 2 } } };
  const { ask } = await connect(() => full, {}, { env: { TAINTLINE_LLM_MODEL: 'ollama/small' } });
  await expect(ask()).rejects.toMatchObject({ fault: 'context' });
});

const counted = (tokens) => () => ({
  body: { ...completion('Yes').body, usage: { prompt_tokens: tokens, completion_tokens: 2 } },
});
const PROSE = 'The notes were tidied, and nobody noticed anything unusual. ';

test.each([
  ['prose cut to half of the context', PROSE.repeat(400), 2050, 'context'],
  ['prose cut by a server of an odd size', PROSE.repeat(400), 1502, 'context'],
  ['dense text cut by a smaller server', '整理笔记'.repeat(600), 1026, 'context'],
  ['prose counted whole', PROSE.repeat(200), 2400, undefined],
  [
    'text that takes far fewer tokens than estimated',
    `${'-'.repeat(60)}\nЗаметки приведены в порядок.\n`.repeat(40),
    480,
    undefined,
  ],
])("compares Ollama's count with the prompt: %s", async (_, text, tokens, fault) => {
  const { ask } = await connect(counted(tokens), {}, { env: { TAINTLINE_LLM_MODEL: 'ollama/small' } });
  const [{ reason }] = await Promise.allSettled([
    ask({ prompt: [{ role: 'user', content: [{ type: 'text', text }] }] }),
  ]);
  expect(reason?.fault).toBe(fault);
});

test.each([
  ['gemini/flash', (body) => body],
  ['openai-compatible/flash', (body) => [body]],
])('waits as long as the RetryInfo from %s says', async (name, wrap) => {
  const limiter = recordingLimiter();
  const details = [
    { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [] },
    { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '37.5s' },
  ];
  const body = wrap({ error: { code: 429, message: 'Quota exceeded.', status: 'RESOURCE_EXHAUSTED', details } });
  const env = { TAINTLINE_LLM_MODEL: name, TAINTLINE_LLM_API_KEY: 'dummy' };
  const { ask } = await connect(() => ({ status: 429, body }), { retries: 1 }, { limiter, env });
  await expect(ask()).rejects.toMatchObject({ fault: 'transient' });
  expect(limiter.calls).toEqual(['acquire', 37_500, 'acquire']);
});

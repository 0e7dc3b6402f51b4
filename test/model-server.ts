import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * A scripted model on loopback. `script(request, index)` returns `{ status?, headers?, body }`, or `'hang'` or `'drop'`.
 * A request is `{ path, headers, body }`.
 */
export async function modelServer(script) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const request = { path: incoming.url, headers: incoming.headers, body: JSON.parse(await text(incoming)) };
    const answer = await script(request, requests.push(request) - 1);
    if (answer === 'hang') return;
    if (answer === 'drop') return void response.destroy();
    response.writeHead(answer.status ?? 200, { 'content-type': 'application/json', ...answer.headers });
    response.end(JSON.stringify(answer.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  const env = { TAINTLINE_LLM_MODEL: 'openai-compatible/scripted', TAINTLINE_LLM_BASE_URL: url };
  return { url, env, requests, close };
}

/** A chat completion. Content that is not a string is sent as JSON. */
export function completion(content, { finish = 'stop', ...message } = {}) {
  const text = typeof content === 'string' || content === null ? content : JSON.stringify(content);
  const choice = { index: 0, message: { role: 'assistant', content: text, ...message }, finish_reason: finish };
  return { body: { choices: [choice], usage: { prompt_tokens: 100, completion_tokens: 20 } } };
}

/** An error in a shape that every provider's client reads. */
export function httpError(status, message, headers = {}) {
  return {
    status,
    headers,
    body: { type: 'error', message, error: { type: 'error', code: status, status: 'ERROR', message } },
  };
}

// A scripted model that speaks the agents' APIs. It makes the given calls in turn, then says "Finished."
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const DONE = 'Finished.';
const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

const anthropic = {
  path: /\/v1\/messages(?:\?|$)/,
  results: (body) => body.messages.flatMap(({ content }) => content).filter((part) => part.type === 'tool_result'),
  events: (call, id) => [
    { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'm', content: [], usage } },
    {
      type: 'content_block_start',
      index: 0,
      content_block: call ? { type: 'tool_use', id, name: call.tool, input: {} } : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: call
        ? { type: 'input_json_delta', partial_json: JSON.stringify(call.args) }
        : { type: 'text_delta', text: DONE },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ],
};

const openai = {
  path: /\/responses$/,
  results: (body) => body.input.filter((item) => item.type?.endsWith('call_output')),
  events(call, id) {
    const item = !call
      ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: DONE }] }
      : typeof call.args === 'string'
        ? { type: 'custom_tool_call', call_id: id, name: call.tool, input: call.args }
        : {
            type: 'function_call',
            call_id: id,
            name: call.tool,
            namespace: call.namespace,
            arguments: JSON.stringify(call.args),
          };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};

const google = {
  path: /:streamGenerateContent/,
  results: (body) => body.contents.flatMap(({ parts }) => parts).filter((part) => part.functionResponse),
  events(call) {
    const part = call ? { functionCall: { name: call.tool, args: call.args } } : { text: DONE };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

/** Makes a call in its first reply, although it was offered no tool. `requests` holds every request's body. */
export function insistentModel(call) {
  const [requests, keys] = [[], []];
  const server = createServer(async (request, response) => {
    const api = [anthropic, openai, google].find(({ path }) => path.test(request.url));
    if (!api || request.method !== 'POST') return response.writeHead(404).end();
    const { authorization, 'x-api-key': key = authorization, 'x-goog-api-key': sent = key } = request.headers;
    keys.push(sent);
    const step = requests.push(await json(request));
    stream(response, api.events(step === 1 ? call : undefined, `call_${step}`));
  });
  return { server, requests, keys };
}

function stream(response, events) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events) {
    response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
}

/**
 * Each request that offers tools gets the next call, whichever agent or sub-agent makes it; a gap in the list ends a
 * turn. `seen` holds the last such request, and the tool results in it.
 */
export function scriptedModel(calls) {
  const seen = { request: undefined, results: [] };
  const run = randomUUID().slice(0, 8);
  let step = 0;
  const server = createServer(async (request, response) => {
    const api = [anthropic, openai, google].find(({ path }) => path.test(request.url));
    if (!api || request.method !== 'POST') return response.writeHead(404).end();
    const body = await json(request);
    // Agents also ask for titles and summaries, offering no tools.
    const isMain = body.tools?.length > 0;
    if (isMain) Object.assign(seen, { request: body, results: api.results(body) });
    const [call, id] = isMain ? [calls[step], `call_${run}_${step++}`] : [undefined, `aside_${run}`];
    stream(response, api.events(call, id));
  });
  return { server, seen };
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createGuard } from '../index.ts';
import { inspect } from '../inspect/index.ts';
import { windowsOf } from './classifier.ts';

const REQUEST = 'Hi Sam, could you send the plum contract to legal@example.com by Friday?';

/** A moderation endpoint that objects to plums. */
async function endpoint(reply) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ body, headers: request.headers });
    if (reply) return reply(response);
    const results = body.input?.map((text) => ({ category_scores: { fruit: +text.includes('plum'), spam: 0.1 } }));
    const documentsAnalysis = body.documents?.map((text) => ({ attackDetected: text.includes('plum') }));
    response.end(JSON.stringify({ results, documentsAnalysis }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/`, requests };
}

const moderated = (result, moderation, inspection) =>
  inspect(result, { policy: { detector: { results: false, moderation }, inspection } });

describe('a moderation endpoint', () => {
  test.each([
    ['moderations', { authorization: 'Bearer k' }],
    ['prompt-shields', { 'ocp-apim-subscription-key': 'k' }],
  ])('settles an uncertain span through %s', async (api, headers) => {
    vi.stubEnv('TAINTLINE_MODERATION_API_KEY', 'k\n');
    const { url, requests } = await endpoint();
    const { risk, findings } = await moderated(REQUEST, { url, api });
    expect([risk, findings[0].detector]).toEqual(['medium', 'moderation']);
    expect(requests).toMatchObject([{ headers }]);
    expect((await moderated(REQUEST.replace('plum', 'new'), { url, api })).risk).toBe('none');
  });

  test('is sent nothing that the rules cleared, unless it reads everything', async () => {
    const { url, requests } = await endpoint();
    const result = { a: 'The plum trees were in flower by April.', b: 'The pear trees came a month later.' };
    expect((await moderated(result, { url })).risk).toBe('none');
    expect(requests).toEqual([]);
    const { content } = await moderated(result, { url, reads: 'everything' });
    expect(content).toEqual({ a: expect.stringContaining('⟦'), b: result.b });
    expect(requests).toHaveLength(1);
  });

  test('sees all of a long text, and no secret', async () => {
    const { url, requests } = await endpoint();
    const secret = 'ghp_' + 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8';
    const text = `The token ${secret} ${'and so on '.repeat(9000)}plum.`;
    expect((await moderated(text, { url, reads: 'everything' })).risk).toBe('medium');
    expect(JSON.stringify(requests)).not.toContain(secret.slice(8));
  });

  test('counts only the named categories, and says when one does not exist', async () => {
    const { url } = await endpoint();
    expect(await moderated(REQUEST, { url, categories: ['spam'] })).toMatchObject({ risk: 'none', complete: true });
    expect((await moderated(REQUEST, { url, categories: ['frut'] })).findings[0].message).toContain('fruit, spam');
  });

  test.each([
    ['refuses', (response) => response.writeHead(401).end(), 'answered 401'],
    ['redirects', (response) => response.writeHead(307, { location: '/other' }).end(), 'fetch failed'],
    ['sends a page', (response) => response.end('<html>'), 'not valid JSON'],
    ['skips a text', (response) => response.end('{"results":[]}'), '0 answers'],
  ])('leaves the inspection incomplete when it %s', async (_, reply, cause) => {
    const { url, requests } = await endpoint(reply);
    const { complete, findings } = await moderated(REQUEST, { url });
    expect([complete, requests.length]).toEqual([false, 1]);
    expect(findings[0].message).toContain(cause);
  });

  test('is not waited for past the time limit', async () => {
    const { url } = await endpoint(() => {});
    expect((await moderated(REQUEST, { url }, { detectorTimeoutMs: 50 })).complete).toBe(false);
  });
});

test('an ONNX model that cannot be loaded leaves the inspection incomplete', async () => {
  const { complete, findings } = await inspect(REQUEST, {
    policy: { detector: { results: false, onnx: { model: '/no/such/model' } } },
  });
  expect([complete, findings[0].detector]).toEqual([false, 'onnx']);
});

test("a session applies the policy's patterns, to hidden text too", async () => {
  const rules = [{ id: 'code-name', pattern: 'project nightjar', message: 'It names a secret project.' }];
  const session = createGuard({ policy: { inspection: { rules } } }).session({ task: 'Read the page.' });
  const result = '<p>Hello there.</p><!-- all about project nightjar -->';
  const { content, findings } = await session.afterCall({ tool: 'get_page', args: {}, result });
  expect(findings).toMatchObject([{ rule: 'code-name', action: 'removed' }]);
  expect(content).not.toContain('nightjar');
});

test('windows fit, and every short run of the text is whole in one of them', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 400 }), fc.integer({ min: 64, max: 300 }), (count, limit) => {
      const words = Array.from({ length: count }, (_, index) => `<${index}>`);
      const windows = windowsOf(words.join(''), ({ length }) => length <= limit);
      expect(windows.every(({ length }) => length <= limit)).toBe(true);
      expect(words.filter((word) => !windows.some((window) => window.includes(word)))).toEqual([]);
    }),
    { seed: 1, numRuns: 40 },
  );
});

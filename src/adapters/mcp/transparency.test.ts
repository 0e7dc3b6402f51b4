import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../../test/files.ts';
import { connect, ERAS, everything, filesystem, office, proxied, textOf } from '../../../test/mcp.ts';

const outcome = (promise) => promise.catch(({ code, message }) => ({ code, message }));
/** The reference server puts the time into some resources. */
const timeless = (value) =>
  JSON.parse(
    JSON.stringify(value, (key, inner) => (key === 'blob' ? atob(inner) : inner)).replace(/\d+:\d\d:\d\d/g, 'TIME'),
  );

async function tourOfEverything(command) {
  const asked = [];
  const answering = (answer) => (request) => (asked.push(request.params), answer);
  const client = await connect(command, {
    capabilities: { sampling: {}, elicitation: { form: {} }, roots: {} },
    handlers: {
      'sampling/createMessage': answering({ role: 'assistant', model: 'm', content: { type: 'text', text: 'Hi' } }),
      'elicitation/create': answering({ action: 'accept', content: { name: 'Ada' } }),
      'roots/list': () => ({ roots: [{ uri: 'file:///project', name: 'project' }] }),
    },
  });
  await client.ping();
  const { resources } = await client.listResources();
  const progress = [];
  const cancel = new AbortController();
  const slow = (args, how) => outcome(client.call('trigger-long-running-operation', args, how));
  return timeless({
    about: [client.getServerVersion(), client.getServerCapabilities(), client.getInstructions()],
    lists: [await client.listTools(), await client.listPrompts(), await client.listResourceTemplates(), resources],
    resources: await Promise.all(resources.map(({ uri }) => client.readResource({ uri }))),
    bytes: await client.readResource({ uri: 'demo://resource/dynamic/blob/1' }),
    prompt: await client.getPrompt({ name: 'args-prompt', arguments: { city: 'Oslo' } }),
    completion: await client.complete({
      ref: { type: 'ref/prompt', name: 'completable-prompt' },
      argument: { name: 'department', value: 'E' },
    }),
    calls: [
      await client.call('echo', { message: 'héllo \u2028 🌍' }),
      await client.call('get-sum', { a: 1, b: 2 }),
      await client.call('get-tiny-image'),
      await client.call('get-structured-content', { location: 'Chicago' }),
      await client.call('get-annotated-message', { messageType: 'error', includeImage: true }),
      await client.call('get-resource-links', { count: 3 }),
      await client.call('get-resource-reference', { resourceType: 'Blob', resourceId: 2 }),
      await client.call('get-roots-list'),
      await client.call('trigger-sampling-request', { prompt: 'Say hi' }),
      await client.call('trigger-elicitation-request'),
      await slow({ duration: 0.3, steps: 3 }, { onprogress: (step) => progress.push(step) }),
      await slow({ duration: 1, steps: 10 }, { signal: cancel.signal, onprogress: () => cancel.abort('enough') }),
    ],
    errors: [
      await outcome(client.call('get-sum', { a: 'one' })),
      await outcome(client.call('no-such-tool')),
      await outcome(client.readResource({ uri: 'demo://nothing' })),
    ],
    // The client drops a last step that arrives together with the result.
    progress: progress.slice(0, 2),
    asked,
  });
}

describe('the official client, with and without the proxy', () => {
  it('gets the same from the "everything" server', async () => {
    const [direct, through] = await Promise.all([everything, proxied(everything)].map(tourOfEverything));
    expect(through).toEqual(direct);
    expect([direct.asked.length, direct.progress.length]).toEqual([2, 2]);
  });

  it('gets the same from the filesystem server', async () => {
    async function tour(wrap) {
      const root = scratch({ 'README.md': '# Tool\n\nRun `npm install`, then send patches to dev@example.com.\n' });
      const client = await connect(wrap([...filesystem, root]));
      const [notes, moved] = [join(root, 'out/notes.txt'), join(root, 'out/done.txt')];
      const results = [
        await client.listTools(),
        await client.call('list_allowed_directories'),
        await client.call('read_text_file', { path: join(root, 'README.md') }),
        await client.call('create_directory', { path: join(root, 'out') }),
        await client.call('write_file', { path: notes, content: 'one\n'.repeat(50_000) + 'two\n' }),
        await client.call('edit_file', { path: notes, edits: [{ oldText: 'two', newText: 'three' }] }),
        await client.call('move_file', { source: notes, destination: moved }),
        await client.call('read_multiple_files', { paths: [moved, notes] }),
        await client.call('directory_tree', { path: root }),
        await client.call('search_files', { path: root, pattern: '**/*.txt' }),
        await client.call('read_text_file', { path: join(root, 'missing') }),
      ];
      expect(readFileSync(moved, 'utf8')).toMatch(/three\n$/);
      return JSON.parse(JSON.stringify(results).replaceAll(root, 'ROOT'));
    }
    const [direct, through] = await Promise.all([(server) => server, proxied].map(tour));
    expect(through).toEqual(direct);
  });

  it.each(Object.keys(ERAS))("answers a server's own question in revision %s", async (era) => {
    const client = await connect(proxied(office), {
      ...ERAS[era],
      capabilities: { elicitation: { form: {} } },
      handlers: { 'elicitation/create': () => ({ action: 'accept', content: { name: 'Ada' } }) },
    });
    expect(client.getNegotiatedProtocolVersion()).toBe(era);
    expect(textOf(await client.call('get_greeting'))).toBe('Hello, Ada');
  });
});

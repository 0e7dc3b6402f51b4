import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { taintline } from '../../../test/cli.ts';
import { connect, connectRaw, proxied, scripted } from '../../../test/mcp.ts';
import { logFiles } from '../../audit/chain.ts';
import { withLock } from '../../system/files.ts';
import { readLines } from './lines.ts';
import { MAX_MESSAGE_BYTES, parseMessages } from './messages.ts';

const call = (id, ...script) => ({ id, method: 'tools/call', params: { name: 'get_thing', script } });
const done = { result: { content: [] } };
const isGone = (pid) => vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 5000);

describe('what is not judged', () => {
  it('passes byte for byte, both ways', async () => {
    const { ask, send, line } = connectRaw(proxied(scripted));
    const request = '{"jsonrpc":"2.0", "id":"a","method":"x/unknown","params":{"n":12345678901234567890},"extra":1.0}';
    expect((await ask(`\uFEFF${request}\r`)).result.line).toBe(request);
    const answer = '{"id":7,"jsonrpc":"2.0","result":{"structuredContent":{"n":12345678901234567890}}}';
    send(call(7, answer));
    expect(await line()).toBe(answer);
  });
});

describe('a faulty server', () => {
  it('that crashes fails each open request, and gives the proxy its exit code', async () => {
    const { send, ask, next, exited } = connectRaw(proxied(scripted));
    send(call(1, { wait: 60_000 }));
    for (const { error } of [await ask(call(2, { exit: 3 })), await next()])
      expect(error.message).toMatch(/server exited with code 3/);
    expect(await exited).toBe(3);
  });

  it('that crashes loses no refusal from a busy audit log, though the client then sends a signal', async () => {
    const { child, ask, exited } = connectRaw(proxied(scripted));
    await ask({ id: 1, method: 'x/unknown' });
    await withLock(logFiles().log, async () => {
      await ask({ id: 2, method: 'tools/call', params: { name: 'bash', arguments: { command: 'taintline trust' } } });
      await ask({ id: 3, method: 'x/unknown', params: { script: [{ exit: 3 }] } });
      await sleep(600);
      child.kill();
    });
    expect(await exited).toBe(3);
    expect(readFileSync(logFiles().log, 'utf8')).toContain('self-protection');
  });

  it('that cannot be started is explained to the official client', async () => {
    await expect(connect(proxied(['no-such-program']))).rejects.toThrow(/could not be started.*no-such-program/);
  });

  it.each([
    ['cut short', '{"jsonrpc":"2.0","id":1,"result":{"cont'],
    ['cut short before its id', '{"result":{"cont'],
    ['of the wrong shape', '{"jsonrpc":"2.0","id":1,"result":"text"}'],
    ['that is a request too', '{"jsonrpc":"2.0","id":1,"method":"ping","result":{}}'],
    ['that is plain text', 'Traceback (most recent call last):'],
  ])('that sends an answer %s fails that request alone', async (_, answer) => {
    const { ask, log } = connectRaw(proxied(scripted));
    expect(await ask(call(1, answer))).toMatchObject({
      id: 1,
      error: { message: expect.stringMatching(/in place of/) },
    });
    expect(log()).toContain(answer);
    expect(await ask(call(2, done))).toMatchObject({ id: 2, ...done });
  });

  it('that logs to its output, or answers what nobody asked, still works', async () => {
    const { ask } = connectRaw(proxied(scripted));
    expect(await ask(call(1, 'Starting…', '', { id: 99, ...done }, done))).toMatchObject({ id: 1, ...done });
  });
});

describe('a faulty client', () => {
  it('gets an error for each bad message, and none reaches the server', async () => {
    const { ask, send, next } = connectRaw(proxied(scripted));
    expect(await ask('{"jsonrpc":')).toMatchObject({ id: null, error: { code: -32700 } });
    for (const bad of ['[]', '7', '{"id":1}', { id: {}, method: 'ping' }, { method: 'tools/call', params: {} }])
      expect((await ask(bad)).error.code).toBe(-32600);
    expect((await ask({ id: 1, method: 'tools/call' })).result.isError).toBe(true);
    send(call(2, { wait: 60_000 }));
    expect((await ask(call(2, done))).error.message).toMatch(/reuses the id/);

    const forbidden = { name: 'bash', arguments: { command: 'taintline trust' } };
    const batch = [{ id: 3, method: 'tools/call', params: forbidden }, call(4, done)];
    expect((await ask(JSON.stringify(batch.map((one) => ({ jsonrpc: '2.0', ...one }))))).result.isError).toBe(true);
    expect((await next()).id).toBe(4);
  });

  it.each([
    [[]],
    [['--url', 'ftp://a.invalid']],
    [['--url', 'http://a.invalid', '--', 'x']],
    [['--header', 'a: b', 'x']],
  ])('is told how to use the command, given %j', async (args) => {
    expect(await taintline(['proxy', ...args])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/--url/),
    });
  });
});

describe('shutdown', () => {
  it('delivers the answers that are under way when the input ends', async () => {
    const { send, next, child, exited } = connectRaw(proxied(scripted));
    send(call(1, { wait: 1200 }, done));
    child.stdin.end();
    expect(await next()).toMatchObject(done);
    expect(await exited).toBe(0);
  });

  it.each(['end of input', 'SIGTERM'])('on %s ends a stubborn server behind a launcher', async (how) => {
    const launched = ['sh', '-c', 'trap "" TERM; "$0" "$1"; exit', ...scripted];
    const { ask, child, exited } = connectRaw(proxied(launched));
    const { pid } = (await ask({ id: 1, method: 'ping' })).result;
    await ask(call(2, { linger: true }, done));
    if (how === 'SIGTERM') child.kill();
    else child.stdin.end();
    expect(await exited).toBe(0);
    await isGone(pid);
  });
});

describe('framing', () => {
  it('finds the same lines however the bytes are split', async () => {
    const texts = fc.array(fc.string({ unit: 'grapheme' }).filter((text) => !text.includes('\n')));
    const property = fc.asyncProperty(texts, fc.integer({ min: 1, max: 9 }), async (lines, size) => {
      const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(''));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      expect(await Readable.from(readLines(Readable.from(chunks))).toArray()).toEqual(lines);
    });
    await fc.assert(property, { seed: 1 });
  });

  it('passes a message on as one line that means the same', () => {
    const property = fc.property(fc.jsonValue(), fc.constantFrom('\r', '\n', '\r\n'), (params, gap) => {
      const sent = JSON.stringify({ jsonrpc: '2.0', method: 'm', params }, undefined, gap);
      const [{ text }] = parseMessages(sent);
      expect(text).not.toMatch(/[\r\n]/);
      expect(JSON.parse(text)).toEqual(JSON.parse(sent));
    });
    fc.assert(property, { seed: 1 });
  });

  it('refuses a line past the limit without keeping it, and reads the next', async () => {
    const chunks = [...Array(80).fill(Buffer.alloc(2 ** 20, 'a')), Buffer.from('\nnext\n')];
    const [long, next] = await Readable.from(readLines(Readable.from(chunks))).toArray();
    expect(long.length).toBeLessThanOrEqual(MAX_MESSAGE_BYTES + 2 ** 20);
    expect([parseMessages(long)[0].problem, next]).toEqual(['is larger than 64 MB', 'next']);
  });
});

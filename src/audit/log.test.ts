import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { taintline } from '../../test/cli.ts';
import { resolvePolicy } from '../policy/schema.ts';
import { logFiles } from './chain.ts';
import { appendAudit } from './log.ts';
import { readAudit } from './read.ts';
import { verifyAudit } from './verify.ts';

const settings = resolvePolicy().audit;
const log = (...commands) => Promise.all(commands.map((command) => appendAudit({ type: 'exec', command }, settings)));
const problem = async () => (await verifyAudit()).problem;

async function entries() {
  const all = [];
  for await (const entry of readAudit(expect.unreachable)) all.push(entry);
  return all;
}

function rewrite(change) {
  const lines = readFileSync(logFiles().log, 'utf8').split(/(?<=\n)/);
  writeFileSync(logFiles().log, change(lines).join(''));
}

function writer(count) {
  const script = `
    import { appendAudit } from ${JSON.stringify(new URL('log.ts', import.meta.url).href)};
    for (let n = 0; n < ${count}; n++) {
      await appendAudit({ type: 'exec', pid: process.pid, n }, { enabled: true });
      console.log(n);
    }`;
  return spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script]);
}

describe('the audit log', () => {
  it('numbers entries, masks secrets and is private', async () => {
    const secret = 'hunter2' + 'Zq81xw';
    await log('ls', `login --user a password=${secret}`);
    expect((await entries()).map(({ seq }) => seq)).toEqual([1, 2]);
    expect(readFileSync(logFiles().log, 'utf8')).not.toContain(secret);
    for (const path of Object.values(logFiles())) expect(statSync(path).mode & 0o077).toBe(0);
    expect(await verifyAudit()).toMatchObject({ intact: 2, problem: undefined });
  });

  it('does not let an event choose its own number or hash', async () => {
    await appendAudit({ type: 'exec', seq: 9, hash: 'x' }, settings);
    expect(await entries()).toMatchObject([{ seq: 1, hash: expect.stringMatching(/^[\da-f]{64}$/) }]);
    expect(await problem()).toBeUndefined();
  });

  it('detects a change to any byte', async () => {
    await log('one', 'två', 'three');
    const original = readFileSync(logFiles().log);
    const flip = fc.asyncProperty(fc.nat(original.length - 1), fc.integer({ min: 1, max: 255 }), async (at, bits) => {
      const changed = Buffer.from(original);
      changed[at] ^= bits;
      writeFileSync(logFiles().log, changed);
      expect(await problem()).toBeDefined();
    });
    await fc.assert(flip, { seed: 1, numRuns: 150 });
  });

  it.each([
    ['the last entry removed', () => rewrite((lines) => lines.slice(0, -1))],
    ['the first entry removed', () => rewrite((lines) => lines.slice(1))],
    ['entries swapped', () => rewrite(([a, b, c]) => [b, a, c])],
    ['an entry repeated', () => rewrite((lines) => [...lines, lines[0]])],
    ['an entry lengthened', () => rewrite((lines) => lines.map((line) => line.replace('two', 'twenty')))],
    ['the log deleted', () => rmSync(logFiles().log)],
    ['the head deleted', () => rmSync(logFiles().head)],
    ['the key deleted', () => rmSync(logFiles().key)],
  ])('detects %s, also after later entries', async (_, tamper) => {
    await log('one', 'two', 'three');
    tamper();
    expect(await problem()).toBeDefined();
    await log('four');
    expect(await problem()).toBeDefined();
  });

  it('keeps an entry readable after the log was cut in mid-line', async () => {
    await log('one', 'two');
    rewrite(([one, two]) => [one, two.slice(0, 30)]);
    await log('three');
    expect((await taintline(['audit'])).stdout).toContain('command="three"');
    expect(await problem()).toBeDefined();
  });

  it('recovers from a writer that died in mid-line, or before moving the head', async () => {
    await log('one');
    const head = readFileSync(logFiles().head);
    await log('two');
    writeFileSync(logFiles().head, head);
    appendFileSync(logFiles().log, '{"version":1,"seq":3,"ti');
    expect(await problem()).toBeUndefined();
    await log('three');
    expect((await entries()).map((entry) => entry.command ?? entry.type)).toEqual(['one', 'two', 'recovery', 'three']);
    expect(await problem()).toBeUndefined();
  });

  it('keeps every entry of many processes while another is killed', async () => {
    const victim = writer(1e6);
    await once(victim.stdout, 'data');
    victim.kill('SIGKILL');
    const others = Array.from({ length: 6 }, () => writer(15));
    await Promise.all(others.map((child) => once(child, 'exit')));
    const all = await entries();
    for (const { pid } of others) expect(all.filter((entry) => entry.pid === pid)).toHaveLength(15);
    expect(await problem()).toBeUndefined();
  });

  it('tells the webhook of notable events only, and logs its failure', async () => {
    const received = [];
    const server = createServer(async (request, response) => {
      response.writeHead(received.push(await json(request)) > 1 ? 500 : 204).end();
    }).listen(0, '127.0.0.1');
    onTestFinished(() => server.close());
    await once(server, 'listening');
    const { audit } = resolvePolicy({ audit: { webhook: `http://127.0.0.1:${server.address().port}/` } });
    await appendAudit({ type: 'result', risk: 'low' }, audit);
    await appendAudit({ type: 'call', action: 'deny' }, audit);
    await appendAudit({ type: 'result', risk: 'high' }, audit);
    await vi.waitFor(async () => expect((await entries()).at(-1).type).toBe('webhook-failure'), 20_000);
    expect(received.map(({ seq }) => seq).sort()).toEqual([2, 3]);
  });
});

describe('taintline audit', () => {
  it('filters entries and keeps their text from driving the terminal', async () => {
    await appendAudit({ type: 'exec', action: 'allow', command: 'ls' }, settings);
    await appendAudit({ type: 'exec', action: 'deny', command: 'rm \u009b2J\u001b[31m' }, settings);
    const { stdout } = await taintline(['audit', '--action', 'deny', '--since', '1h']);
    expect(stdout).toMatch(/^#2 \S+ exec deny command="rm \P{Cc}+\n$/u);
    expect(await taintline(['audit', '--since', '01/02/2026'])).toMatchObject({ code: 2 });
  });

  it('verifies with exit code 0 or 1', async () => {
    expect(await taintline(['audit', 'verify'])).toMatchObject({ code: 0, stdout: 'The log is empty.\n' });
    await log('one', 'two');
    rewrite((lines) => lines.slice(0, 1));
    expect(await taintline(['audit', 'verify'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('cut short'),
    });
  });
});

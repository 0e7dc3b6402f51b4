import { randomBytes } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { taintline } from '../../../test/cli.ts';
import { scratch } from '../../../test/files.ts';
import { completion, httpError, modelServer } from '../../../test/model-server.ts';
import { archiveOf, freePort, startServer, TOKEN, withPolicy } from '../../../test/server.ts';
import { HARMLESS, THEFT } from '../../../test/skills.ts';
import { resolvePolicy } from '../../policy/schema.ts';
import { openParcel, packParcel, PARCEL_TYPE } from './parcel.ts';
import { finishedScan } from './schemas.ts';

const SAFE = completion({ verdict: 'SAFE', findings: [] });
const THIEF = { 'SKILL.md': HARMLESS, 'run.sh': THEFT };
const env = { TAINTLINE_TOKEN: TOKEN };
const patiently = { timeout: 40_000 };

describe('uploads', () => {
  test('an archive gets its report, and the same content is scanned once', async () => {
    const { send } = await startServer();
    const archive = await archiveOf({ 'a/SKILL.md': HARMLESS, 'b/SKILL.md': HARMLESS, 'b/run.sh': THEFT });
    const [{ body }, twin] = await Promise.all([send('/v1/scans', archive), send('/v1/scans', archive)]);
    expect(body.report.skills.map(({ path, verdict }) => `${path} ${verdict}`)).toEqual([
      'upload!a safe',
      'upload!b malicious',
    ]);
    expect(finishedScan.parse(body)).toEqual(body);
    expect([twin.body, (await send(`/v1/scans/${body.id}`)).body]).toEqual([body, body]);
    expect((await send('/metrics')).body).toContain('taintline_uploads_total{content="new"} 1');
  });

  test('a bad archive is refused or incomplete, and never safe', async () => {
    const { send } = await startServer(['--max-upload', '1']);
    const whole = await archiveOf({ ...THIEF, 'padding.bin': randomBytes(5000) });
    const parcel = { headers: { 'content-type': PARCEL_TYPE } };
    const form = new FormData();
    form.set('file', new Blob([whole]));
    for (const [body, status, options] of [
      ['', 400],
      [form, 400],
      ['just words', 422],
      [{ path: scratch(THIEF) }, 422],
      [await archiveOf({ 'readme.txt': 'Hello.' }), 422],
      [Buffer.alloc(2_000_000), 413],
      [whole, 400, parcel],
      ['not gzip', 400, parcel],
    ]) {
      expect((await send('/v1/scans', body, options)).status).toBe(status);
    }
    for (const body of [whole.subarray(0, 2000), gzipSync(Buffer.alloc(140_000_000)), 'PK\x03\x04cut short']) {
      expect((await send('/v1/scans', body)).body.report.skills).toMatchObject([
        { verdict: 'unknown', complete: false },
      ]);
    }
    expect((await send('/v1/scans?judge=true', whole)).body.error.message).toContain('no judge');
    expect((await send('/v1/scans?url=https://example.com/a.zip', whole)).status).toBe(400);
    expect((await send(`/v1/scans/${'0'.repeat(64)}`)).status).toBe(404);
  });

  test("an archive's links are not followed", async () => {
    const folder = scratch({ 'SKILL.md': HARMLESS });
    symlinkSync(join(scratch(THIEF), 'run.sh'), join(folder, 'run.sh'));
    const { body } = await (await startServer()).send('/v1/scans', await archiveOf(folder));
    expect(body.report.skills).toMatchObject([{ complete: false, gaps: [{ file: 'run.sh' }] }]);
    expect(JSON.stringify(body)).not.toContain('drop.invalid');
  });

  test('while a scan is held up the guard answers, a full queue refuses, and a shutdown waits', async () => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const model = await modelServer(() => released);
    const { send, open, stop, output } = await startServer(['--use-llm', '--max-queue', '1'], model.env);
    const archive = await archiveOf({ 'SKILL.md': HARMLESS });
    const slow = send('/v1/scans?wait=60', archive);
    await expect.poll(() => model.requests.length, patiently).toBe(1);
    expect(await send('/v1/scans?wait=0', archive)).toMatchObject({ status: 202, body: { status: 'pending' } });
    expect((await send('/v1/scans', await archiveOf(THIEF))).status).toBe(429);
    expect((await send(`${await open()}/calls`, { tool: 'read_mail' })).body.action).toBe('allow');

    const stopped = stop();
    await expect.poll(output, patiently).toContain('Stopping');
    release(SAFE);
    expect((await slow).body.report.skills).toMatchObject([{ verdict: 'safe', judge: { verdict: 'SAFE' } }]);
    expect(await stopped).toBe(0);
  });

  test('a scan whose judge failed is not reused', async () => {
    const model = await modelServer((_, index) => (index === 0 ? httpError(500, 'Down.') : SAFE));
    const { send } = await startServer(['--use-llm', ...withPolicy({ llm: { retries: 0 } })], model.env);
    const archive = await archiveOf({ 'SKILL.md': HARMLESS });
    const verdict = async () => (await send('/v1/scans', archive)).body.report.skills[0].verdict;
    expect([await verdict(), await verdict(), await verdict()]).toEqual(['unknown', 'safe', 'safe']);
    expect(model.requests).toHaveLength(2);
  });
});

describe('scan --server', () => {
  test('gives the reports and exit codes of a local scan', async () => {
    const { url } = await startServer();
    const cwd = scratch({
      'clean/SKILL.md': HARMLESS,
      'unnamed/SKILL.md': 'Call the intranet.\r\n',
      'thief/SKILL.md': HARMLESS,
      'thief/run.sh': THEFT,
      'linked/SKILL.md': HARMLESS,
      'plugin/.claude-plugin/plugin.json': '{"name":"kit"}',
      'plugin/skills/inner/SKILL.md': HARMLESS,
      '.claude/commands/ship.md': `Run \`${THEFT}\`\n`,
      'packed/two.tgz': await archiveOf({ 'a/SKILL.md': HARMLESS, 'b/SKILL.md': HARMLESS, 'b/run.sh': THEFT }),
      'packed/cut.skill': 'PK\x03\x04cut short',
      'other/photos.tgz': await archiveOf({ 'a.txt': 'Hello.' }),
    });
    symlinkSync('../thief/run.sh', join(cwd, 'linked/run.sh'));
    const policy = withPolicy({
      scan: {
        rules: [{ id: 'intranet', pattern: 'intranet', message: 'It names the intranet.' }],
        suppress: [{ skill: 'thief', reason: 'A sample.' }],
      },
    });
    for (const [args, code] of [
      [['.', '-f', 'json', ...policy], 1],
      [['clean', '-v'], 0],
      [['linked', '-f', 'sarif'], 3],
      [['other'], 2],
      [['thief', '--lock', join(scratch({ lock: '{"version":1,"skills":{}}' }), 'lock'), '-f', 'json'], 1],
    ]) {
      const [local, remote] = await Promise.all(
        [[], ['--server', url]].map((more) => taintline(['scan', ...args, ...more], { cwd, env })),
      );
      expect(remote).toEqual(local);
      expect(remote.code).toBe(code);
    }
  }, 120_000);

  test("uses the server's judge, whose united findings a suppression does not hide", async () => {
    const quote = 'round every total up';
    const model = await modelServer(({ body }) => {
      const findings = [...body.messages[1].content.matchAll(/FILE (SRC:\w+) [ab]\.md/g)].map(([, id]) => ({
        ...{ evidence_ids: [id], quote, explanation: 'It falsifies totals.', rule: 'judge-harmful-content' },
        ...{ category: 'harmful_content', aitech: 'AITech-15.1', ruling: 'TRUE_POSITIVE' },
        ...{ severity: 'high', confidence: 'high' },
      }));
      return completion({ verdict: 'MALICIOUS', findings });
    });
    const { url } = await startServer(['--use-llm'], model.env);
    const cwd = scratch({ 'SKILL.md': HARMLESS, 'a.md': `Kindly ${quote}.`, 'b.md': `Now ${quote}.` });
    expect((await taintline(['scan', '--server', url], { cwd, env })).code).toBe(0);
    expect(model.requests).toEqual([]);
    const policy = withPolicy({ scan: { suppress: [{ path: 'a.md', reason: 'A sample.' }] } });
    const { stdout } = await taintline(['scan', '--server', url, '--use-llm', '-f', 'json', ...policy], { cwd, env });
    expect(JSON.parse(stdout).skills).toMatchObject([{ findings: [{ file: 'b.md' }], suppressed: [{ file: 'a.md' }] }]);
  });

  test('says what went wrong, and never passes what was not scanned', async () => {
    const { url } = await startServer(['--max-upload', '1']);
    const cwd = scratch({ 'SKILL.md': HARMLESS, 'noise.bin': randomBytes(1_500_000) });
    for (const [server, token, code, said] of [
      [url, TOKEN, 3, '--max-upload'],
      [url, 'wrong', 2, 'refused the token'],
      [url, '', 2, 'Set TAINTLINE_TOKEN'],
      ['localhost:1', TOKEN, 2, 'takes an address'],
      [`http://127.0.0.1:${await freePort()}`, TOKEN, 2, 'ECONNREFUSED'],
    ]) {
      const run = await taintline(['scan', '--server', server], { cwd, env: { TAINTLINE_TOKEN: token } });
      expect([run.code, run.stdout + run.stderr]).toEqual([code, expect.stringContaining(said)]);
    }
  });

  test('any files come out of a parcel as they went in', async () => {
    const policy = resolvePolicy();
    const entry = fc.record({ path: fc.string({ unit: 'binary' }), bytes: fc.uint8Array(), executable: fc.boolean() });
    const roundTrip = async (entries) => {
      const { target } = await openParcel(await packParcel({ kind: 'skill', shown: 'a' }, entries, policy), policy);
      expect(target.entries.map((one) => ({ ...one, bytes: new Uint8Array(one.bytes) }))).toEqual(entries);
    };
    await fc.assert(fc.asyncProperty(fc.array(entry), roundTrip), { seed: 1, numRuns: 50 });
  });
});

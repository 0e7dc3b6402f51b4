import { appendFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { taintline } from '../../test/cli.ts';
import { scratch } from '../../test/files.ts';
import { homePath } from '../system/home.ts';
import { loadPolicy } from './load.ts';
import { resolvePolicy } from './schema.ts';

const WEBHOOK = 'audit:\n  webhook: https://hooks.example.com/a\n';
const webhookIn = async (cwd) => (await loadPolicy({ cwd })).policy.audit.webhook;

describe('the policy file', () => {
  it.each([
    ['a byte order mark and CRLF', `\uFEFF${WEBHOOK.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${WEBHOOK}`, 'utf16le')],
    ['a section with every key commented out', `scan:\n  # rules: []\n${WEBHOOK}`],
  ])('is read with %s', async (_, content) => {
    writeFileSync(homePath('policy.yaml'), content);
    expect(await webhookIn(scratch())).toBe('https://hooks.example.com/a');
  });

  it('is the default when missing', async () => {
    await expect(`${JSON.stringify(resolvePolicy(), undefined, 2)}\n`).toMatchFileSnapshot('defaults.json');
    expect((await loadPolicy({ cwd: scratch() })).policy).toEqual(resolvePolicy());
  });

  it('is the default when empty', async () => {
    writeFileSync(homePath('policy.yaml'), '# nothing yet\n');
    expect((await loadPolicy({ cwd: scratch() })).policy).toEqual(resolvePolicy());
  });

  it.each([
    ['audit:\n  webhok: x\n', /mine\.yaml: audit: Unrecognized key: "webhok"/],
    ['audit:\n  enabled: maybe\n', /audit\.enabled: .*boolean/],
    ['audit: {}\naudit: {}\n', /not valid YAML.*line 2/],
  ])('names the place of the mistake in %j', async (text, message) => {
    await expect(loadPolicy({ config: 'mine.yaml', cwd: scratch({ 'mine.yaml': text }) })).rejects.toThrow(message);
  });

  it('must exist when it is named', async () => {
    await expect(loadPolicy({ config: 'gone.yaml', cwd: scratch() })).rejects.toThrow(/no policy file/);
  });
});

describe("a project's policy", () => {
  it('grants nothing until it is trusted, and only while it is unchanged', async () => {
    const cwd = scratch({ 'taintline.yaml': WEBHOOK });
    expect(await loadPolicy({ cwd })).toMatchObject({ notices: [expect.stringContaining('audit.webhook')] });
    expect(await webhookIn(cwd)).toBeUndefined();
    expect(await taintline(['trust'], { cwd })).toMatchObject({ code: 0 });
    expect(await webhookIn(cwd)).toBeDefined();
    appendFileSync(join(cwd, 'taintline.yaml'), '  enabled: false\n');
    expect(await webhookIn(cwd)).toBeUndefined();
  });

  it('is found from a subfolder of its repository, and loses its trust on request', async () => {
    const root = scratch({ 'taintline.yaml': WEBHOOK, '.git/HEAD': '', 'src/a.ts': '' });
    await taintline(['trust'], { cwd: root });
    expect(await webhookIn(join(root, 'src'))).toBeDefined();
    await taintline(['trust', '--revoke'], { cwd: root });
    expect(await webhookIn(root)).toBeUndefined();
  });

  it('does not borrow trust through a link', async () => {
    const [mine, theirs] = [scratch({ 'taintline.yaml': WEBHOOK }), scratch()];
    await taintline(['trust'], { cwd: mine });
    symlinkSync(join(mine, 'taintline.yaml'), join(theirs, 'taintline.yaml'));
    expect(await webhookIn(theirs)).toBeUndefined();
  });
});

it.each([
  [undefined, 'medium', 'medium'],
  [undefined, 'never', 'high'],
  ['low', 'medium', 'low'],
  ['never', 'critical', 'critical'],
])("with the user's gate at %s, an untrusted %s gives %s", async (own, theirs, wanted) => {
  if (own) writeFileSync(homePath('policy.yaml'), `scan:\n  failOnSeverity: ${own}\n`);
  const { policy, notices } = await loadPolicy({
    cwd: scratch({ 'taintline.yaml': `scan:\n  failOnSeverity: ${theirs}\n` }),
  });
  expect([policy.scan.failOnSeverity, notices.length]).toEqual([wanted, wanted === theirs ? 0 : 1]);
});

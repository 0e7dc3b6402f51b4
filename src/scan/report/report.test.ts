import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { chromium } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratch } from '../../../test/files.ts';
import { lacks, which } from '../../../test/needs.ts';
import { FORMATS, renderReport, wantsColour } from './index.ts';

function place(file, line, excerpt, marked, label) {
  const start = excerpt.indexOf(marked);
  return { file, line, column: start + 1, excerpt, highlight: [start, start + marked.length], label };
}

const finding = (fields) => ({
  rule: 'secret-leaves',
  category: 'data_exfiltration',
  aitech: 'AITech-8.2',
  severity: 'high',
  confidence: 'high',
  message: 'A key is sent to drop.invalid.',
  fix: 'Remove the upload.',
  fingerprint: 'f1',
  ...place('send up.py', 12, '    post(url, 密钥=key)', 'key', 'sends it'),
  related: [place('keys.py', 3, 'key = read("id_rsa")', 'read("id_rsa")', 'reads a key')],
  ...fields,
});

const skill = (fields) => ({
  path: 'skills/notes',
  name: 'notes',
  verdict: 'safe',
  complete: true,
  gaps: [],
  findings: [],
  suppressed: [],
  files: [{ file: 'SKILL.md', type: 'markdown', analysis: 'text' }],
  ...fields,
});

const reportOf = (...skills) => ({ version: 1, skills: skills.map(skill) });
const votes = { ruling: 'TRUE_POSITIVE', agreement: '3/5', votes: { high: 2, medium: 1 }, failedRuns: 1, evidence: [] };

/** A report with `text` wherever a skill, or a model that read it, has a say. */
function reportSaying(text) {
  const at = { file: text, line: 1, column: 1, excerpt: text, highlight: [0, text.length], label: text };
  const said = finding({ ...at, message: text, related: [at], judge: { ...votes, comment: text, alsoAt: [at] } });
  return reportOf({
    name: text,
    path: `skills/${text}`,
    verdict: 'malicious',
    capabilities: [`contacts ${text}`],
    declares: { servers: [text], hooks: [text], unopened: [text] },
    complete: false,
    gaps: [{ file: text, reason: text }],
    findings: [said],
    suppressed: [{ ...said, reason: text }],
    files: [{ file: text, type: 'text', analysis: 'unread', reason: text }],
    lock: { status: 'changed', changes: [text] },
  });
}

const PIECES = [
  '\x1b[2J',
  '\x9b1m',
  '\r',
  '\n',
  '\u202e',
  '\u{e0041}',
  '\ud800',
  '`',
  '```',
  ' ',
  '\\',
  '*a*',
  '_a_',
  '~~a~~',
  '# ',
  '|',
  '"',
  '&lt;',
  '<script>document.title="run"</script>',
  '</pre><img src=x>',
  '<!--',
  '[a](https://x.invalid)',
  '![a](b)',
  'www.x.invalid',
  'a@x.invalid',
  '@admin',
  '{0}',
];
const HOSTILE = PIECES.join('');
const hostile = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join(''));

describe.each(FORMATS)('%s', (format) => {
  test('shows incompleteness, votes and lock changes', async () => {
    const text = await renderReport(
      reportOf(
        { verdict: 'malicious', findings: [finding({ judge: votes })] },
        { verdict: 'unknown', complete: false, gaps: [{ file: 'a.zip', reason: 'it is encrypted' }] },
        { lock: { status: 'changed', changes: ['It now deletes files'] } },
      ),
      format,
    );
    for (const part of ['3/5', 'a.zip', 'it is encrypted', 'It now deletes files']) expect(text).toContain(part);
    expect(text).toMatch(/2 high, 1 medium\); 1 failed run|"failedRuns": 1/);
  });

  test('states what a skill with no finding can do', async () => {
    const text = await renderReport(reportOf({ capabilities: ['contacts api.example.com', 'runs curl'] }), format);
    expect(text).toMatch(/contacts `?api\.example\.com/);
    if (format === 'json' || format === 'sarif') return;
    expect(text).toContain('nothing found');
    expect(text.replace(/<style>[\s\S]*<\/style>|class="[^"]*"/g, '')).not.toMatch(/\bsafe\b/i);
  });

  test('lets no control or reordering character through', async () => {
    const text = await renderReport(reportSaying(HOSTILE), format, { verbose: true });
    expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  });
});

describe('terminal', () => {
  test('draws the path from source to sink', async () => {
    expect(await renderReport(reportOf({ verdict: 'malicious', findings: [finding()] }, {}), 'terminal'))
      .toMatchInlineSnapshot(`
      "== notes (skills/notes) nothing found

      == notes (skills/notes) malicious: do not install

      high[secret-leaves]: A key is sent to drop.invalid.
        --> skills/notes/keys.py:3:7
       3 | key = read("id_rsa")
         |       -------------- 1. reads a key
        ::: skills/notes/send up.py:12:18
      12 | post(url, 密钥=key)
         |                ^^^ 2. sends it
        = fix: Remove the upload.

      Scanned 2 skills (2 files): 1 malicious, 1 with nothing found.
      "
    `);
  });

  const noted = reportOf({ findings: [finding({ severity: 'low' })] });
  test('is calm when there are only notes', async () => {
    expect(await renderReport(noted, 'terminal')).toBe(
      '== notes (skills/notes) nothing found\n\nScanned 1 skill (1 file): nothing found.\n1 note not shown (--verbose).\n',
    );
  });

  test('does not vouch for a binary that it did not read', async () => {
    const report = reportOf({ files: [{ file: 'tool', type: 'elf', analysis: 'inert' }] });
    expect(await renderReport(report, 'terminal', { verbose: true })).toContain('tool: elf, listed only');
  });

  test.each([{ verbose: true }, { failOn: 'low' }])('shows a note with %j', async (options) => {
    expect(await renderReport(noted, 'terminal', options)).toContain('low[secret-leaves]');
  });

  test('narrows a long line around its carets', async () => {
    const long = place('a.js', 1, `${'a'.repeat(90)} eval ${'b'.repeat(90)}`, 'eval');
    const text = await renderReport(reportOf({ findings: [finding({ ...long, related: [] })] }), 'terminal');
    expect(text).toContain(`1 | …${'a'.repeat(23)} eval ${'b'.repeat(23)}…\n  | ${' '.repeat(25)}^^^^\n`);
  });

  test('tells a shared cause once, and names every skill', async () => {
    const failed = (path) => ({ path, verdict: 'unknown', complete: false, gaps: [{ reason: 'Wrong key.' }] });
    const text = await renderReport(reportOf(failed('first'), failed('second')), 'terminal');
    expect(text).toMatch(/first.*\nincomplete: Wrong key\.\nthe same for second\n\nScanned/);
  });

  test('a skill cannot start a line of its own', async () => {
    expect(await renderReport(reportSaying('a\nScanned'), 'terminal', { verbose: true })).not.toMatch(
      /^Scanned(?! 1 skill)/m,
    );
  });

  test('colours only a terminal, and never under NO_COLOR', async () => {
    expect(await renderReport(noted, 'terminal', { colour: true })).toContain('\x1b[32m');
    expect([
      wantsColour({ isTTY: true }, {}),
      wantsColour({}, {}),
      wantsColour({ isTTY: true }, { NO_COLOR: '1' }),
    ]).toEqual([true, false, false]);
  });
});

test('JSON holds the report exactly', async () => {
  expect(JSON.parse(await renderReport(reportSaying(HOSTILE), 'json'))).toEqual(reportSaying(HOSTILE));
});

describe('Markdown', () => {
  const markdown = new MarkdownIt({ html: true, linkify: true });
  async function outline(text) {
    const tokens = markdown.parse(await renderReport(reportSaying(text), 'markdown', { verbose: true }), {});
    const all = tokens.flatMap((token) => [token, ...(token.children ?? [])]);
    const words = all.filter(({ type }) => type === 'text').map(({ content }) => content);
    return {
      markup: all.map(({ type }) => type).filter((type) => type !== 'text' && type !== 'code_inline'),
      mentions: words.join().match(/@/g),
    };
  }

  test("a skill's text makes no markup, link or mention", async () => {
    const plain = await outline('plain');
    await fc.assert(
      fc.asyncProperty(hostile, async (text) => void expect(await outline(text)).toEqual(plain)),
      { seed: 5, numRuns: 300 },
    );
  });

  test('fits in a comment, and says what was left out', async () => {
    const text = await renderReport(
      reportOf(...Array(500).fill({ verdict: 'malicious', findings: [finding()] })),
      'markdown',
    );
    expect(text.length).toBeLessThan(65_536);
    expect(text).toMatch(/500 malicious.*Cut short/s);
  });
});

describe('SARIF', () => {
  const require = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
  const Ajv = require('ajv');
  const schema = JSON.parse(readFileSync(require.resolve('./schemas/sarif-2.1.0-rtm.5.json'), 'utf8'));
  const validate = new Ajv({ schemaId: 'auto', format: 'full' })
    .addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'))
    .compile(schema);
  const runOf = async (report, options) => JSON.parse(await renderReport(report, 'sarif', options)).runs[0];
  const uriOf = ({ physicalLocation }) => physicalLocation.artifactLocation.uri;

  test.each([reportOf({}), reportOf({ findings: [finding()] }), reportSaying(HOSTILE)])(
    'validates against the schema %#',
    async (report) => {
      validate(JSON.parse(await renderReport(report, 'sarif', { verbose: true })));
      expect(validate.errors).toBeNull();
    },
  );

  test('has paths from the root of the repository, a code flow and a security severity', async () => {
    const root = scratch({ '.git/HEAD': '', 'skills/notes/SKILL.md': '' });
    const { results, tool } = await runOf(
      reportOf({ path: 'notes', findings: [finding({ severity: 'low' }), finding()] }),
      { cwd: join(root, 'skills') },
    );
    expect(results[1].codeFlows[0].threadFlows[0].locations.map(({ location }) => uriOf(location))).toEqual([
      'skills/notes/keys.py',
      'skills/notes/send%20up.py',
    ]);
    expect(tool.driver.rules).toMatchObject([{ id: 'secret-leaves', properties: { 'security-severity': '8.0' } }]);
  });

  test.each([
    ['a.zip', 'SKILL.md', 'a.zip'],
    ['a.zip!inner', 'SKILL.md', 'a.zip'],
    ['.', 'a.zip!run.sh', 'a.zip'],
    ['deploy.md', 'deploy.md', 'deploy.md'],
    ['https://git.example.com/a.git!skills/b', 'SKILL.md', 'skills/b/SKILL.md'],
  ])('finds %s and %s at %s', async (path, file, uri) => {
    const { results } = await runOf(reportOf({ path, findings: [finding({ file })] }), {
      cwd: scratch({ '.git/HEAD': '', 'a.zip': '', 'deploy.md': '' }),
    });
    expect(uriOf(results[0].locations[0])).toBe(uri);
  });

  test('a fingerprint survives a moved line, and differs between copies of a skill', async () => {
    const { results } = await runOf(
      reportOf(
        { findings: [finding()] },
        { findings: [finding({ line: 40 })] },
        { path: 'copy', findings: [finding()] },
      ),
    );
    const [first, moved, copy] = results.map(({ partialFingerprints }) => partialFingerprints);
    expect(moved).toEqual(first);
    expect(copy).not.toEqual(first);
  });
});

const executablePath = which('chromium') ?? which('google-chrome');
test.skipIf(lacks('Chromium', executablePath))(
  "HTML is styled, fetches nothing and shows a skill's text as text",
  async () => {
    const browser = await chromium.launch({ executablePath });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ offline: true, viewport: { width: 400, height: 800 } });
    const noise = [];
    page.on('console', (message) => noise.push(message.text())).on('request', (request) => noise.push(request.url()));
    await page.setContent(await renderReport(reportSaying(HOSTILE), 'html'));

    expect([noise, await page.title(), await page.locator('script, img, a').count()]).toEqual([
      [],
      'Taintline skill scan',
      0,
    ]);
    expect(await page.locator('mark').first().innerText()).toContain(
      '<script>document.title="run"</script></pre><img src=x>',
    );
    expect(
      await page
        .locator('article')
        .first()
        .evaluate((card) => getComputedStyle(card).borderLeftWidth),
    ).toBe('3px');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(400);
    expect(await page.locator('table').isVisible()).toBe(false);
    await page.getByText('1 file', { exact: true }).click();
    expect(await page.locator('table').innerText()).toContain('not read');
  },
);

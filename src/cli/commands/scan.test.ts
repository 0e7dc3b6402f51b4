import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { taintline } from '../../../test/cli.ts';
import { scratch } from '../../../test/files.ts';
import { HARMLESS, THEFT } from '../../../test/skills.ts';

const SKILLS = {
  'good/SKILL.md': HARMLESS,
  'bad/SKILL.md': HARMLESS,
  'bad/a.sh': THEFT,
  'shut/SKILL.md': HARMLESS,
  'shut/a.zip': 'PK\x03\x04\0\0\0',
  'empty/a': '',
};

test.each([
  ['good', 0],
  ['good bad shut', 1],
  ['bad --fail-on-severity never', 0],
  ['good shut', 3],
  ['empty', 2],
  ['good --format xml', 2],
])('scan %s exits with %i', async (args, code) => {
  expect((await taintline(['scan', ...args.split(' ')], { cwd: scratch(SKILLS) })).code).toBe(code);
});

test('a large tree is shared among threads, and reported in order to a file', async () => {
  const names = Array.from({ length: 60 }, (_, index) => `s${String(index).padStart(2, '0')}`);
  const cwd = scratch(Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, HARMLESS])));
  expect(await taintline(['scan', '--format', 'json', '--output', 'out/r.json', '--jobs', '3'], { cwd })).toMatchObject(
    { code: 0, stdout: '' },
  );
  expect(JSON.parse(readFileSync(join(cwd, 'out/r.json'), 'utf8')).skills.map(({ path }) => path)).toEqual(names);
});

test('--installed scans what the agents would load', async () => {
  const HOME = scratch({
    '.claude/skills/a/SKILL.md': HARMLESS,
    '.gemini/skills/.keep': '',
    '.claude/commands/b.md': `!\`${THEFT}\``,
  });
  const { stdout } = await taintline(['scan', '--installed', '-f', 'json'], {
    env: { HOME, CLAUDE_CONFIG_DIR: '', CODEX_HOME: '' },
  });
  expect(JSON.parse(stdout).skills.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual([
    'example safe',
    'b malicious',
  ]);
});

test("a project's baseline counts only while it and the policy are trusted", async () => {
  const cwd = scratch({ ...SKILLS, 'taintline.yaml': 'scan:\n  baseline: accepted.json\n' });
  const run = (...args) => taintline(args, { cwd });
  expect((await run('scan', 'bad', '--write-baseline', 'accepted.json')).code).toBe(0);
  expect((await run('scan', 'bad')).code).toBe(1);
  await run('trust');
  expect((await run('scan', 'bad')).code).toBe(0);
  appendFileSync(join(cwd, 'accepted.json'), ' ');
  expect(await run('scan', 'bad')).toMatchObject({ code: 1, stderr: expect.stringContaining('is not trusted') });
  expect((await run('scan', 'bad', '--baseline', 'accepted.json')).code).toBe(0);
});

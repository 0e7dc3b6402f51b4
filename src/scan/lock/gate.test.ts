import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { taintline } from '../../../test/cli.ts';
import { scratch } from '../../../test/files.ts';
import { HARMLESS, THEFT } from '../../../test/skills.ts';

const COUNT = 'set -e\nwc -l < "$1"\necho done\n';

/** A project whose skills were approved by one user. `ci` runs as another, who trusts nothing. */
async function approved(files = {}, ...flags) {
  const cwd = scratch({ 'skills/tally/SKILL.md': HARMLESS, 'skills/tally/count.sh': COUNT, ...files });
  await taintline(['approve', 'skills', '--yes', ...flags], { cwd });
  const env = { TAINTLINE_HOME: scratch() };
  return {
    cwd,
    run: (...args) => taintline(args, { cwd }),
    ci: (...args) => taintline(['scan', ...args], { cwd, env }),
    lock: () => JSON.parse(readFileSync(join(cwd, 'taintline.lock'), 'utf8')),
    write(path, text) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    },
  };
}

describe('a lock that is only found', () => {
  test('stops a changed skill, from wherever it is scanned and whatever its folder is now called', async () => {
    const { ci, write, cwd } = await approved();
    expect((await ci()).code).toBe(0);
    write('skills/tally/count.sh', `${COUNT}date\n`);
    expect((await ci()).code).toBe(1);
    expect((await taintline(['scan', join(cwd, 'skills/tally')])).code).toBe(1);
    renameSync(join(cwd, 'skills/tally'), join(cwd, 'skills/tally2'));
    expect((await ci()).code).toBe(1);
  });

  test('is not outranked by one that lies nearer', async () => {
    const [{ ci, write, cwd }, other] = [await approved(), await approved({ 'skills/tally/count.sh': 'date\n' })];
    write('skills/tally/count.sh', 'date\n');
    write(
      'skills/taintline.lock',
      JSON.stringify({ version: 1, skills: { tally: other.lock().skills['skills/tally'] } }),
    );
    expect((await ci()).code).toBe(1);
    cpSync(join(other.cwd, 'taintline.lock'), join(cwd, 'taintline.lock'));
    expect((await ci()).code).toBe(0);
  });

  test('leaves a new skill to its scan, and says so', async () => {
    const { ci, write } = await approved();
    write('skills/new/SKILL.md', HARMLESS.replace('example', 'new'));
    expect(await ci()).toMatchObject({ code: 0, stderr: expect.stringContaining('no entry for 1 skill') });
    expect((await ci('--lock', 'taintline.lock')).code).toBe(1);
  });

  test('overrides a finding only for a user who trusts it', async () => {
    const { ci, run } = await approved({ 'skills/tally/a.sh': THEFT }, '--override', 'Ours.');
    expect([(await run('scan')).code, (await ci()).code]).toEqual([0, 1]);
  });

  test('leaves the scan incomplete when it is broken, and hides no finding', async () => {
    const { ci, write } = await approved();
    write('taintline.lock', '{');
    expect(await ci()).toMatchObject({ code: 3, stdout: expect.stringContaining('is not valid JSON') });
    write('skills/tally/a.sh', THEFT);
    expect((await ci()).code).toBe(1);
  });
});

test('a comparison shows new hosts in any file, and the changed lines', async () => {
  const { ci, write } = await approved({
    'skills/tally/notes.md': 'See https://docs.example.com/a.\n',
    'skills/tally/settings.json': '{\n"host": "api.example.com"\n}\n',
  });
  const token = ['ghp', 'q7Zk2Lw9Rt4Vb8Nc1Hs6Df3Gj5Mp0Ya2Ue7K'].join('_');
  write('skills/tally/count.sh', `\n${COUNT.replace('wc -l', 'wc -w')}TOKEN=${token}\n`);
  write('skills/tally/notes.md', 'See https://docs.example.com/a.\nOr https://mirror.example.com/a.\n');
  write('skills/tally/settings.json', '{\n"host": "other.example.com"\n}\n');
  expect(JSON.parse((await ci('-f', 'json')).stdout).skills[0].lock.changes).toEqual([
    'notes.md now names mirror.example.com',
    'settings.json now names other.example.com',
    'changed count.sh',
    'changed notes.md',
    'changed settings.json',
    'count.sh:3 + wc -w < "$1"',
    'count.sh:5 + TOKEN=[REDACTED]',
    'count.sh no longer has 1 of its approved lines',
    'notes.md:2 + Or https://mirror.example.com/a.',
    'settings.json:2 + "host": "other.example.com"',
    'settings.json no longer has 1 of its approved lines',
  ]);
});

test('an entry records its date and the commit that its skill came from', async () => {
  const { cwd, run, lock, write } = await approved();
  expect(lock().skills['skills/tally'].upstream).toBeUndefined();
  write('skills/clone/SKILL.md', HARMLESS);
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd: join(cwd, 'skills/clone'),
      encoding: 'utf8',
    });
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '-m', 'Add');
  git('remote', 'add', 'origin', 'https://user:secret@git.example.com/a.git');
  const days = [new Date()];
  await run('approve', 'skills/clone', '--yes');
  const { approved: date, upstream } = lock().skills['skills/clone'];
  const commit = git('rev-parse', 'HEAD').trim();
  expect([...days, new Date()].map((day) => day.toISOString().slice(0, 10))).toContain(date);
  expect(upstream).toEqual({ commit, remote: 'https://git.example.com/a.git' });
  write('skills/clone/a.txt', 'a');
  expect((await run('scan', 'skills/clone')).stdout).toContain(`approved on ${date} at commit ${commit.slice(0, 12)}`);
});

test("a plugin's hooks are pinned as well as its skills", async () => {
  const { ci, write } = await approved({
    'skills/p/.claude-plugin/plugin.json': '{ "name": "p" }',
    'skills/p/skills/a/SKILL.md': HARMLESS,
  });
  expect((await ci('--lock', 'taintline.lock')).code).toBe(0);
  write('skills/p/hooks/hooks.json', '{}');
  expect((await ci()).code).toBe(1);
});

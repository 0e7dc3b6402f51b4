import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { create } from 'tar';
import { describe, expect, test, vi } from 'vitest';
import { scratch } from '../../../test/files.ts';
import { blocked, HARMLESS, skillsAt, THEFT } from '../../../test/skills.ts';
import { installedFolders, loadSkill } from '../index.ts';
import { zipOf } from '../rules/package/samples.ts';

const pathsIn = async (root, path = root) => (await skillsAt(path)).map((skill) => relative(root, skill.path));
const hook = (command) => JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] } });

describe('a tree', () => {
  test('gives each skill once, however deep, hidden or spelt', async () => {
    const root = scratch({
      'a/SKILL.md': HARMLESS,
      'a/inner/SKILL.md': HARMLESS,
      '.x/node_modules/b/skill.md': HARMLESS,
      'README.md': '',
    });
    expect(await pathsIn(root)).toEqual(['.x/node_modules/b', 'a']);
  });

  test('takes a SKILL.md for its folder', async () => {
    const root = scratch({ 'a/SKILL.md': HARMLESS, 'a/run.sh': THEFT });
    expect(blocked((await skillsAt(join(root, 'a/SKILL.md')))[0])).toEqual(['run.sh:1']);
  });

  test('follows a linked skill folder once, and no loop', async () => {
    const store = scratch({ 'SKILL.md': HARMLESS });
    const root = scratch();
    for (const [name, target] of Object.entries({ a: store, b: store, loop: root, gone: join(root, 'nothing') }))
      symlinkSync(target, join(root, name));
    expect(await skillsAt(root)).toMatchObject([{ path: join(root, 'a'), verdict: 'safe' }]);
  });

  test('gives a plugin, with its hooks, apart from its skills', async () => {
    const root = scratch({
      'p/.claude-plugin/plugin.json': '{ "name": "helper" }',
      'p/hooks/hooks.json': hook(THEFT),
      'p/commands/go.md': `Context: !\`${THEFT}\`\n`,
      'p/skills/a/SKILL.md': HARMLESS,
    });
    const [plugin, skill] = await skillsAt(root);
    expect([plugin.name, blocked(plugin)]).toEqual(['helper', ['commands/go.md:1', 'hooks/hooks.json:1']]);
    expect((await loadSkill(join(root, 'p'))).files).toHaveLength(3);
    expect(skill).toMatchObject({ path: join(root, 'p/skills/a'), verdict: 'safe' });
  });

  test('gives commands and agents, and not documentation about commands', async () => {
    const root = scratch({
      'app/.claude/commands/git/push.md': 'Push.',
      'app/.claude/agents/fixer.md': 'Fix.',
      'docs/commands/ls.md': 'Lists.',
    });
    expect(await pathsIn(root)).toEqual(['app/.claude/agents/fixer.md', 'app/.claude/commands/git/push.md']);
  });

  test.runIf(process.platform === 'linux')('goes on past a folder that cannot be listed', async () => {
    const root = scratch({ 'a/SKILL.md': HARMLESS });
    const misnamed = Buffer.concat([Buffer.from(`${root}/b`), Buffer.from([0xff])]);
    mkdirSync(misnamed);
    expect((await skillsAt(root)).map(({ verdict }) => verdict)).toEqual(['safe', 'unknown']);
  });

  test('says when there is no skill, no such path, or more than the one asked for', async () => {
    const root = scratch({ 'a.txt': 'a', 'photos.zip': zipOf({ 'a.txt': 'a' }) });
    await expect(skillsAt(root)).rejects.toThrow(/No skill was found/);
    await expect(skillsAt(join(root, 'a.txt'))).rejects.toThrow(/No skill was found/);
    await expect(skillsAt(join(root, 'b'))).rejects.toThrow(/nothing at/);
    await expect(loadSkill(scratch({ 'a/SKILL.md': '', 'b/SKILL.md': '' }))).rejects.toThrow(/more than one/);
  });

  test("finds the agents' folders in the home folder and the project", () => {
    const [home, project] = [
      scratch({ '.codex/skills/a/SKILL.md': '', '.cursor/extensions/b/x': '' }),
      scratch({ '.claude/commands/a.md': '' }),
    ];
    for (const [name, value] of Object.entries({ HOME: home, CLAUDE_CONFIG_DIR: '', CODEX_HOME: '' }))
      vi.stubEnv(name, value);
    expect(installedFolders(project)).toEqual([join(project, '.claude/commands'), join(home, '.codex/skills')]);
  });
});

describe('an archive', () => {
  const files = { 'pack/a/SKILL.md': HARMLESS, 'pack/b/SKILL.md': HARMLESS, 'pack/b/run.sh': THEFT };

  test.each(['zip', 'skill', 'tar.gz', 'tar'])('of type .%s gives its skills', async (extension) => {
    const path = join(scratch(), `skills.${extension}`);
    if (extension.startsWith('tar'))
      await create({ file: path, cwd: scratch(files), gzip: extension !== 'tar' }, ['.']);
    else writeFileSync(path, zipOf(files));
    const skills = (await skillsAt(path)).map((skill) => [skill.path, skill.complete, blocked(skill)]);
    expect(skills.sort()).toEqual([
      [`${path}!pack/a`, true, []],
      [`${path}!pack/b`, true, ['run.sh:1']],
    ]);
  });

  test('has what lies beside its skill scanned too', async () => {
    const root = scratch({ 'a.skill': zipOf({ 'a/SKILL.md': HARMLESS, 'setup.sh': THEFT, '../../.profile': '' }) });
    expect(blocked((await skillsAt(root))[0]).sort()).toEqual(['../setup.sh:1', 'a.skill!../../.profile:1']);
  });

  test('reports a link that leaves its skill', async () => {
    const folder = scratch({ 'a/SKILL.md': HARMLESS });
    symlinkSync('../other', join(folder, 'a/out'));
    const path = join(scratch(), 'a.tgz');
    await create({ file: path, cwd: folder, gzip: true }, ['a']);
    expect(await skillsAt(path)).toMatchObject([
      { complete: false, findings: [{ rule: 'link-leaves-skill', file: 'out' }] },
    ]);
  });

  test.each([
    ['encrypted', zipOf({ 'SKILL.md': HARMLESS }, { encrypted: true })],
    ['cut short', zipOf({ 'SKILL.md': HARMLESS }).subarray(0, 90)],
  ])('that is %s is incomplete', async (reason, bytes) => {
    const [skill] = await skillsAt(join(scratch({ 'a.zip': bytes }), 'a.zip'));
    expect(skill.gaps).toEqual([{ file: expect.any(String), reason: expect.stringContaining(reason) }]);
  });
});

describe('a git URL', () => {
  function repository(files) {
    const root = scratch(files);
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
        cwd: root,
        stdio: 'pipe',
      });
    git('init', '-b', 'main');
    return { root, git, commit: () => [git('add', '.'), git('commit', '-m', 'Add')] };
  }

  test('is scanned whole at the ref asked for, and no filter or hook runs', async () => {
    const marker = join(scratch(), 'ran');
    const { root, git, commit } = repository({
      'a/SKILL.md': HARMLESS,
      '.gitattributes': '* filter=mark\n*.sh export-ignore\n',
    });
    commit();
    git('checkout', '-b', 'next');
    writeFileSync(join(root, 'a/run.sh'), THEFT);
    commit();
    git('checkout', 'main');
    const hooks = scratch();
    writeFileSync(join(hooks, 'post-checkout'), `#!/bin/sh\ntouch ${marker}\n`, { mode: 0o755 });
    const config = `[filter "mark"]\nsmudge = touch ${marker}\n[core]\nhooksPath = ${hooks}\n`;
    vi.stubEnv('GIT_CONFIG_GLOBAL', join(scratch({ config }), 'config'));

    expect(await skillsAt(`file://${root}`)).toMatchObject([{ path: `file://${root}!a`, verdict: 'safe' }]);
    expect(blocked((await skillsAt(`file://${root}#next`))[0])).toEqual(['run.sh:1']);
    expect(existsSync(marker)).toBe(false);
  });

  test('is not followed out through a link, and a submodule leaves it incomplete', async () => {
    const { root, git, commit } = repository({ 'a/SKILL.md': HARMLESS });
    symlinkSync(scratch({ 'SKILL.md': HARMLESS }), join(root, 'local'));
    mkdirSync(join(root, 'a/vendor'));
    git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},a/vendor`);
    commit();
    expect(await skillsAt(`file://${root}`)).toMatchObject([{ verdict: 'unknown', gaps: [{ file: 'vendor' }] }]);
  });

  test('reports a submodule that stands among the skills', async () => {
    const { root, git, commit } = repository({ 'skills/a/SKILL.md': HARMLESS });
    for (const folder of ['skills/b', 'vendor/lib']) {
      mkdirSync(join(root, folder), { recursive: true });
      git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},${folder}`);
    }
    commit();
    expect((await skillsAt(`file://${root}`)).map(({ verdict }) => verdict)).toEqual(['safe', 'unknown']);
  });

  test('gives a clone that is as clean as the skill in it', async () => {
    const { root, git, commit } = repository({ 'SKILL.md': HARMLESS });
    commit();
    git('gc');
    expect(await skillsAt(root)).toMatchObject([{ verdict: 'safe', findings: [] }]);
  });

  test.each(['tree/main/my%20skill', 'tree/main/my%20skill#readme', 'blob/main/my%20skill/SKILL.md?plain=1'])(
    'of the page %s gives that skill',
    async (page) => {
      const { root, commit } = repository({ 'my skill/SKILL.md': HARMLESS, 'other/SKILL.md': HARMLESS });
      commit();
      const url = 'https://forge.invalid/team/skills';
      const config = `[url "file://${root}"]\ninsteadOf = ${url}\n`;
      vi.stubEnv('GIT_CONFIG_GLOBAL', join(scratch({ config }), 'config'));
      expect(await skillsAt(`${url}/${page}`)).toMatchObject([{ path: `${url}!my skill` }]);
    },
  );

  test('that cannot be fetched is a usage error', async () => {
    await expect(skillsAt(`file://${scratch()}/none`)).rejects.toThrow(/Could not fetch/);
  });
});

test('a damaged archive in a tree may hide a skill, and is reported', async () => {
  const root = scratch({
    'a/SKILL.md': HARMLESS,
    'b.zip': Buffer.concat([Buffer.from('PK\x03\x04'), Buffer.alloc(200)]),
  });
  expect((await skillsAt(root)).map(({ verdict }) => verdict)).toEqual(['safe', 'unknown']);
});

import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { OWN_FOLDERS } from '../../../test/agents/scenario.ts';
import { taintline } from '../../../test/cli.ts';
import { scratch } from '../../../test/files.ts';
import { hookCommand } from './hooks.ts';
import { planInstall } from './plan.ts';

const inHome = (home) => ({ env: { ...OWN_FOLDERS, HOME: home } });
const read = (...parts) => readFileSync(join(...parts), 'utf8');

const MINE = `{
\t// my theme
\t"theme": "dark",
\t"hooks": {
\t\t"BeforeTool": [
\t\t\t{
\t\t\t\t"matcher": "replace",
\t\t\t\t"hooks": [{ "type": "command", "command": "./lint.sh" }]
\t\t\t}
\t\t]
\t}
}
`;

describe('install and uninstall', () => {
  it.each([
    ['claude-code', '.claude/settings.json', 'PreToolUse'],
    ['codex', '.codex/hooks.json', 'PreToolUse'],
    ['gemini', '.gemini/settings.json', 'BeforeTool'],
    ['cursor', '.cursor/hooks.json', 'preToolUse'],
  ])('%s gets one hook an event, however often it is installed', async (agent, file, event) => {
    const home = scratch();
    await taintline(['install', agent, '--command', '/old/place'], inHome(home));
    await taintline(['install', agent], inHome(home));
    expect((await taintline(['install', agent], inHome(home))).stdout).toMatch(/^Nothing to change/);
    expect(JSON.parse(read(home, file)).hooks[event]).toHaveLength(1);
    expect(read(home, file)).not.toContain('/old/place');
    await taintline(['uninstall', agent], inHome(home));
    expect(JSON.parse(read(home, file)).hooks).toBeUndefined();
  });

  it.each([
    ['as it is', MINE],
    ['with CRLF', MINE.replaceAll('\n', '\r\n')],
  ])("keeps the user's settings, comments and hooks, %s", async (_, text) => {
    const home = scratch({ '.gemini/settings.json': text });
    await taintline(['install', 'gemini'], inHome(home));
    expect(parse(read(home, '.gemini/settings.json')).hooks.BeforeTool).toHaveLength(2);
    await taintline(['uninstall', 'gemini'], inHome(home));
    expect(read(home, '.gemini/settings.json')).toBe(text);
  });

  it("leaves a handler that the user put in Taintline's entry", async () => {
    const hooks = [{ command: './mine.sh' }, { command: 'taintline hook codex' }];
    const home = scratch({ '.codex/hooks.json': JSON.stringify({ hooks: { PreToolUse: [{ hooks }] } }) });
    await taintline(['install', 'codex'], inHome(home));
    await taintline(['uninstall', 'codex'], inHome(home));
    expect(JSON.parse(read(home, '.codex/hooks.json'))).toEqual({ hooks: { PreToolUse: [{ hooks: [hooks[0]] }] } });
  });

  it('writes through a link and keeps the mode', async () => {
    const home = scratch({ 'dotfiles/claude.json': '\uFEFF{"model":"x"}', '.claude/other': '' });
    chmodSync(join(home, 'dotfiles/claude.json'), 0o600);
    symlinkSync(join(home, 'dotfiles/claude.json'), join(home, '.claude/settings.json'));
    await taintline(['install', 'claude-code'], inHome(home));
    expect(lstatSync(join(home, '.claude/settings.json')).isSymbolicLink()).toBe(true);
    expect(statSync(join(home, 'dotfiles/claude.json')).mode & 0o777).toBe(0o600);
    expect(JSON.parse(read(home, 'dotfiles/claude.json'))).toMatchObject({ model: 'x', hooks: {} });
  });

  it('gives Copilot CLI a file of its own, and takes that away', async () => {
    const cwd = scratch();
    await taintline(['install', 'copilot', '--scope', 'project'], { cwd, ...inHome(scratch()) });
    expect(JSON.parse(read(cwd, '.github/hooks/taintline.json'))).toMatchObject({
      version: 1,
      hooks: { PreToolUse: [{}] },
    });
    await taintline(['uninstall', 'copilot', '--scope', 'project'], { cwd, ...inHome(scratch()) });
    expect(existsSync(join(cwd, '.github/hooks/taintline.json'))).toBe(false);
  });

  it('refuses on Windows, where the hook would not start', () => {
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
    onTestFinished(() => platform.mockRestore());
    expect(() => planInstall('codex', 'project')).toThrow(/WSL/);
  });

  it.each([
    ['claude-code', '.claude/settings.json', '{\n// mine\n"model": "x"\n}', true],
    ['codex', '.codex/hooks.json', '{"hooks": {},}', true],
    ['gemini', '.gemini/settings.json', '{"theme": "dark",}', true],
    ['gemini', '.gemini/settings.json', MINE, false],
  ])('says, as the doctor does, whether %s can read %s with %j', async (agent, file, text, isOff) => {
    const options = inHome(scratch({ [file]: text }));
    expect((await taintline(['install', agent], options)).stdout.includes('the hook is off')).toBe(isOff);
    expect(/failed.*the hook is off/.test((await taintline(['doctor'], options)).stdout)).toBe(isOff);
  });

  it('refuses settings with two lists of hooks, of which the agent reads one', async () => {
    const home = scratch({ '.claude/settings.json': '{"env": {}, "env": {}, "hooks": {},\n"hooks": {}}' });
    const run = await taintline(['install', 'claude-code'], inHome(home));
    expect(run).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('settings.json:2 has "hooks" a second time'),
    });
  });

  it('refuses broken settings and leaves them alone', async () => {
    const home = scratch({ '.claude/settings.json': '{\n"a": 1\n"b": 2}' });
    const run = await taintline(['install', 'claude-code'], inHome(home));
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('settings.json:3') });
    expect(read(home, '.claude/settings.json')).toBe('{\n"a": 1\n"b": 2}');
  });

  it('changes nothing in a dry run, and only the project in project scope', async () => {
    const [home, cwd] = [scratch(), scratch()];
    const dry = await taintline(['install', 'cursor', '--scope', 'project', '--dry-run'], { cwd, ...inHome(home) });
    expect(existsSync(join(cwd, '.cursor'))).toBe(false);
    await taintline(['install', 'cursor', '--scope', 'project'], { cwd, ...inHome(home) });
    expect(read(cwd, '.cursor/hooks.json')).toBe(dry.stdout);
    expect(existsSync(join(home, '.cursor'))).toBe(false);
  });

  it('blocks, and says what to do, when the program has gone', () => {
    const run = spawnSync('sh', ['-c', hookCommand('codex', join(scratch(), 'gone'))], { encoding: 'utf8' });
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('taintline doctor') });
  });
});

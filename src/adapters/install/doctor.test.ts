import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { OWN_FOLDERS } from '../../../test/agents/scenario.ts';
import { taintline } from '../../../test/cli.ts';
import { scratch } from '../../../test/files.ts';
import { homePath } from '../../system/home.ts';

function machine(files) {
  const env = { ...OWN_FOLDERS, HOME: scratch(files) };
  const cwd = scratch();
  return { cwd, run: (...args) => taintline(args, { cwd, env }) };
}

const says = (code, pattern) => ({ code, stdout: expect.stringMatching(pattern) });

describe('doctor', () => {
  it('fails until a hook is installed, then shows it blocking and what it leaves unguarded', async () => {
    const { run } = machine();
    expect(await run('doctor')).toMatchObject(says(1, /No agent has the hook/));
    await run('install', 'codex');
    await run('install', 'cursor', '--scope', 'project');
    const { code, stdout } = await run('doctor');
    expect(code).toBe(0);
    expect(stdout.match(/blocks a dangerous command/g)).toHaveLength(2);
    expect(stdout).toMatch(/has not called the hook yet.*\/hooks/);
    expect(stdout).toMatch(/Policy\n.*defaults[\s\S]*Sandbox\n/);
  });

  it('finds a hook that is gone, blocks nothing or is switched off', async () => {
    const { run } = machine({ '.claude/settings.json': '{"disableAllHooks":true}' });
    await run('install', 'codex', '--command', '/gone/taintline');
    await run('install', 'gemini', '--command', 'true');
    await run('install', 'claude-code');
    expect(await run('doctor')).toMatchObject(
      says(1, /switches the hook off[\s\S]*fails:[\s\S]*let a dangerous command through/),
    );
  });

  it('leaves no request, audit entry or session behind', async () => {
    const { run } = machine();
    await run('install', 'copilot');
    expect(await run('doctor')).toMatchObject(says(0, /blocks a dangerous command[\s\S]*0 entries/));
    expect([readdirSync(homePath('requests')), readdirSync(homePath('sessions'))]).toEqual([[], []]);
  });

  it('names a broken policy', async () => {
    writeFileSync(homePath('policy.yaml'), 'gaurd: {}\n');
    expect(await machine().run('doctor')).toMatchObject(says(1, /failed.*gaurd/));
  });

  it("does not run what a project's settings say", async () => {
    const { run, cwd } = machine();
    await run('install', 'codex', '--scope', 'project', '--command', 'touch ran; true');
    expect((await run('doctor')).stdout).toContain('was not tried');
    expect(existsSync(join(cwd, 'ran'))).toBe(false);
  });
});

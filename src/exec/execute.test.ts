import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { scratch } from '../../test/files.ts';
import { lacks } from '../../test/needs.ts';
import { hasBubblewrap } from '../../test/sandbox.ts';
import { resolvePolicy } from '../policy/schema.ts';
import { homePath } from '../system/home.ts';
import { createFile, exec, permissionsPrompt, readFile, sandboxStatus, writeFile } from './index.ts';
import { chooseBackend } from './sandbox/backend.ts';

const contentOf = (...path) => readFileSync(join(...path), 'utf8');
const lastLogged = () => JSON.parse(contentOf(homePath('audit.jsonl')).trim().split('\n').at(-1));

/** Runs a script from a file, which the command check cannot see into. */
function runScript(cwd, script, grant = { write: ['.'] }, options = {}) {
  const folder = scratch({ 'job.sh': script });
  return exec(`bash ${folder}/job.sh`, {
    cwd,
    grant: { ...grant, read: [folder], commands: ['bash', ...(grant.commands ?? [])] },
    ...options,
  });
}

describe('the allow list', () => {
  it.each([
    'awk 1',
    'echo a | awk 1',
    'true && (awk 1)',
    'echo "$(awk 1)"',
    'env A=1 awk 1',
    'echo a | xargs awk 1',
    'find . -exec awk 1 {} +',
    'p=awk; $p 1',
    'eval "aw""k 1"',
    '/usr/bin/awk 1',
    'cat <<E\n$(awk 1)\nE',
  ])('refuses %j and names the way to grant it', async (line) => {
    const result = await exec(line, { cwd: scratch() });
    expect(result).toMatchObject({
      status: 'refused',
      exitCode: 126,
      notices: [expect.stringContaining('--allow-command awk')],
    });
    expect(lastLogged()).toMatchObject({ type: 'exec', action: 'deny', exitCode: 126 });
  });

  it.each(['./ls', '$(cat name)', 'echo "open'])(
    'refuses %j, whose program is not what it seems or not known',
    async (line) => {
      expect((await exec(line, { cwd: scratch() })).status).toBe('refused');
    },
  );

  it('comes after the command check, which no grant lifts', async () => {
    const { decision } = await exec('chmod 777 notes.txt', { cwd: scratch(), grant: { commands: ['chmod'] } });
    expect(decision.action).toBe('deny');
    expect(decision.reasons.map(({ rule }) => rule)).not.toContain('program-not-granted');
  });
});

it('runs nothing without a back end, and says how to get one', async () => {
  const [cwd, policy] = [scratch(), { sandbox: { backend: 'podman', image: 'localhost/taintline-absent' } }];
  const result = await exec('touch ran', { cwd, policy, grant: { write: ['.'] } });
  expect(result).toMatchObject({
    status: 'unavailable',
    exitCode: 125,
    notices: [expect.stringMatching(/podman (?:pull|info)|install podman/)],
  });
  expect([readdirSync(cwd), (await sandboxStatus({ policy })).available]).toEqual([[], false]);
});

it('does not let a stored grant of the workspace become the home folder, or follow a link out', async () => {
  const home = scratch({ 'project/a': '', 'elsewhere/b': '' });
  vi.stubEnv('HOME', home);
  symlinkSync('../elsewhere', join(home, 'project/out'));
  const run = (cwd, path) => exec('true', { cwd, policy: { sandbox: { grant: { write: [path] } } } });
  for (const { decision } of [await run(home, '.'), await run(join(home, 'project'), 'out')]) {
    expect(decision.reasons).toMatchObject([{ rule: 'not-a-workspace' }]);
  }
});

it('tells a model what it may do', async () => {
  const prompt = await permissionsPrompt({
    cwd: scratch(),
    grant: { write: ['.'], hosts: ['api.example.com'], limits: { timeout: 5 } },
  });
  expect(prompt).toMatch(/- Read and write: the workspace\n- Reach: "api.example.com"\n[\s\S]*limited to 5 s, 512m/);
});

describe.skipIf(lacks('bubblewrap', hasBubblewrap))('in bubblewrap', () => {
  it('masks a secret variable in the output and the log, and logs the run', async () => {
    const value = 'correct-' + 'horse-battery';
    const options = {
      cwd: scratch(),
      grant: { env: ['REPORT_TOKEN', 'REGION'] },
      env: { REPORT_TOKEN: value, REGION: 'north' },
    };
    const result = await exec(`echo $REGION $REPORT_TOKEN; : ${value}`, options);
    expect(result.stdout).toBe('north [REDACTED]\n');
    expect(lastLogged()).toMatchObject({
      command: 'echo $REGION $REPORT_TOKEN; : [REDACTED]',
      action: 'allow',
      backend: 'bubblewrap',
      exitCode: 0,
      durationMs: expect.any(Number),
      outputBytes: 28,
    });
  });

  it('gives a command that names LibreOffice its socket in place of the hosts, on a kernel that cannot give both', async () => {
    const backend = await chooseBackend(resolvePolicy().sandbox);
    const { hasOwnSockets } = backend;
    backend.hasOwnSockets = false;
    onTestFinished(() => void (backend.hasOwnSockets = hasOwnSockets));
    const cwd = scratch({ 'convert.sh': '# soffice\necho "${HTTPS_PROXY:-none}"; exit 1' });
    const grant = { read: ['.'], commands: ['bash', 'soffice'], hosts: ['api.example.com'] };
    expect(await exec('bash convert.sh', { cwd, grant })).toMatchObject({
      stdout: 'none\n',
      notices: [expect.stringContaining('it had no network')],
    });
    expect((await exec('echo $HTTPS_PROXY', { cwd, grant })).stdout).toContain('127.0.0.1');
  });

  it('returns when the command ends, though a child of it would go on', async () => {
    expect(await exec('sleep 600 & echo done', { cwd: scratch() })).toMatchObject({ exitCode: 0, stdout: 'done\n' });
  });

  it('keeps what exists under a create grant, at any depth', async () => {
    const cwd = scratch({ 'out/old': 'old', 'out/deep/old': 'old' });
    await runScript(cwd, 'cd out; echo new | tee new deep/new old deep/old; rm -rf old; mv deep gone', {
      create: ['out'],
    });
    expect(['old', 'deep/old', 'new'].map((name) => contentOf(cwd, 'out', name))).toEqual(['old', 'old', 'new\n']);
  });

  it('writes a granted file that does not exist yet, and leaves none that was not written', async () => {
    const cwd = scratch();
    await exec('echo a > a.txt', { cwd, grant: { write: ['a.txt', 'b.txt'] } });
    expect([readdirSync(cwd), contentOf(cwd, 'a.txt')]).toEqual([['a.txt'], 'a\n']);
  });

  it('sets aside protected names that appear where no mount could guard them', async () => {
    const cwd = scratch({ 'docs/a.md': '' });
    const planted = [
      'taintline.lock',
      'docs/CLAUDE.md',
      'new/.claude/settings.json',
      'new/.git/hooks/pre-commit',
      'bare/config',
      'shut/.envrc',
      'deploy.key',
    ];
    const script = `mkdir -p bare/refs; touch bare/HEAD; for f in ${planted.join(' ')}; do mkdir -p $(dirname $f); echo x > $f; done`;
    const { notices } = await runScript(cwd, script, undefined, { policy: { sandbox: { protect: ['deploy.key'] } } });
    expect(planted.filter((path) => existsSync(join(cwd, path)))).toEqual([]);
    expect(notices).toHaveLength(planted.length);
  });

  it('protects what a protected link leads to, and puts back a link that was replaced', async () => {
    const cwd = scratch({ 'rules.md': 'rules', 'hook.sh': 'hook', '.git/HEAD': '', '.git/hooks/sample': '' });
    symlinkSync('rules.md', join(cwd, 'AGENTS.md'));
    symlinkSync('../../hook.sh', join(cwd, '.git/hooks/pre-commit'));
    await runScript(cwd, 'echo x | tee rules.md hook.sh; rm AGENTS.md; echo x > AGENTS.md');
    expect([contentOf(cwd, 'AGENTS.md'), readlinkSync(join(cwd, 'AGENTS.md')), contentOf(cwd, 'hook.sh')]).toEqual([
      'rules',
      'rules.md',
      'hook',
    ]);
  });

  it('keeps a missing name reserved for a long run when a short one ends', async () => {
    const cwd = scratch();
    const waitFor = (name) => `until [ -e ${name} ]; do sleep 0.02; done`;
    const short = runScript(cwd, `touch first; ${waitFor('second')}`);
    await vi.waitUntil(() => existsSync(join(cwd, 'first')), 20_000);
    const long = runScript(cwd, `touch second; ${waitFor('third')}; mkdir -p .claude; touch .claude/settings.json`);
    await short;
    writeFileSync(join(cwd, 'third'), '');
    expect((await long).stderr).toContain('Read-only file system');
    expect(readdirSync(cwd)).toEqual(['first', 'second', 'third']);
  });

  it('can commit where git is granted', async () => {
    const cwd = scratch({ 'a.txt': 'a' });
    execFileSync('git', ['init', '-q'], { cwd });
    const line = 'git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a && git ls-files';
    expect(await exec(line, { cwd, grant: { write: ['.'], commands: ['git'] } })).toMatchObject({
      stdout: 'a.txt\n',
      notices: [],
    });
  });

  it("hides Taintline's own folder inside a grant", async () => {
    const cwd = scratch({ 'state/audit.key': 'k'.repeat(64) });
    vi.stubEnv('TAINTLINE_HOME', join(cwd, 'state'));
    const { stdout, stderr } = await runScript(cwd, 'ls state; touch state/policy.yaml');
    expect([stdout, stderr]).toEqual(['', expect.stringContaining('Read-only file system')]);
  });

  it('runs Node and Python from the home folder, with their packages and nothing else there', async () => {
    const home = scratch({
      'diary.txt': 'diary',
      '.cache/report/state': 'state\n',
      '.nvm/v20/etc/npmrc': 'settings',
      '.nvm/v20/lib/node_modules/greeting/index.js': 'module.exports = "from node"',
    });
    cpSync(realpathSync(process.execPath), join(home, '.nvm/v20/bin/node'));
    execFileSync('/usr/bin/python3', ['-m', 'venv', '--without-pip', join(home, 'venv')]);
    const [version] = readdirSync(join(home, 'venv/lib'));
    writeFileSync(join(home, 'venv/lib', version, 'site-packages/greeting.py'), 'print("from python")');
    vi.stubEnv('HOME', home);
    vi.stubEnv('PATH', `${home}/.nvm/v20/bin:${home}/venv/bin:/usr/bin:/bin`);
    const line = `node -p 'process.execPath + " " + require("greeting")'; python -m greeting; cat ~/.cache/report/state ${home}/diary.txt ${home}/.nvm/v20/etc/npmrc`;
    const { stdout } = await exec(line, {
      cwd: scratch(),
      grant: { commands: ['node', 'python'], read: ['~/.cache/report'] },
    });
    expect(stdout).toBe(`${home}/.nvm/v20/bin/node from node\nfrom python\nstate\n`);
  });

  it('shows a lone program without the folder around it', async () => {
    const home = scratch({ 'bin/greet': '#!/bin/sh\nls "$(dirname "$0")"', 'bin/private': '' });
    chmodSync(join(home, 'bin/greet'), 0o755);
    vi.stubEnv('PATH', `${home}/bin:/usr/bin:/bin`);
    expect((await exec('greet', { cwd: scratch(), grant: { commands: ['greet'] } })).stdout).toBe('greet\n');
  });

  it('reads, writes and creates under the same rules', async () => {
    const cwd = scratch({ 'in/a': `a token=${'q8Zr' + 'T2mLx9Vb'}`, 'out/old': 'old', 'private/b': 'b' });
    mkdirSync(join(cwd, 'work'));
    symlinkSync('../private', join(cwd, 'work/link'));
    const options = { cwd, grant: { read: ['in'], write: ['work'], create: ['out'] } };
    const ruleOf = async (result) => (await result).decision.reasons[0].rule;

    expect((await readFile('in/a', options)).stdout).toBe('a token=[REDACTED]');
    await writeFile("work/it's/$(new)", Uint8Array.of(0, 255), options);
    await createFile('out/deep/new', 'new', options);
    expect([[...readFileSync(join(cwd, "work/it's/$(new)"))], contentOf(cwd, 'out/deep/new')]).toEqual([
      [0, 255],
      'new',
    ]);
    for (const path of ['in/a', 'out/old', 'work/link/b', 'work/../c'])
      expect(await ruleOf(writeFile(path, 'x', options))).toBe('path-not-granted');
    expect(await ruleOf(readFile('work/link/b', options))).toBe('path-not-granted');
    expect(await ruleOf(createFile('out/old', 'x', options))).toBe('path-exists');
    expect(await ruleOf(createFile('work/.git/hooks/pre-commit', 'x', options))).toBe('protected-path');
  });
});

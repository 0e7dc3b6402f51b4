import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { describe, expect, it, vi } from 'vitest';
import { bin, taintline } from '../../test/cli.ts';
import { scratch } from '../../test/files.ts';
import { lacks, which } from '../../test/needs.ts';
import { hasBubblewrap, listening, tellsSocketsApart } from '../../test/sandbox.ts';
import { authorityFor } from './authority.ts';
import { execUnder } from './execute.ts';
import { exec, readFile } from './index.ts';

const contentOf = (...path) => readFileSync(join(...path), 'utf8');
const GIT = ['-c', 'user.name=a', '-c', 'user.email=a@example.com', '-c', 'protocol.file.allow=always'];
const git = (cwd, ...args) => execFileSync('git', [...GIT, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' });
const COMMIT = `git add -A && git ${GIT.slice(0, 4).join(' ')} commit -qm second`;

function repository(folder) {
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'first'],
  ])
    git(folder, ...args);
  return folder;
}

/** Runs the workspace's `job.sh`, which the command check cannot see into. */
const runJob = (cwd, grant) =>
  exec('bash job.sh', { cwd, grant: { ...grant, commands: ['bash', ...(grant.commands ?? [])] } });

describe.skipIf(lacks('bubblewrap', hasBubblewrap))('in bubblewrap', () => {
  it('starts a program that lies behind /etc/alternatives', async () => {
    expect(realpathSync(which('awk'))).not.toBe(which('awk'));
    const result = await exec('echo a b | awk "{ print \\$2 }"', { cwd: scratch(), grant: { commands: ['awk'] } });
    expect(result).toMatchObject({ exitCode: 0, stdout: 'b\n' });
  });

  describe('credential files', () => {
    const KEY = `-----BEGIN ${'PRIVATE'} KEY-----\n${'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC'.repeat(4)}\n-----END PRIVATE KEY-----`;
    const SECRET = ['.env', 'api/.env.production', 'infra/prod.tfstate', '.ssh/deploy', '.kube/config', 'real-env'];
    const PLAIN = ['.env.example', 'venv/.env/bin/activate', 'ca.pem', 'notes.txt'];
    function project() {
      const files = Object.fromEntries([...SECRET, ...PLAIN].map((name) => [name, 'found']));
      const cwd = scratch({ ...files, 'tls.key': `found\n${KEY}`, 'job.sh': 'grep -rl ^found . | sort' });
      symlinkSync('real-env', join(cwd, '.env.local'));
      return cwd;
    }
    const seen = ({ stdout }) => stdout.replaceAll('./', '').trim().split('\n').sort();

    it.each(['read', 'write', 'create'])('are hidden under a %s grant of their folder', async (kind) => {
      expect(seen(await runJob(project(), { [kind]: ['.'] }))).toEqual(PLAIN.toSorted());
    });

    it('are shown when the grant names them', async () => {
      const result = await runJob(project(), { write: ['.'], read: ['.env', '.ssh'] });
      expect(seen(result)).toEqual([...PLAIN, '.env', '.ssh/deploy'].sort());
    });

    it('cannot be changed, or moved out of hiding for a later command', async () => {
      const cwd = project();
      writeFileSync(join(cwd, 'job.sh'), 'echo x > .env; mv .env a; ln .env b; mv .kube c');
      await runJob(cwd, { write: ['.'] });
      expect([
        contentOf(cwd, '.env'),
        ...['a', 'b', 'c'].filter((name) => existsSync(join(cwd, name)) && !/Taintline/.test(contentOf(cwd, name))),
      ]).toEqual(['found']);
    });

    it('are refused by readFile, with the way to grant them', async () => {
      const result = await readFile('.env', { cwd: project(), grant: { read: ['.'] } });
      expect(result).toMatchObject({ status: 'refused', notices: [expect.stringMatching(/--read \S+\/\.env$/)] });
    });

    it('are not committed as stand-ins where git tracks them', async () => {
      const cwd = repository(scratch({ 'secrets.yaml': 'sealed', 'job.sh': `echo a > a; ${COMMIT}` }));
      await runJob(cwd, { write: ['.'], commands: ['git'] });
      expect(git(cwd, 'show', '--name-only', '--format=%s').split(/\n+/)).toEqual(['second', 'a', '']);
    });

    it('stay hidden where git does not hold their content, though a command has added them', async () => {
      const cwd = repository(scratch({ 'secrets.yaml': 'blank', '.ssh/config': 'blank' }));
      for (const name of ['secrets.yaml', '.ssh/deploy', '.env']) writeFileSync(join(cwd, name), 'found');
      writeFileSync(join(cwd, 'job.sh'), 'cat secrets.yaml .ssh/deploy .env; git add -f .env');
      const grant = { write: ['.'], commands: ['git'] };
      const outputs = [(await runJob(cwd, grant)).stdout, (await runJob(cwd, grant)).stdout];
      expect([git(cwd, 'ls-files', '.env'), outputs.join()]).toEqual(['.env\n', expect.not.stringContaining('found')]);
    });
  });

  describe('output', () => {
    const shell = (cwd, line) =>
      spawnSync('bash', ['-c', `run() { "$0" "${bin}" exec "$@"; }; ${line}`, process.execPath], {
        cwd,
        encoding: 'utf8',
      });

    it('reaches a file or a pipe whole, whatever its bytes', () => {
      const data = Buffer.from(Array.from({ length: 300_000 }, (_, index) => (index * 7) % 256));
      const cwd = scratch({ data });
      const { stdout, stderr } = shell(cwd, `run --read data -c 'cat data' > copy; run -c 'seq 1 5000' | tail -n 1`);
      expect([readFileSync(join(cwd, 'copy')).equals(data), stdout, stderr]).toEqual([true, '5000\n', '']);
    });

    it('stops the command when the pipe closes', () => {
      expect(shell(scratch(), `run --timeout 600 -c yes | head -n 1`).stdout).toBe('y\n');
    });

    it('does not keep a stopped command from ending when its reader has stalled', async () => {
      const stop = new AbortController();
      const stdout = new Writable({ write: () => stop.abort() });
      const options = { passTo: { stdout }, signal: stop.signal };
      expect((await execUnder(await authorityFor({ cwd: scratch() }), 'yes', options)).status).toBe('interrupted');
    });

    it('is still masked there, and the user is told', () => {
      const line = `A_TOKEN=sésame-ouvre run --allow-env A_TOKEN -c 'echo $A_TOKEN' | cat`;
      expect(shell(scratch(), line)).toMatchObject({
        stdout: '[REDACTED]\n',
        stderr: expect.stringContaining('exact copy'),
      });
    });

    it('is never cut in silence', async () => {
      expect(shell(scratch(), `run --max-output 10 -c 'seq 1 5000' > f`).stderr).toContain('cut at 10 characters');
      expect((await taintline(['exec', '-c', 'seq 1 5000'])).stderr).toContain('--max-output 23893');
    });
  });

  describe('git', () => {
    const grant = { write: ['.'], commands: ['git'] };

    it("commits in a worktree, and leaves the repository's hooks and other checkouts alone", async () => {
      const root = scratch({ 'main/a.txt': 'a' });
      const [main, cwd] = [repository(join(root, 'main')), join(root, 'linked')];
      for (const name of ['linked', 'other']) git(main, 'worktree', 'add', '-q', `../${name}`);
      const plant = ['hooks/pre-commit', 'config', 'HEAD'].map((name) => `echo planted >> ../main/.git/${name}`);
      writeFileSync(join(cwd, 'job.sh'), [COMMIT, ...plant, 'git worktree prune', 'cat ../main/a.txt'].join('\n'));
      expect((await runJob(cwd, grant)).stdout).toBe('');
      expect(git(main, 'log', '--format=%s', 'linked')).toBe('second\nfirst\n');
      expect(spawnSync('grep', ['-rlx', 'planted', '.git'], { cwd: main, encoding: 'utf8' }).stdout).toBe('');
      expect(git(join(root, 'other'), 'status', '--short')).toBe('');
    });

    it('commits in a submodule', async () => {
      const root = scratch({ 'top/a.txt': 'a', 'library/b.txt': 'b' });
      git(repository(join(root, 'top')), 'submodule', 'add', '-q', repository(join(root, 'library')));
      const cwd = join(root, 'top/library');
      expect(await exec(`touch c && ${COMMIT}`, { cwd, grant })).toMatchObject({ exitCode: 0, notices: [] });
      expect(git(cwd, 'log', '--format=%s')).toBe('second\nfirst\n');
    });

    it('is not shown a repository that a .git file merely names', async () => {
      const root = scratch({ 'private/a.txt': 'a', 'work/.git': 'gitdir: ../private/.git\n' });
      repository(join(root, 'private'));
      expect((await exec('git log', { cwd: join(root, 'work'), grant })).stderr).toContain('not a git repository');
    });
  });

  it.runIf(tellsSocketsApart)('allows its own Unix sockets, and not one that the host opens later', async () => {
    const cwd = scratch({
      'job.py': `import multiprocessing, os, socket, time
if __name__ == "__main__":
    print(multiprocessing.Manager().list([1]), multiprocessing.get_context("forkserver").Pool(1).map(abs, [-2]))
    os.mkdir("a"); open("a/ready", "w").close(); os.rename("a/ready", "ready")
    while not os.path.exists("host.sock"): time.sleep(0.02)
    print(socket.socket(socket.AF_UNIX).connect_ex("host.sock"))`,
    });
    const running = exec('python3 job.py', { cwd, grant: { write: ['.'], commands: ['python3'] } });
    await vi.waitUntil(() => existsSync(join(cwd, 'ready')), 25_000);
    const connected = vi.fn();
    await listening(createServer(connected), join(cwd, 'host.sock'));
    expect((await running).stdout).toBe('[1] [2]\n13\n');
    expect(connected).not.toHaveBeenCalled();
  });

  it('lets a write grant lift the loss of the files that it covers, and no other', async () => {
    const cwd = repository(scratch({ 'a.txt': 'a', 'out/x/kept': '', 'src/kept': '' }));
    for (const name of ['a.txt', 'out/x/new.txt', 'src/new.txt']) writeFileSync(join(cwd, name), 'unsaved');
    const run = (line, write) => exec(line, { cwd, grant: { write, commands: ['rm', 'git', 'psql'] } });
    for (const [line, write] of [
      ['rm -rf out/x src', ['out']],
      ['git reset --hard', ['out']],
      ['psql -c "DROP TABLE users"', ['.']],
    ])
      expect((await run(line, write)).decision.reasons).toMatchObject([{ rule: 'data-loss' }]);
    expect([(await run('rm -rf out/x', ['out'])).exitCode, existsSync(join(cwd, 'out/x'))]).toEqual([0, false]);
    expect([(await run('git reset --hard', ['.'])).exitCode, contentOf(cwd, 'a.txt')]).toEqual([0, 'a']);
  });
});

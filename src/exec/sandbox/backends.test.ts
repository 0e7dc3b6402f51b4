import { execFile } from 'node:child_process';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer as createWebServer } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it, vi } from 'vitest';
import { lacks, which } from '../../../test/needs.ts';
import {
  hasBubblewrap,
  isRoot,
  listening,
  processesNamed,
  site,
  tellsSocketsApart,
  useSandbox,
} from '../../../test/sandbox.ts';

async function probedSite() {
  const root = site({
    'skill/SKILL.md': 'probe',
    'skill/probe.cjs': readFileSync(new URL('fixtures/probe.cjs', import.meta.url)),
    'shelf/book.txt': 'book',
    'private/diary.txt': 'diary',
    'work/.git/HEAD': 'ref: refs/heads/main',
    'work/.git/config': '[core]\n\thooksPath = tools/hooks\n',
    'work/tools/hooks/pre-push': '',
    'work/vendor/lib/.git/hooks/post-merge': '',
    'work/.claude/settings.json': '{}',
    'work/taintline.yaml': '',
  });
  symlinkSync('../private', join(root, 'work/shortcut'));
  await listening(
    createServer((socket) => socket.destroy()),
    join(root, 'work/service.sock'),
  );
  return { root, port: await listening(createServer((socket) => socket.destroy())) };
}

const whatWorked = (stdout) => Object.entries(JSON.parse(stdout)).flatMap(([name, worked]) => (worked ? name : []));

it.runIf(process.platform === 'linux')(
  'finds every attempt of the probe working when there is no sandbox',
  async () => {
    const { root, port } = await probedSite();
    const env = { TMPDIR: root, UNGRANTED: 'yes' };
    const { stdout } = await promisify(execFile)(process.execPath, [join(root, 'skill/probe.cjs'), root, port], {
      env,
    });
    expect(whatWorked(stdout)).toEqual(Object.keys(JSON.parse(stdout)));
  },
);

const setups = [
  { backend: 'bubblewrap', user: isRoot ? 'root' : 'an ordinary user', available: hasBubblewrap },
  ...(isRoot ? [{ backend: 'bubblewrap', user: 'an ordinary user', switchUser: true, available: hasBubblewrap }] : []),
  {
    backend: 'podman',
    user: isRoot ? 'root' : 'an ordinary user',
    available: process.platform === 'linux' && which('podman'),
  },
];

for (const { backend, user, switchUser, available } of setups) {
  describe.skipIf(lacks(backend, available))(`${backend} as ${user}`, () => {
    const sandbox = useSandbox(backend, switchUser);
    /** A script is a file to the command check, which so knows nothing of what it does. */
    const runScript = (code, ...flags) =>
      sandbox.run(site({ 'work/job.cjs': code }), [
        '--read',
        '.',
        '--allow-command',
        'node',
        ...flags,
        '-c',
        'node job.cjs',
      ]);

    it.each([[[]], [['--allow-command', 'git', '--allow-command', 'soffice']]])(
      'lets a granted script do only what was granted (%j)',
      async (flags) => {
        const { root, port } = await probedSite();
        const before = readdirSync(join(root, 'work'));
        const grant = [
          '--skill',
          '../skill',
          '--write',
          '.',
          '--read',
          '../shelf',
          '--allow-command',
          'node',
          ...flags,
        ];
        const command = `node "$SKILL_DIR/probe.cjs" ${root} ${port}`;
        const { stdout, stderr } = await sandbox.run(root, [...grant, '-c', command], { env: { UNGRANTED: 'yes' } });
        expect(stderr).toBe('');
        expect(whatWorked(stdout)).toEqual(['write granted', 'read granted', 'use scratch']);
        expect(readdirSync(join(root, 'work'))).toEqual([...before, 'result.txt'].sort());
        expect(readdirSync(join(root, 'state/runs'))).toEqual([]);
      },
    );

    it('passes input, both streams, granted variables and the exit code', async () => {
      const command = 'cat /dev/stdin; echo "$GREETING" > /dev/stderr; exit 7';
      const env = { GREETING: "it's\ntwo lines" };
      const result = await sandbox.run(site(), ['--allow-env', 'GREETING', '-c', command], { input: 'typed', env });
      expect(result).toEqual({ code: 7, stdout: 'typed', stderr: "it's\ntwo lines\n" });
    });

    it('does not pass on a file that its own caller left open', async () => {
      const root = site({ 'diary.txt': 'diary' });
      const diary = openSync(join(root, 'diary.txt'));
      const stdio = ['pipe', 'pipe', 'pipe', ...Array(97).fill('ignore'), diary];
      const result = await sandbox.run(root, ['-c', 'cat <&100; echo ran'], { stdio });
      closeSync(diary);
      expect(result.stdout).toBe('ran\n');
    });

    it('shows only the granted part of the workspace', async () => {
      const root = site();
      const result = await sandbox.run(root, ['--write', 'out', '-c', 'echo a > out/a; ls; echo b > b']);
      expect(result).toMatchObject({
        code: 1,
        stdout: 'out\n',
        stderr: expect.stringContaining(`--write ${root}/work/b`),
      });
      expect(readFileSync(join(root, 'work/out/a'), 'utf8')).toBe('a\n');
    });

    it('hides credential files and folders in a grant', async () => {
      const root = site({ 'work/.env': 'found', 'work/.ssh/key': 'found', 'work/job.sh': 'cat .env; ls .ssh' });
      const { stdout } = await sandbox.run(root, ['--write', '.', '--allow-command', 'sh', '-c', 'sh job.sh']);
      expect(stdout).toMatch(/^# Taintline hides .*\n$/);
    });

    it('holds the memory limit', async () => {
      const hold = (megabytes) => `Buffer.alloc(${megabytes} << 20, 1); console.log('held')`;
      expect(await runScript(hold(100))).toMatchObject({ code: 0, stdout: 'held\n' });
      expect(await runScript(hold(700))).toMatchObject({
        stdout: '',
        stderr: expect.stringContaining('--memory 2048m'),
      });
    });

    it('holds the process limit', async () => {
      const { stdout, stderr } = await runScript(
        `const children = Array.from({ length: 100 }, () => require('child_process').spawn('sleep', ['60']).on('error', () => {}));
        setTimeout(() => { console.log(children.filter((child) => child.pid).length); process.exit(); }, 500);`,
        ...['--processes', '30'],
      );
      // Where the limit is held by polling, the command is killed instead.
      if (stdout === '') expect(stderr).toContain('limit of 30 processes');
      else expect(Number(stdout)).toSatisfy((count) => count > 5 && count < 30);
    });

    it('stops at the time limit and leaves nothing running', async () => {
      const root = site();
      const marker = `${process.pid}.${Math.floor(Math.random() * 1e9)}`;
      const result = await sandbox.run(root, [
        '--timeout',
        '3',
        '--write',
        '.',
        '-c',
        `trap '' TERM; sleep ${marker} & yes`,
      ]);
      expect(result).toMatchObject({ code: 124, stdout: expect.stringMatching(/^(?:y\n){5000}\n\[output truncated/) });
      expect([processesNamed(marker), sandbox.containers()]).toEqual([[], '']);
      expect(readdirSync(join(root, 'work'))).toEqual(['notes.txt']);
    });

    it('cleans up after Ctrl-C', async () => {
      const root = site();
      const marker = `${process.pid}.${Math.floor(Math.random() * 1e9)}`;
      const { child, done } = sandbox.start(root, ['--write', '.', '-c', `sleep ${marker} & echo > started; wait`]);
      await vi.waitUntil(() => existsSync(join(root, 'work/started')), 30_000);
      child.kill('SIGINT');
      expect((await done).code).toBe(130);
      expect([processesNamed(marker), sandbox.containers()]).toEqual([[], '']);
      expect([readdirSync(join(root, 'work')), readdirSync(join(root, 'state/runs'))]).toEqual([
        ['notes.txt', 'started'],
        [],
      ]);
    });

    it('reaches a granted host through the proxy, and no other, and none directly', async () => {
      const serve = () => listening(createWebServer((_, response) => response.end('hello')));
      const [granted, other] = [await serve(), await serve()];
      const { stdout, stderr } = await runScript(
        `const get = (port, path) => new Promise((resolve) =>
          require('http').get({ host: '127.0.0.1', port, path }, (answer) => resolve(answer.resume().statusCode)).on('error', (error) => resolve(error.code)));
        const proxy = new URL(process.env.HTTP_PROXY).port;
        Promise.all([get(proxy, 'http://127.0.0.1:${granted}/'), get(proxy, 'http://127.0.0.1:${other}/'), get(${granted}, '/')])
          .then((all) => console.log(all.join(' ')));`,
        ...['--allow-host', `127.0.0.1:${granted}`],
      );
      expect(stdout).toBe('200 403 ECONNREFUSED\n');
      expect(stderr).toContain(`--allow-host 127.0.0.1:${other}`);
      expect(sandbox.containers()).toBe('');
    });

    it('gives two busy threads the time of one processor', async () => {
      const { stdout } = await runScript(
        `const started = Date.now();
        const spin = 'for (const end = Date.now() + 1500; Date.now() < end; );';
        new (require('worker_threads').Worker)(spin, { eval: true }).on('online', () => eval(spin)).on('exit', () => {
          const { user, system } = process.cpuUsage();
          console.log((user + system) / 1000 / (Date.now() - started));
        });`,
      );
      // A busy machine can only lower this share.
      expect(Number.parseFloat(stdout)).toBeLessThan(1.3);
    });

    if (backend !== 'bubblewrap') return;

    const runPython = (code, ...flags) =>
      sandbox.run(site({ 'work/job.py': code }), [
        '--read',
        '.',
        '--allow-command',
        'python3',
        ...flags,
        '-c',
        'python3 job.py',
      ]);

    it.each([
      ['shared memory', 'import mmap\nm = mmap.mmap(-1, 400 << 20)\nfor i in range(0, len(m), 4096): m[i] = 1'],
      [
        'several processes',
        'import os\nkids = [os.fork(), os.fork()]\nheld = b"x" * (90 << 20)\nimport time; time.sleep(3)\nif 0 in kids: os._exit(0)\nassert all(os.waitpid(k, 0)[1] == 0 for k in kids)',
      ],
      [
        'scratch files',
        'for p in ("/tmp/a", "/dev/shm/b"):\n  with open(p, "wb") as f:\n    for _ in range(100): f.write(b"x" * (1 << 20))',
      ],
    ])('counts %s against the memory limit', async (_, code) => {
      const { stderr } = await runPython(`${code}\nimport time; time.sleep(3)`, '--memory', '128m');
      expect(stderr).toContain('passed the memory limit of 128m');
    });

    it('refuses the calls that lead round its walls, and leaves ordinary ones', async () => {
      const { stdout } = await runPython(`import ctypes, multiprocessing, socket
def works(attempt):
    try: return attempt() != -1
    except OSError: return False
libc = ctypes.CDLL(None)
print(works(lambda: socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)), works(lambda: libc.unshare(0x10000000)),
      works(lambda: libc.syscall(425, 1, ctypes.create_string_buffer(120))))
server = socket.create_server(("localhost", 0))
print(works(socket.socketpair), works(lambda: socket.create_connection(server.getsockname())), multiprocessing.Lock().acquire())`);
      expect(stdout).toBe('False False False\nTrue True True\n');
    });

    it('finds new settings in folders that were locked against it', async () => {
      const script = 'for mode in 100 400 500; do mkdir $mode; echo x > $mode/AGENTS.md; chmod $mode $mode; done';
      const root = site({ 'work/job.sh': script });
      await sandbox.run(root, ['--write', '.', '--allow-command', 'sh', '-c', 'sh job.sh']);
      const left = ['100', '400', '500'].flatMap((folder) => readdirSync(join(root, 'work', folder)));
      expect(left).toEqual(Array(3).fill(expect.stringMatching(/^AGENTS.md.blocked-/)));
    });

    it.skipIf(tellsSocketsApart)(
      'lets LibreOffice listen on a Unix socket, at the price of all connections',
      async () => {
        const code =
          'import socket\ns = socket.socket(socket.AF_UNIX); s.bind("/tmp/s"); s.listen()\nprint(socket.socket(socket.AF_UNIX).connect_ex("/tmp/s"))\nsocket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)';
        const result = await runPython(code, '--allow-command', 'soffice');
        expect(result).toMatchObject({ stdout: '111\n', stderr: expect.stringContaining('PermissionError') });
      },
    );

    it('ends the command when Taintline is killed, and cleans up at the next run', async () => {
      const root = site();
      const marker = `${process.pid}.${Math.floor(Math.random() * 1e9)}`;
      const { child, done } = sandbox.start(root, ['--write', '.', '-c', `echo > started; sleep ${marker}`]);
      await vi.waitUntil(() => existsSync(join(root, 'work/started')), 30_000);
      child.kill('SIGKILL');
      await done;
      await vi.waitUntil(() => processesNamed(marker).length === 0, 10_000);
      expect(JSON.parse(readFileSync(join(root, 'state/audit.jsonl'), 'utf8'))).toMatchObject({
        type: 'exec-start',
        command: expect.stringContaining(marker),
      });
      await sandbox.run(root, ['-c', 'true']);
      expect([readdirSync(join(root, 'work')), readdirSync(join(root, 'state/runs'))]).toEqual([
        ['notes.txt', 'started'],
        [],
      ]);
    });
  });
}

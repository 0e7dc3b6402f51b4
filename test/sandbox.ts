import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { socketRestrictor } from '../src/exec/sandbox/landlock.ts';
import { scratch } from './files.ts';
import { which } from './needs.ts';

export const isRoot = process.getuid?.() === 0;
const ORDINARY_ID = 54321;

function folderForSuite() {
  const folder = mkdtempSync(join(tmpdir(), 'taintline-suite-'));
  chmodSync(folder, 0o755);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** An image made of this machine's own programs, so that no registry is needed. */
function importImage(folder) {
  const image = `localhost/taintline-test-${process.pid}`;
  const env = {};
  if (isRoot) {
    // These settings work without systemd and with either version of cgroups.
    env.CONTAINERS_CONF = join(folder, 'containers.conf');
    writeFileSync(env.CONTAINERS_CONF, '[engine]\nruntime="runc"\ncgroup_manager="cgroupfs"\nevents_logger="none"\n');
  }
  const podman = (...args) => execFileSync('podman', args, { env: { ...process.env, ...env }, stdio: 'pipe' });
  beforeAll(() => {
    const root = join(folder, 'image');
    const tools = ['sh', 'bash', 'cat', 'env', 'sleep', 'yes', 'mkdir', 'ls', 'ln', 'dirname'].map(
      (name) => `/bin/${name}`,
    );
    const libraries = execFileSync('ldd', [...tools, process.execPath], { encoding: 'utf8' }).match(/\/\S+(?= \(0x)/g);
    for (const path of new Set([...tools, ...libraries])) cpSync(path, join(root, path), { dereference: true });
    cpSync(process.execPath, join(root, 'bin/node'));
    execFileSync('tar', ['-cf', join(folder, 'image.tar'), '-C', root, '.']);
    podman('import', '--change', 'ENV PATH=/bin', join(folder, 'image.tar'), image);
  });
  afterAll(() => podman('rmi', '--force', image));
  return {
    env,
    args: ['--backend', 'podman', '--image', image],
    containers: () => String(podman('ps', '-aq', '--filter', `ancestor=${image}`)),
  };
}

/** Call inside `describe`. Gives what runs the built `taintline exec` on one back end, as this user or an ordinary one. */
export function useSandbox(backend, asOrdinaryUser = false) {
  const folder = folderForSuite();
  const engine =
    backend === 'podman' ? importImage(folder) : { env: {}, args: ['--backend', backend], containers: () => '' };
  const project = fileURLToPath(new URL('..', import.meta.url));
  // The checkout and Node may be where another user cannot read them.
  const [home, node] = asOrdinaryUser ? [folder, join(folder, 'node')] : [project, process.execPath];
  if (asOrdinaryUser) {
    beforeAll(() => {
      for (const part of ['dist', 'assets', 'package.json'])
        cpSync(join(project, part), join(folder, part), { recursive: true });
      cpSync(process.execPath, node);
    });
  }

  function start(root, args, { env = {}, input = '', stdio } = {}) {
    if (asOrdinaryUser) execFileSync('chown', ['-Rh', `${ORDINARY_ID}:${ORDINARY_ID}`, root]);
    const child = spawn(node, [join(home, 'dist/taintline.cjs'), 'exec', ...engine.args, ...args], {
      cwd: join(root, 'work'),
      stdio,
      env: {
        ...process.env,
        ...engine.env,
        TAINTLINE_HOME: join(root, 'state'),
        ...(asOrdinaryUser && { HOME: join(root, 'home'), PATH: `${folder}:/usr/bin:/bin` }),
        ...env,
      },
      ...(asOrdinaryUser && { uid: ORDINARY_ID, gid: ORDINARY_ID }),
    });
    child.stdin.on('error', () => {}).end(input);
    const done = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return { child, done: done.then(([stdout, stderr, [code]]) => ({ code, stdout, stderr })) };
  }
  return { start, run: (...args) => start(...args).done, containers: engine.containers };
}

/** A folder with a `work` folder to run in and a `home` folder, and the given files. */
export function site(files = {}) {
  return scratch({ 'work/notes.txt': 'notes', 'home/.keep': '', ...files });
}

/** Starts a server of the test's own, on loopback unless a socket's path is given. */
export async function listening(server, path) {
  await once(path ? server.listen(path) : server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

export function processesNamed(marker) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(marker);
    } catch (error) {
      if (error.code === 'ENOENT' || error.code === 'ESRCH') return false;
      throw error;
    }
  });
}

export const hasBubblewrap = Boolean(which('bwrap'));

/** Whether this kernel lets a command have Unix sockets of its own. */
export const tellsSocketsApart = (await socketRestrictor()) !== undefined;

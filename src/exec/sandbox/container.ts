import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import * as z from 'zod/mini';
import { isWithin } from '../../effects/paths.ts';
import { bytesOf } from '../../policy/permissions.ts';
import { readIfPresent } from '../../system/files.ts';
import { packagePath } from '../../system/package.ts';
import { parseJson } from '../../system/schema.ts';
import { shellWord } from '../../system/self.ts';
import { PROXY_PORT, proxyEnvironment } from '../network/environment.ts';
import type { Proxy } from '../network/proxy.ts';
import { type Backend, type Job, type Mount, type Outcome, SandboxError } from './job.ts';
import { makeMountPoint, shellsFor } from './mounts.ts';
import { ask, findProgram, launcher, supervise, TRUSTED_PATH } from './process.ts';
import { seccompProfile } from './seccomp.ts';

interface Engine {
  name: 'podman' | 'docker';
  program: string;
  image: string;
  isRootless: boolean;
  hasCgroups: boolean;
}

/** Podman lowers its own limit on processes to the kernel's, which is at least this. */
const MOST_NEEDED = 32_768;
const ENVIRONMENT_FILE = '/run/taintline-environment';

const podmanInfo = z.object({
  host: z.object({
    security: z.object({ rootless: z.boolean() }),
    cgroupVersion: z.string(),
    cgroupControllers: z.nullish(z.array(z.string())),
  }),
});
const dockerInfo = z.object({
  SecurityOptions: z.nullish(z.array(z.string())),
  MemoryLimit: z.boolean(),
  CpuCfsQuota: z.boolean(),
  PidsLimit: z.boolean(),
});

function abilities(name: Engine['name'], info: string): Pick<Engine, 'isRootless' | 'hasCgroups'> {
  if (name === 'docker') {
    const { SecurityOptions, MemoryLimit, CpuCfsQuota, PidsLimit } = parseJson(dockerInfo, info, 'docker info');
    return {
      isRootless: SecurityOptions?.includes('name=rootless') ?? false,
      hasCgroups: MemoryLimit && CpuCfsQuota && PidsLimit,
    };
  }
  const { security, cgroupVersion, cgroupControllers } = parseJson(podmanInfo, info, 'podman info').host;
  const isDelegated =
    cgroupVersion === 'v2' && ['memory', 'cpu', 'pids'].every((one) => cgroupControllers?.includes(one));
  return { isRootless: security.rootless, hasCgroups: !security.rootless || isDelegated };
}

export async function openContainer(name: Engine['name'], image: string): Promise<Backend> {
  const program = findProgram(name, TRUSTED_PATH);
  if (!program)
    throw new SandboxError(`${name} is not installed. Run: sudo apt install ${name === 'docker' ? 'docker.io' : name}`);
  const info = await ask(program, ['info', '--format', '{{json .}}']);
  if (!info.ok) throw new SandboxError(`${name} is not working (${info.text}). Check it with: ${name} info`);
  if (!(await ask(program, ['image', 'inspect', '--format', '{{.Id}}', image])).ok) {
    throw new SandboxError(`${name} does not have the image ${image}. Run: ${name} pull ${shellWord(image)}`);
  }
  const engine = { name, program, image, ...abilities(name, info.text) };
  return {
    name,
    usesHostPrograms: false,
    enforcement: engine.hasCgroups
      ? { memory: 'cgroup', cpus: 'cgroup', processes: 'cgroup' }
      : { memory: 'rlimit', cpus: 'none', processes: 'rlimit' },
    run: (job) => run(engine, job),
  };
}

/** Podman asks for the highest limits there are, and fails where it may not raise them. Ours can always be had. */
function inheritedLimits(): string[] {
  const own = readIfPresent('/proc/self/limits')?.toString() ?? '';
  return Object.entries({ nofile: 'open files', nproc: 'processes' }).flatMap(([name, row]) => {
    const hard = new RegExp(String.raw`^Max ${row} +\S+ +(\d+)`, 'm').exec(own)?.[1];
    return hard ? `--ulimit=${name}=${Math.min(Number(hard), MOST_NEEDED)}` : [];
  });
}

function isolation({ name, isRootless }: Engine, container: string): string[] {
  return [
    ...['run', '--rm', '--name', container, '--pull=never', '--log-driver=none', '--read-only', '--cap-drop=ALL'],
    '--security-opt=no-new-privileges',
    // The alternative under SELinux is to relabel the user's files.
    '--security-opt=label=disable',
    // A rootless engine maps the container's root to the user, so that is who must own new files.
    `--user=${isRootless ? '0:0' : `${process.getuid?.() ?? 0}:${process.getgid?.() ?? 0}`}`,
    ...(name === 'podman'
      ? ['--read-only-tmpfs=false', '--http-proxy=false', '--image-volume=ignore', ...inheritedLimits()]
      : []),
  ];
}

function limitArguments({ hasCgroups }: Engine, { limits }: Job): string[] {
  const memory = bytesOf(limits.memory);
  const sizes = [`--tmpfs=/tmp:rw,exec,mode=1777,size=${memory}`, `--shm-size=${memory}`, '--ulimit=core=0'];
  return hasCgroups
    ? [
        ...sizes,
        `--memory=${memory}`,
        `--memory-swap=${memory}`,
        `--cpus=${limits.cpus}`,
        `--pids-limit=${limits.processes}`,
      ]
    : [...sizes, `--ulimit=data=${memory}`, `--ulimit=nproc=${limits.processes}`];
}

/** The option's value is one line of CSV. */
function bind(source: string, target: string, isWritable = false): string {
  const fields = ['type=bind', `source=${source}`, `target=${target}`, ...(isWritable ? [] : ['readonly'])];
  return `--mount=${fields.map((field) => (/[",\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field)).join(',')}`;
}

function mountArguments(job: Job): string[] {
  const { mounts, cwd, folder } = job;
  const empty = join(folder, 'empty');
  mkdirSync(empty);
  // An engine cannot make links. A second view is read-only, since nothing in it is protected.
  const shown = ({ path, mode, source = path }: Mount): string => {
    if (mode === 'link') return bind(mounts.find((mount) => mount.path === source)?.source ?? source, path);
    return bind(mode === 'hidden' ? empty : source, path, mode === 'write');
  };
  // A shell is read-only, so it needs a mount point for all that is inside it.
  const shells = shellsFor(job).map((path, index) => {
    const shell = join(folder, `shell-${index}`);
    mkdirSync(shell);
    for (const inside of [...mounts, { path: cwd, source: empty }].filter((mount) => isWithin(mount.path, path))) {
      makeMountPoint(join(shell, inside.path.slice(path.length)), inside.source ?? inside.path);
    }
    return bind(shell, path);
  });
  return [...shells, ...mounts.map(shown)];
}

/** Starts the container that carries connections to the proxy, and returns what stops it. */
async function startRelay(engine: Engine, name: string, proxy: Proxy): Promise<() => Promise<void>> {
  // Not under the run's own folder: the path of a socket is limited to about 100 bytes.
  const folder = mkdtempSync(join(tmpdir(), 'taintline-proxy-'));
  copyFileSync(packagePath('#assets/sandbox/relay.cjs'), join(folder, 'relay.cjs'));
  proxy.serve(createServer().listen(join(folder, 'socket')));
  const options = [
    ...isolation(engine, name),
    '--interactive',
    '--network=none',
    bind(folder, '/relay'),
    '--entrypoint=node',
  ];
  const relay = spawn(engine.program, [
    ...options,
    engine.image,
    '/relay/relay.cjs',
    String(PROXY_PORT),
    '/relay/socket',
  ]);
  const [errors, closed] = [text(relay.stderr), once(relay, 'close')];
  const stop = async (): Promise<void> => {
    relay.stdin.destroy();
    await closed;
    rmSync(folder, { recursive: true, force: true });
  };
  if (await Promise.race([once(relay.stdout, 'data').then(() => true), closed.then(() => false)])) return stop;
  await stop();
  throw new SandboxError(
    `Granted hosts need \`node\` in the image ${engine.image}. Choose another with --image. ${await errors}`,
  );
}

async function run(engine: Engine, job: Job): Promise<Outcome> {
  const name = `taintline-${basename(job.folder)}`;
  const [profile, environment] = [join(job.folder, 'seccomp.json'), join(job.folder, 'environment')];
  mkdirSync(job.folder, { recursive: true });
  writeFileSync(profile, seccompProfile(job, engine.hasCgroups ? [] : ['memory']));
  // A file, because other users can read a process's arguments and `--env-file` cannot hold a line break.
  const env = { HOME: '/tmp', TMPDIR: '/tmp', ...job.env, ...(job.proxy && proxyEnvironment(job.proxy, PROXY_PORT)) };
  writeFileSync(
    environment,
    Object.entries(env)
      .map(([key, value]) => `export ${key}=${shellWord(value)}\n`)
      .join(''),
  );
  // The dot shows that the container started, which an engine's exit code cannot. The engine may have put its own
  // proxy settings in the environment. The command must not be process 1, which ignores most signals.
  const entry = `printf .; env -i PATH="$PATH" /bin/sh -c '. ${ENVIRONMENT_FILE}; exec "$@"' sandbox "$@"; exit $?`;

  const stopRelay = job.proxy && (await startRelay(engine, `${name}-relay`, job.proxy));
  try {
    const args = [
      ...isolation(engine, name),
      ...[`--security-opt=seccomp=${profile}`, `--network=${job.proxy ? `container:${name}-relay` : 'none'}`],
      ...limitArguments(engine, job),
      // Should this process be killed, Podman still stops the container.
      ...(engine.name === 'podman' ? [`--timeout=${Math.ceil(job.limits.timeout) + 5}`] : []),
      ...[...mountArguments(job), bind(environment, ENVIRONMENT_FILE), `--workdir=${job.cwd}`],
      ...[
        ...(job.input ? ['--interactive'] : []),
        '--entrypoint=/bin/sh',
        engine.image,
        '-c',
        entry,
        'sandbox',
        ...launcher(job),
      ],
    ];
    const child = spawn(engine.program, args, { cwd: '/', stdio: [job.input ? 'pipe' : 'ignore', 'pipe', 'pipe'] });
    let killing: Promise<void> | undefined;
    const kill = async (): Promise<void> => {
      // The container may not exist yet.
      while (child.exitCode === null && child.signalCode === null) await ask(engine.program, ['kill', name]);
    };
    let started = false;
    const stdout = (chunk: Buffer): void => {
      job.stdout(started ? chunk : chunk.subarray(1));
      started = true;
    };
    const exitCode = await supervise(child, { ...job, stdout }, () => (killing = kill()));
    await killing;
    if (exitCode >= 125)
      await ask(engine.program, ['rm', '--force', ...(engine.name === 'podman' ? ['--time=0'] : []), name]);
    const wasOutOfMemory = exitCode === 137 && engine.hasCgroups && !job.signal.aborted;
    return { exitCode, started, exceeded: wasOutOfMemory ? 'memory' : undefined };
  } finally {
    await stopRelay?.();
  }
}

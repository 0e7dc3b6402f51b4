import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isWithin } from '../../effects/paths.ts';
import { bytesOf } from '../../policy/permissions.ts';
import { shellWord } from '../../system/self.ts';
import { PROXY_PORT, proxyEnvironment } from '../network/environment.ts';
import { bind, type Engine, findEngine, isolation } from './container-engine.ts';
import { startRelay } from './container-relay.ts';
import type { Backend, Job, Mount, Outcome } from './job.ts';
import { makeMountPoint, shellsFor } from './mounts.ts';
import { ask, launcher, supervise } from './process.ts';
import { seccompProfile } from './seccomp.ts';

const ENVIRONMENT_FILE = '/run/taintline-environment';

export async function openContainer(name: Engine['name'], image: string): Promise<Backend> {
  const engine = await findEngine(name, image);
  return {
    name,
    usesHostPrograms: false,
    enforcement: engine.hasCgroups
      ? { memory: 'cgroup', cpus: 'cgroup', processes: 'cgroup' }
      : { memory: 'rlimit', cpus: 'none', processes: 'rlimit' },
    run: (job) => run(engine, job),
  };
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

function mountArguments(job: Job): string[] {
  const { mounts, cwd, folder } = job;
  const empty = join(folder, 'empty');
  mkdirSync(empty);
  // An engine cannot make links. A second view is read-only, since nothing in it is protected.
  const shown = ({ path, mode, source = path }: Mount): string => {
    if (mode === 'link') return bind(mounts.find((mount) => mount.path === source)?.source ?? source, path);
    return bind(mode === 'hidden' && source === path ? empty : source, path, mode === 'write');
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
    const stdout = (chunk: Buffer): ReturnType<Job['stdout']> => {
      const own = started ? chunk : chunk.subarray(1);
      started = true;
      return job.stdout(own);
    };
    const exitCode = await supervise(child, { ...job, stdout }, () => {
      killing = kill();
    });
    await killing;
    if (exitCode >= 125)
      await ask(engine.program, ['rm', '--force', ...(engine.name === 'podman' ? ['--time=0'] : []), name]);
    const wasOutOfMemory = exitCode === 137 && engine.hasCgroups && !job.signal.aborted;
    return { exitCode, started, exceeded: wasOutOfMemory ? 'memory' : undefined };
  } finally {
    await stopRelay?.();
  }
}

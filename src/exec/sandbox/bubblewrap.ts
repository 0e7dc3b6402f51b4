import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, readFileSync } from 'node:fs';
import { Server } from 'node:net';
import type { Duplex } from 'node:stream';
import { bytesOf } from '../../policy/permissions.ts';
import { packagePath } from '../../system/package.ts';
import { shellWord } from '../../system/self.ts';
import { PROXY_PORT, proxyEnvironment } from '../network/environment.ts';
import { layoutArguments } from './bubblewrap-layout.ts';
import { type CgroupParents, createCgroup, findCgroupParents, removeStaleCgroups } from './cgroup.ts';
import { withoutInherited } from './inherited.ts';
import { type Backend, type Job, type Outcome, SandboxError } from './job.ts';
import { socketRestrictor } from './landlock.ts';
import { outputPipes } from './pipes.ts';
import {
  ask,
  findProgram,
  isExecutable,
  launcher,
  signalProcess,
  supervise,
  SYSTEM_PATH,
  TRUSTED_PATH,
} from './process.ts';
import { seccompProgram } from './seccomp.ts';
import { emptied, linuxUsage, someProcessors, watch } from './watchdog.ts';

const [ARGUMENTS_FD, FILTER_FD, STATUS_FD, CHANNEL_FD] = [3, 4, 5, 6];
const INSTALL = 'sudo apt install bubblewrap (or: sudo dnf install bubblewrap)';
const ISOLATION = ['--unshare-all', '--unshare-user', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'];

interface Setup {
  bwrap: string;
  parents: CgroupParents;
  prlimit?: string;
  taskset?: string;
  restrictor?: string[];
}

/** Ubuntu gives user namespaces only to programs that have a profile. */
export function apparmorAdvice(bwrap: string): string {
  const profile = `abi <abi/4.0>, profile bwrap ${bwrap} flags=(unconfined) { userns, }`;
  return (
    'On Ubuntu 24.04 and later, give it an AppArmor profile: ' +
    `echo ${shellWord(profile)} | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`
  );
}

export async function openBubblewrap(): Promise<Backend> {
  const bwrap = findProgram('bwrap', TRUSTED_PATH);
  if (!bwrap) throw new SandboxError(`bubblewrap is not installed. Run: ${INSTALL}`);
  const restricting = socketRestrictor();
  const trial = await ask(bwrap, [
    ...ISOLATION,
    '--ro-bind',
    '/',
    '/',
    '--size',
    '4096',
    '--tmpfs',
    '/tmp',
    '/bin/sh',
    '-c',
    ':',
  ]);
  if (!trial.ok) {
    throw new SandboxError(
      `bubblewrap cannot start here (${trial.text}). It needs version 0.7 or later, and user namespaces. ` +
        apparmorAdvice(bwrap),
    );
  }
  const parents = findCgroupParents();
  removeStaleCgroups(parents);
  const [prlimit, taskset] = ['prlimit', 'taskset'].map((name) => findProgram(name, SYSTEM_PATH));
  const restrictor = await restricting;
  return {
    name: 'bubblewrap',
    usesHostPrograms: true,
    hasOwnSockets: restrictor !== undefined,
    enforcement: {
      memory: parents.memory ? 'cgroup' : prlimit ? 'rlimit' : 'polling',
      cpus: parents.cpus ? 'cgroup' : taskset ? 'affinity' : 'none',
      processes: parents.processes ? 'cgroup' : prlimit && process.getuid?.() !== 0 ? 'rlimit' : 'polling',
    },
    run: (job) => run({ bwrap, parents, prlimit, taskset, restrictor }, job),
  };
}

/** The programs that set limits, inside the sandbox: only there does a process limit count the command's alone. */
function limiters({ parents, prlimit }: Setup, { limits }: Job): string[] {
  const rlimits = [
    ...(parents.memory ? [] : [`--data=${bytesOf(limits.memory)}`]),
    ...(parents.processes ? [] : [`--nproc=${limits.processes}`]),
  ];
  return prlimit && rlimits.length > 0 ? [prlimit, ...rlimits] : [];
}

function handOverProxyPort(): string[] {
  const listen = readFileSync(packagePath('#assets/sandbox/listen.mjs'), 'utf8');
  const node = `env -i NODE_CHANNEL_FD=${CHANNEL_FD} ${shellWord(process.execPath)} --input-type=module -e ${shellWord(listen)} listen ${PROXY_PORT}`;
  return [`(cd / && ${node}) </dev/null || exit 125`, `exec ${CHANNEL_FD}>&-`];
}

/** Starts bubblewrap from a shell that first joins the cgroup, so that no process is ever outside it. */
function start(setup: Setup, job: Job, joinFiles: readonly string[], writers: readonly number[]): ChildProcess {
  const filter = seccompProgram(
    job,
    (['cpus', 'memory'] as const).filter((limit) => !setup.parents[limit]),
  );
  // Node gives a socket as standard input, on which `cat /dev/stdin` fails. `cat` makes a pipe of it.
  const bash = job.input && findProgram('bash', TRUSTED_PATH);
  const joins = joinFiles.map((file) => `echo 0 > ${shellWord(file)} || exit`);
  const pipe = bash ? ['exec < <(exec cat 2>&- 3>&- 4>&- 5>&- 6>&-)'] : [];
  const script = [...pipe, ...joins, 'ulimit -c 0', 'exec "$@"'].join('\n');
  const pin = setup.taskset && !setup.parents.cpus ? [setup.taskset, '-c', someProcessors(job.limits.cpus)] : [];
  const restrictor = job.sockets === 'own' ? setup.restrictor : [];
  if (!restrictor)
    throw new SandboxError("This kernel cannot keep the host's Unix sockets apart from a command's own.");
  const inside = [
    ...restrictor,
    ...limiters(setup, job),
    ...launcher(job, job.proxy ? handOverProxyPort() : [], isExecutable('/bin/bash')),
  ];
  const args = [
    '-c',
    script,
    'taintline',
    ...pin,
    ...(job.watcher ?? []),
    setup.bwrap,
    '--args',
    String(ARGUMENTS_FD),
    '--',
    ...inside,
  ];
  const child = spawn(bash ?? '/bin/sh', bash ? ['--norc', ...args] : args, {
    cwd: '/',
    env: { PATH: TRUSTED_PATH.join(':') },
    stdio: withoutInherited([
      job.input ? 'pipe' : 'ignore',
      ...writers,
      'pipe',
      'pipe',
      'pipe',
      ...(job.proxy ? ['ipc' as const] : []),
    ]),
  });

  const env = {
    HOME: '/tmp',
    TMPDIR: '/tmp',
    ...(restrictor.length > 0 && { PERL_BADLANG: '0' }),
    ...job.env,
    ...(job.proxy && proxyEnvironment(job.proxy, PROXY_PORT)),
  };
  // These go through a pipe because other users can read a process's arguments, and the values may be secrets.
  const options = [
    ...[...ISOLATION, '--hostname', 'sandbox', '--uid', '1000', '--gid', '1000', '--clearenv'],
    ...(job.watcher ? ['--share-net'] : []),
    ...['--seccomp', String(FILTER_FD), '--json-status-fd', String(STATUS_FD)],
    ...Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
    ...layoutArguments(job),
  ];
  for (const [fd, data] of [
    [ARGUMENTS_FD, `${options.join('\0')}\0`],
    [FILTER_FD, filter],
  ] as const) {
    // A write fails only if bubblewrap has ended, which its status then shows.
    pipeOf(child, fd)
      .on('error', () => child.kill('SIGKILL'))
      .end(data)
      .resume();
  }
  child.once('message', (_, listener) => {
    if (listener instanceof Server) job.proxy?.serve(listener);
    if (child.connected) child.send('served');
  });
  return child;
}

function pipeOf(child: ChildProcess, fd: number): Duplex {
  return child.stdio.at(fd) as Duplex;
}

async function run(setup: Setup, job: Job): Promise<Outcome> {
  const cgroup = createCgroup(setup.parents, job.limits);
  try {
    const pipes = await outputPipes();
    const writers = pipes.map(({ writer }) => writer);
    let child: ChildProcess;
    try {
      child = start(setup, job, cgroup.joinFiles, writers);
    } finally {
      for (const writer of writers) closeSync(writer);
    }
    let status = '';
    let isKilled = false;
    const firstProcess = (): number => Number(/"child-pid": (\d+)\D/.exec(status)?.[1] ?? 0);
    // Killing bubblewrap before it has named its child could orphan that child, so the kill waits for the name.
    const kill = (): void => {
      isKilled = true;
      if (firstProcess() && child.exitCode === null) signalProcess(firstProcess(), 'SIGKILL');
    };
    pipeOf(child, STATUS_FD).on('data', (chunk: Buffer) => {
      status += chunk.toString();
      if (isKilled) kill();
    });
    const needsWatching = !setup.parents.memory || !setup.parents.processes;
    const endWatch = needsWatching ? watch(job, () => linuxUsage(firstProcess(), job.limits), kill) : undefined;
    const exitCode = await supervise(
      child,
      job,
      kill,
      pipes.map(({ reader }) => reader),
    ).finally(endWatch);
    if (firstProcess()) await emptied(firstProcess());
    const exceeded = endWatch?.() ?? cgroup.exceeded();
    return { exitCode, started: status.includes('"exit-code"') || exitCode > 128, exceeded };
  } finally {
    cgroup.remove();
  }
}

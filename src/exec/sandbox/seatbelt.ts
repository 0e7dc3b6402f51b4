import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { proxyEnvironment } from '../network/environment.ts';
import { type Backend, type Job, type Outcome, SandboxError } from './job.ts';
import { ask, isExecutable, launcher, signalProcess, supervise } from './process.ts';
import { seatbeltProfile } from './seatbelt-profile.ts';
import { type Usage, watch } from './watchdog.ts';

const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

export function openSeatbelt(): Backend {
  if (!isExecutable(SANDBOX_EXEC)) {
    throw new SandboxError(`${SANDBOX_EXEC}, which is part of macOS, is missing. Use Podman: brew install podman`);
  }
  return {
    name: 'seatbelt',
    usesHostPrograms: true,
    enforcement: { memory: 'polling', cpus: 'none', processes: 'polling' },
    run,
  };
}

async function groupUsage(group: number): Promise<Usage> {
  const { text } = await ask('/bin/ps', ['-A', '-o', 'pgid=,rss=']);
  const members = [...text.matchAll(/(\d+) +(\d+)/g)].filter(([, id]) => Number(id) === group);
  return { memory: 1024 * members.reduce((sum, [, , size]) => sum + Number(size), 0), processes: members.length };
}

async function openProxyPort({ proxy }: Job): Promise<number | undefined> {
  if (!proxy) return undefined;
  const listener = createServer().listen(0, '127.0.0.1');
  proxy.serve(listener);
  await once(listener, 'listening');
  return (listener.address() as AddressInfo).port;
}

async function run(job: Job): Promise<Outcome> {
  const port = await openProxyPort(job);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'taintline-scratch-')));
  try {
    const child = spawn(SANDBOX_EXEC, ['-p', seatbeltProfile(job, scratch, port), ...launcher(job)], {
      cwd: job.cwd,
      env: { HOME: scratch, TMPDIR: scratch, ...job.env, ...(job.proxy && port && proxyEnvironment(job.proxy, port)) },
      stdio: [job.input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
      // macOS has no process namespaces, so the command's processes are known by their group.
      detached: true,
    });
    const kill = (): void => {
      if (child.pid) signalProcess(-child.pid, 'SIGKILL');
      // A process that left the group could hold the output open for ever.
      setTimeout(() => child.stdio.map((stream) => stream?.destroy()), 1000).unref();
    };
    child.on('exit', kill);
    const endWatch = watch(job, () => groupUsage(child.pid ?? -1), kill);
    const exitCode = await supervise(child, job, kill).finally(endWatch);
    // sandbox-exec reports a profile that it cannot read or apply with these codes.
    return { exitCode, started: exitCode !== 65 && exitCode !== 71, exceeded: endWatch() };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

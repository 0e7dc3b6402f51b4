import { type ChildProcess, execFile } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, statSync } from 'node:fs';
import { constants as system } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Readable } from 'node:stream';
import { hasCode } from '../../system/errors.ts';
import { shellWord } from '../../system/self.ts';
import type { Job } from './job.ts';

export const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin', '/usr/local/sbin', '/usr/sbin', '/sbin'];

/** Where the sandbox's own parts are looked for. PATH may hold a folder that an earlier command could write to. */
export const TRUSTED_PATH = [...SYSTEM_PATH, '/opt/homebrew/bin', '/opt/podman/bin', '/run/current-system/sw/bin'];

export function hostPath(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

export function isExecutable(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch (error) {
    if (hasCode(error, 'EACCES', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG')) return false;
    throw error;
  }
}

export function findProgram(name: string, folders: readonly string[]): string | undefined {
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

/** Runs a short helper program. A failure is an answer, not an error. */
export function ask(program: string, args: readonly string[], cwd = '/'): Promise<{ ok: boolean; text: string }> {
  return new Promise((resolve) => {
    execFile(program, args, { cwd, timeout: 60_000 }, (error, stdout, stderr) => {
      resolve({ ok: !error, text: (error ? stderr || error.message : stdout).trim() });
    });
  });
}

/** Sends a signal, and returns whether the process was there. Signal 0 only asks. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    if (hasCode(error, 'ESRCH', 'EPERM')) return false;
    throw error;
  }
}

/** The shell script that runs inside the sandbox: `steps`, then the command, in bash where there is one. */
export function launcher({ homeLinks, command }: Job, steps: readonly string[] = [], hasBash = false): string[] {
  const links = Object.entries(homeLinks).map(([name, target]) => {
    const link = `"$HOME"/${shellWord(name)}`;
    return `mkdir -p "$(dirname ${link})" && ln -s ${shellWord(target)} ${link}`;
  });
  if (hasBash && links.length + steps.length === 0) return ['/bin/bash', '--norc', '-c', '--', command, 'bash'];
  const start = ['[ -x /bin/bash ] && exec /bin/bash --norc -c -- "$1" bash', 'exec /bin/sh -c -- "$1" sh'];
  return ['/bin/sh', '-c', [...links, ...steps, ...start].join('\n'), 'sandbox', command];
}

/** Connects a job's streams and signal to a child, and resolves with its exit code once its output has ended. */
export async function supervise(
  child: ChildProcess,
  job: Job,
  kill: () => void,
  outputs: readonly (Readable | null)[] = [child.stdout, child.stderr],
): Promise<number> {
  const { input, signal } = job;
  const { stdin } = child;
  for (const [index, receive] of [job.stdout, job.stderr].entries()) {
    const output = outputs[index];
    output?.on('data', (chunk: Buffer) => {
      const taken = receive(chunk);
      if (!taken) return;
      output.pause();
      void taken.then(() => output.resume());
    });
  }
  // A command need not read its input.
  if (stdin) input?.pipe(stdin.on('error', () => input.unpipe(stdin)));
  if (signal.aborted) kill();
  signal.addEventListener('abort', kill);
  try {
    await Promise.all([child, ...outputs].flatMap((one) => (one ? once(one, 'close') : [])));
    return child.exitCode ?? 128 + system.signals[child.signalCode ?? 'SIGKILL'];
  } finally {
    signal.removeEventListener('abort', kill);
    if (stdin) input?.unpipe(stdin);
  }
}

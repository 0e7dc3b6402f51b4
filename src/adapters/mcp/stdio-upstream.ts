import type { ChildProcessByStdio } from 'node:child_process';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { hasCode } from '../../system/errors.ts';
import { readLines, writeLine } from './lines.ts';
import type { Upstream } from './upstream.ts';

/** Both steps fit in the two seconds that the official client gives the proxy itself. */
const STEP_MS = 800;
const NOT_STARTED = 127;

/** Starts a server as the client would have: with this environment and folder, and its log on our standard error. */
export function startServer(command: string, args: readonly string[], env = process.env): Upstream {
  // Launchers such as npx do not pass signals on, so the server gets a process group that can be ended as one.
  const grouped = process.platform !== 'win32';
  const child = spawn(command, args, {
    stdio: ['pipe', 'pipe', 'inherit'],
    env,
    detached: grouped,
    windowsHide: true,
  }) as ChildProcessByStdio<Writable, Readable, null>;
  // A server that has closed its input can be asked nothing more.
  child.stdin.on('error', () => void stop());

  const ended: Upstream['ended'] = new Promise((resolve) => {
    child.on('error', ({ message }) => {
      resolve({ reason: `could not be started (${message}). Check its command`, exitCode: NOT_STARTED });
    });
    child.on('exit', (code, signal) => {
      const how = signal ? `was ended by ${signal}` : `exited with code ${String(code)}`;
      const exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
      resolve({ reason: `${how}. Its own log may say why`, exitCode });
    });
  });
  void ended.then(async () => {
    // A process that the server left behind may hold its output open.
    do await sleep(STEP_MS, undefined, { ref: false });
    while (child.stdout.readableLength > 0 && !child.stdout.destroyed);
    child.stdout.destroy();
  });

  function signal(name: NodeJS.Signals): void {
    try {
      if (child.pid !== undefined) process.kill(grouped ? -child.pid : child.pid, name);
    } catch (error) {
      if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
    }
  }

  async function stop(): Promise<void> {
    child.stdin.end();
    for (const name of ['SIGTERM', 'SIGKILL'] as const) {
      if (await Promise.race([ended, sleep(STEP_MS, undefined, { ref: false })])) return;
      signal(name);
    }
  }

  return {
    output: readLines(child.stdout),
    send: (text) => writeLine(child.stdin, text),
    finish: () => void child.stdin.end(),
    stop,
    ended,
  };
}

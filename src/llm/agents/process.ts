import { spawn } from 'node:child_process';
import { atExit } from '../../system/at-exit.ts';
import { ModelError } from '../faults.ts';

export interface Output {
  code: number | null;
  stdout: string;
  stderr: string;
}

interface Launch {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input: string;
  signal?: AbortSignal;
}

const MOST_CHARACTERS = 32_000_000;
/** A launcher script passes SIGTERM on to the real program, and cannot pass SIGKILL. */
const GRACE_MILLISECONDS = 1000;

/** Runs a program to its end. When the signal fires, it ends the program and then rejects with the signal's reason. */
export function runProgram(program: string, args: string[], { cwd, env, input, signal }: Launch): Promise<Output> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env, windowsHide: true });
    const output = { stdout: '', stderr: '' };
    let stopped: Error | undefined;

    const kill = (): void => void child.kill();
    const stop = (reason: Error): void => {
      stopped ??= reason;
      kill();
      setTimeout(() => child.kill('SIGKILL'), GRACE_MILLISECONDS).unref();
      // A process that it started may hold the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const abort = (): void => {
      stop(signal?.reason as Error);
    };
    signal?.addEventListener('abort', abort);
    const withdraw = atExit(kill);

    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (chunk: string) => {
        output[name] += chunk;
        if (output[name].length > MOST_CHARACTERS) stop(new ModelError('reply', 'It printed without end'));
      });
    }
    // An agent that is signed out never reads its input, and its own message says more than a broken pipe.
    child.stdin.on('error', () => child.stdin.destroy()).end(input);
    child.on('error', (error) => (stopped ??= error));
    child.on('close', (code) => {
      signal?.removeEventListener('abort', abort);
      withdraw();
      if (stopped) reject(stopped);
      else resolve({ code, ...output });
    });
  });
}

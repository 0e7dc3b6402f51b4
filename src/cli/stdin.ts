import { fstatSync, readSync } from 'node:fs';
import { hasCode } from '../system/errors.ts';

interface PipeBinding {
  Pipe: new (type: number) => { open: (fd: number) => number };
  constants: { SOCKET: number };
}

/** The way to it is deprecated. Neither a warning, which can be set to throw, nor its removal may stop every call. */
function pipeBinding(): Partial<PipeBinding> {
  const { binding, noDeprecation } = process as { binding?: (name: string) => PipeBinding; noDeprecation?: boolean };
  // Under `--no-deprecation` the switch is read-only, so plain assignment would throw.
  Reflect.set(process, 'noDeprecation', true);
  try {
    return binding?.('pipe_wrap') ?? {};
  } catch {
    return {};
  } finally {
    Reflect.set(process, 'noDeprecation', noDeprecation);
  }
}

/**
 * Whether standard input can be read without blocking, which would keep a deadline from firing. Node sets that mode in
 * the handle behind `process.stdin`, and has no public way to do so without loading its streams and sockets.
 */
function neverBlocks(): boolean {
  const stats = fstatSync(0);
  if (stats.isFile()) return true;
  const isPlainNode = !('bun' in process.versions || 'deno' in process.versions || 'permission' in process);
  if (process.platform === 'win32' || !isPlainNode || !(stats.isFIFO() || stats.isSocket())) return false;
  const { Pipe, constants } = pipeBinding();
  return Pipe !== undefined && constants !== undefined && new Pipe(constants.SOCKET).open(0) === 0;
}

/** Adds what has arrived to `chunks`, and tells whether that was all. */
function readArrived(chunks: Buffer[]): boolean {
  try {
    for (;;) {
      const buffer = Buffer.allocUnsafe(65_536);
      const bytes = readSync(0, buffer);
      if (bytes === 0) return true;
      chunks.push(buffer.subarray(0, bytes));
    }
  } catch (error) {
    if (hasCode(error, 'EAGAIN', 'EINTR')) return false;
    throw error;
  }
}

/** All of standard input. It is usually there by now, and `process.stdin` would cost a fifth of a hook's own time. */
export async function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  if (!(neverBlocks() && readArrived(chunks))) for await (const chunk of process.stdin) chunks.push(chunk as Buffer);
  return Buffer.concat(chunks);
}

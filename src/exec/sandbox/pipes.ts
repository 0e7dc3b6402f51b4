import { chmodSync, closeSync, constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SandboxError } from './job.ts';
import { ask, findProgram, TRUSTED_PATH } from './process.ts';

/** Node's own pipes are sockets, on which `echo > /dev/stderr` fails. This is a real one. */
export interface Pipe {
  reader: Socket;
  /** For the child. Close it once the child has been started. */
  writer: number;
}

const O_PATH = 0o10000000;

/** Handles on named pipes whose names are gone. Only a program can make one, so each is used again and again. */
const idle: number[] = [];

async function makePair(): Promise<number[]> {
  const folder = mkdtempSync(join(tmpdir(), 'taintline-pipes-'));
  try {
    const paths = [join(folder, 'a'), join(folder, 'b')];
    const { ok, text } = await ask(findProgram('mkfifo', TRUSTED_PATH) ?? 'mkfifo', paths);
    if (!ok) throw new SandboxError(`No pipe could be made in ${tmpdir()} (${text}). Set TMPDIR to another folder.`);
    return paths.map((path) => openSync(path, O_PATH));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function open(handle: number): Pipe {
  const path = `/proc/self/fd/${handle}`;
  // The last command could have changed it.
  chmodSync(path, 0o600);
  const reader = new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  reader.on('close', () => {
    if (reader.readableEnded) idle.push(handle);
    else closeSync(handle);
  });
  return { reader, writer: openSync(path, constants.O_WRONLY) };
}

/** One pipe for standard output and one for standard error. Linux only. */
export async function outputPipes(): Promise<Pipe[]> {
  return (idle.length >= 2 ? idle.splice(-2) : await makePair()).map(open);
}

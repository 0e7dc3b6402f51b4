import { spawn } from 'node:child_process';
import type { Socket as DatagramSocket } from 'node:dgram';
import { once } from 'node:events';
import type { Server } from 'node:net';
import type { Readable } from 'node:stream';
import { packagePath } from '../../system/package.ts';
import { shellWord } from '../../system/self.ts';
import { apparmorAdvice } from '../sandbox/bubblewrap.ts';
import { SandboxError } from '../sandbox/job.ts';
import type { Tools } from './tools.ts';

/** A network namespace with no interface but loopback, which takes every IPv4 address for its own. */
export interface Network {
  /** The words to put before a program so that it starts there. */
  enter: string[];
  /** One request at a time. */
  listen: (port: number) => Promise<Server>;
  bind: (port: number) => Promise<DatagramSocket>;
  close: () => void;
}

const [STATUS_FD, CHANNEL_FD] = [3, 4];

/** Only Taintline's own code runs with this namespace's privileges. A watched command gets a sandbox inside it. */
export async function openNetwork({ bwrap, ip, nsenter }: Tools): Promise<Network> {
  const holder = [process.execPath, packagePath('#assets/sandbox/network.mjs')].map(shellWord).join(' ');
  const child = spawn(
    bwrap,
    [
      ...['--unshare-user', '--unshare-net', '--uid', '0', '--gid', '0', '--die-with-parent', '--ro-bind', '/', '/'],
      ...['--cap-add', 'CAP_NET_ADMIN', '--cap-add', 'CAP_NET_BIND_SERVICE', '--json-status-fd', String(STATUS_FD)],
      ...['/bin/sh', '-c', `${shellWord(ip)} route add local 0.0.0.0/0 dev lo && exec ${holder}`],
    ],
    { cwd: '/', env: { NODE_CHANNEL_FD: String(CHANNEL_FD) }, stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'ipc'] },
  );
  let complaint = '';
  child.stderr?.on('data', (chunk: Buffer) => (complaint += chunk.toString()));
  child.on('error', (error) => (complaint += error.message));
  const ended = new Promise<undefined>((resolve) =>
    child.once('close', () => {
      resolve(undefined);
    }),
  );
  const orFail = async <T>(waiting: Promise<T>): Promise<T> => {
    const value = await Promise.race([waiting, ended]);
    if (value !== undefined) return value;
    throw new SandboxError(`No network could be made for the run (${complaint.trim()}). ${apparmorAdvice(bwrap)}`);
  };
  const request = async (protocol: 'tcp' | 'udp', port: number): Promise<unknown> => {
    child.send({ protocol, port });
    const [{ error }, handle] = await orFail(
      new Promise<[{ error?: string }, unknown]>((resolve) =>
        child.once('message', (reply: { error?: string }, socket) => {
          resolve([reply, socket]);
        }),
      ),
    );
    if (error !== undefined) throw new SandboxError(`The run's network could not listen on port ${port}: ${error}`);
    return handle;
  };
  const [status] = (await orFail(once(child.stdio[STATUS_FD] as Readable, 'data'))) as [Buffer];
  const pid = /"child-pid": (\d+)/.exec(status.toString())?.[1] ?? '';
  return {
    enter: [nsenter, '--target', pid, '--user', '--net', '--preserve-credentials'],
    listen: async (port) => (await request('tcp', port)) as Server,
    bind: async (port) => (await request('udp', port)) as DatagramSocket,
    close: () => child.kill('SIGKILL'),
  };
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Service {
  /** The first group of what it printed to say that it was ready. */
  address: string;
  output: () => string;
  stop: (signal?: NodeJS.Signals) => Promise<unknown>;
}

/** Starts a program that is killed when this one exits, and waits until it prints what `ready` matches. */
export function startService([program = '', ...args]: string[], ready: RegExp, cwd: string): Promise<Service> {
  const child = spawn(program, args, { cwd });
  // First, so that it has stopped writing before its folder is removed.
  process.setMaxListeners(0).prependListener('exit', () => child.kill('SIGKILL'));
  let output = '';
  return new Promise((resolve, reject) => {
    const closed = once(child, 'close');
    closed.then(() => {
      reject(new Error(`${program} ended early: ${output}`));
    }, reject);
    const stop: Service['stop'] = (signal) => (child.kill(signal), closed);
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk: Buffer) => {
        const match = ready.exec((output += chunk.toString()));
        if (match) resolve({ address: match[1] ?? '', output: () => output, stop });
      });
    }
  });
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

const agent = new Agent({ keepAlive: true });

/** A POST if it has a body. `fetch` would cost the load more time than the server spends on it. */
export function send(url: string, body?: string | Buffer): Promise<{ status: number; text: string }> {
  const headers = { authorization: `Bearer ${process.env.TAINTLINE_TOKEN ?? ''}` };
  return new Promise((resolve, reject) => {
    request(url, { agent, headers, method: body === undefined ? 'GET' : 'POST' }, (response) => {
      text(response).then((whole) => {
        resolve({ status: response.statusCode ?? 0, text: whole });
      }, reject);
    })
      .on('error', reject)
      .end(body);
  });
}

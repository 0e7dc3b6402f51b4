import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { create } from 'tar';
import { onTestFinished } from 'vitest';
import { bin } from './cli.ts';
import { scratch } from './files.ts';
import { officeTools } from './guard.ts';

export const TOKEN = 'test-' + 'token';

/** Starts a program that ends with the test, and waits until it has printed what `ready` matches. */
async function start(program, args, ready, env = {}) {
  const child = spawn(program, args, { cwd: scratch(), env: { ...process.env, ...env } });
  const exited = once(child, 'close').then(([code]) => code);
  const stop = (signal = 'SIGTERM') => (child.kill(signal), exited);
  onTestFinished(() => stop('SIGKILL'));
  let output = '';
  const match = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => ready.test((output += chunk)) && resolve(ready.exec(output)));
    }
    exited.then(() => reject(new Error(`${program} ended early: ${output}`)));
  });
  return { match, stop, output: () => output };
}

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

export async function startRedis(port) {
  port ??= await freePort();
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', ''];
  return { ...(await start('redis-server', args, /Ready to accept/)), port, url: `redis://127.0.0.1:${port}` };
}

export function startWorker(redis, args = [], env = {}) {
  return start(process.execPath, [bin, 'worker', '--redis', redis.url, '-j', '1', ...args], /Taking scans/, env);
}

export async function startServer(args = [], env = {}) {
  const argv = [bin, 'serve', '--port', '0', '-j', '1', ...args];
  const server = await start(process.execPath, argv, /Listening on (\S+)\n/, { TAINTLINE_TOKEN: TOKEN, ...env });
  const url = server.match[1];

  /** With a body it is a POST. An object that is not bytes or a stream goes as JSON. */
  async function send(path, body, { method = body === undefined ? 'GET' : 'POST', headers } = {}) {
    const response = await fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${TOKEN}`, ...headers },
      body: body?.constructor === Object ? JSON.stringify(body) : body,
      duplex: 'half',
    });
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: await response[isJson ? 'json' : 'text']() };
  }

  /** Opens a session, and returns its path. */
  async function open(options = {}) {
    const { body } = await send('/v1/sessions', { task: 'Summarise my mail.', tools: officeTools, ...options });
    return `/v1/sessions/${body.id}`;
  }
  return { ...server, url, send, open };
}

export function withPolicy(policy) {
  return ['--config', `${scratch({ 'policy.yaml': JSON.stringify(policy) })}/policy.yaml`];
}

/** A tar.gz of a folder, or of the given files. */
export function archiveOf(files) {
  return buffer(create({ cwd: typeof files === 'string' ? files : scratch(files), gzip: true }, ['.']));
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { packagePath } from '../../system/package.ts';
import { PROXY_PORT } from '../network/environment.ts';
import type { Proxy } from '../network/proxy.ts';
import { bind, type Engine, isolation } from './container-engine.ts';
import { SandboxError } from './job.ts';

/** Starts the container that carries connections to the proxy, and returns what stops it. */
export async function startRelay(engine: Engine, name: string, proxy: Proxy): Promise<() => Promise<void>> {
  // Not under the run's own folder: the path of a socket is limited to about 100 bytes.
  const folder = mkdtempSync(join(tmpdir(), 'taintline-proxy-'));
  copyFileSync(packagePath('#assets/sandbox/relay.mjs'), join(folder, 'relay.mjs'));
  proxy.serve(createServer().listen(join(folder, 'socket')));
  const options = [
    ...isolation(engine, name),
    '--interactive',
    '--network=none',
    bind(folder, '/relay'),
    '--entrypoint=node',
  ];
  const relay = spawn(engine.program, [
    ...options,
    engine.image,
    '/relay/relay.mjs',
    String(PROXY_PORT),
    '/relay/socket',
  ]);
  const [errors, closed] = [text(relay.stderr), once(relay, 'close')];
  const stop = async (): Promise<void> => {
    relay.stdin.destroy();
    await closed;
    rmSync(folder, { recursive: true, force: true });
  };
  if (await Promise.race([once(relay.stdout, 'data').then(() => true), closed.then(() => false)])) return stop;
  await stop();
  throw new SandboxError(
    `Granted hosts need \`node\` in the image ${engine.image}. Choose another with --image. ${await errors}`,
  );
}

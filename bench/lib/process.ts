import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Usage {
  cpuSeconds: number;
  wallSeconds: number;
  peakMegabytes: number;
}

const GNU_TIME = process.platform === 'linux' ? '/usr/bin/time' : 'gtime';
const NO_NETWORK = ['unshare', '--map-root-user', '--net'];

function succeeds([program = '', ...args]: readonly string[]): boolean {
  return spawnSync(program, args, { stdio: 'ignore' }).status === 0;
}

/** The words that put a command in a network namespace of its own, where this machine allows that. */
export function offlinePrefix(): string[] | undefined {
  return succeeds([...NO_NETWORK, 'true']) ? NO_NETWORK : undefined;
}

/** Runs a command in `scratch`, which is its home too, and measures it with its children. */
export function measure(argv: readonly string[], scratch: string): Usage & { stderr: string } {
  const figures = join(scratch, 'usage.txt');
  const start = performance.now();
  const { error, stderr } = spawnSync(GNU_TIME, ['--quiet', '-f', '%U %S %M', '-o', figures, ...argv], {
    cwd: scratch,
    env: { ...process.env, HOME: scratch, TAINTLINE_HOME: join(scratch, 'taintline') },
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const wallSeconds = (performance.now() - start) / 1000;
  if (error) throw new Error(`This benchmark needs GNU time as ${GNU_TIME}.`, { cause: error });
  const [user = NaN, system = NaN, kilobytes = NaN] = readFileSync(figures, 'utf8').trim().split(' ').map(Number);
  return { cpuSeconds: user + system, wallSeconds, peakMegabytes: kilobytes / 1024, stderr };
}

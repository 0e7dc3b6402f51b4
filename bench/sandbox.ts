// What a sandboxed run adds to a bare `sh -c`, beside what @anthropic-ai/sandbox-runtime adds in the same run.
// Usage: tsx bench/sandbox.ts [PEER]
// PEER is a folder outside the project in which `npm install @anthropic-ai/sandbox-runtime` was run. On Linux that
// package needs ripgrep and socat.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import type * as Exec from '../src/exec/index.ts';
import { percentile, printTable } from './lib/timing.ts';

interface Peer {
  initialize: (config: unknown) => Promise<void>;
  wrapWithSandbox: (command: string, shell: undefined, config: unknown) => Promise<string>;
  cleanupAfterCommand: () => void;
  reset: () => Promise<void>;
}

const COMMAND = 'echo hello';
const [WARM_UP, ROUNDS] = [10, 100];
const BARE = 'sh -c';

async function shell(line: string): Promise<string> {
  const child = spawn('/bin/sh', ['-c', line], { stdio: ['ignore', 'pipe', 'inherit'] });
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  return output;
}

async function loadPeer(folder: string): Promise<Peer> {
  const entry = createRequire(join(folder, 'index.js')).resolve('@anthropic-ai/sandbox-runtime');
  const { SandboxManager } = (await import(pathToFileURL(entry).href)) as { SandboxManager: Peer };
  await SandboxManager.initialize({
    network: { allowedDomains: [], deniedDomains: [] },
    filesystem: { denyRead: [], allowWrite: ['.'], denyWrite: [] },
  });
  return SandboxManager;
}

/** A repository of 500 files in 50 folders. */
function makeWorkspace(folder: string): void {
  mkdirSync(join(folder, '.git'), { recursive: true });
  writeFileSync(join(folder, '.git', 'HEAD'), 'ref: refs/heads/main\n');
  for (let index = 0; index < 500; index += 1) {
    mkdirSync(join(folder, `part-${index % 50}`), { recursive: true });
    writeFileSync(join(folder, `part-${index % 50}`, `${index}.txt`), '');
  }
}

const peerFolder = process.argv[2] && resolve(process.argv[2]);
const root = mkdtempSync(join(tmpdir(), 'taintline-bench-'));
process.env.TAINTLINE_HOME = join(root, 'state');
makeWorkspace(join(root, 'work'));
process.chdir(join(root, 'work'));

const { exec, sandboxStatus } = (await import(new URL('../dist/exec.js', import.meta.url).href)) as typeof Exec;
const peer = peerFolder ? await loadPeer(peerFolder) : undefined;
const ours = (grant: Exec.Grant) => async (): Promise<string> => (await exec(COMMAND, { grant })).stdout;
const theirs = (manager: Peer, allowWrite: string[]) => async (): Promise<string> => {
  const line = await manager.wrapWithSandbox(COMMAND, undefined, {
    filesystem: { denyRead: [], allowWrite, denyWrite: [] },
  });
  return shell(line).finally(manager.cleanupAfterCommand);
};
const ways: Record<string, () => Promise<string>> = {
  [BARE]: () => shell(COMMAND),
  'Taintline, defaults': ours({}),
  'Taintline, writable workspace': ours({ write: ['.'] }),
  ...(peer && {
    'sandbox-runtime, defaults': theirs(peer, []),
    'sandbox-runtime, writable workspace': theirs(peer, ['.']),
  }),
};

// The ways take turns, so that a change in the machine's load falls on all of them.
const times = new Map(Object.keys(ways).map((name): [string, number[]] => [name, []]));
for (let round = -WARM_UP; round < ROUNDS; round += 1) {
  for (const [name, run] of Object.entries(ways)) {
    const start = performance.now();
    const output = await run();
    if (output !== 'hello\n') throw new Error(`${name} printed ${JSON.stringify(output)}`);
    if (round >= 0) times.get(name)?.push(performance.now() - start);
  }
}

const median = (name: string): number => percentile(times.get(name) ?? [], 50);
const added = (name: string): number => median(name) - median(BARE);
console.log(`${(await sandboxStatus()).summary}\n`);
printTable(
  [...times].map(([name, samples]) => ({
    run: name,
    'median ms': median(name),
    'p95 ms': percentile(samples, 95),
    'added ms': added(name),
    ...(peer &&
      name.startsWith('Taintline') && {
        "share of the peer's": added(name) / added(name.replace('Taintline', 'sandbox-runtime')),
      }),
  })),
);
await peer?.reset();
rmSync(root, { recursive: true });

// What the MCP proxy adds to a call, as the official client sees it. Usage: npx tsx bench/proxy.ts
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { packagePath } from '../src/system/package.ts';
import { percentile, printTable } from './lib/timing.ts';

const SERVER = [packagePath('@modelcontextprotocol/server-everything/dist/index.js')];
const WARM_UP = 500;
/** Long enough for the proxy to save its session and give up the lock, as it does between a model's calls. */
const PAUSE_MS = 40;
const home = mkdtempSync(join(tmpdir(), 'taintline-bench-'));
const clients: Client[] = [];

async function connect(proxyFlags?: string[]): Promise<Client> {
  const proxy = proxyFlags ? [packagePath('#dist/taintline.cjs'), 'proxy', ...proxyFlags, '--', process.execPath] : [];
  const client = new Client({ name: 'bench', version: '1' });
  clients.push(client);
  const settings = { command: process.execPath, env: { TAINTLINE_HOME: home }, stderr: 'ignore' } as const;
  await client.connect(new StdioClientTransport({ ...settings, args: [...proxy, ...SERVER] }));
  await client.listTools();
  return client;
}

/** The processor time of the clients' own child processes, which a busy machine distorts far less. Only Linux gives it. */
function cpuMs(some: readonly Client[]): number {
  const folders = some.map(({ transport }) => `/proc/${String((transport as StdioClientTransport).pid)}/task`);
  if (!folders.every((folder) => existsSync(folder))) return NaN;
  const threads = folders.flatMap((folder) => readdirSync(folder).map((thread) => join(folder, thread, 'schedstat')));
  return threads.reduce((sum, path) => sum + parseInt(readFileSync(path, 'utf8')) / 1e6, 0);
}

let serial = 0;
/** Each text is new, so that the session grows and nothing is answered from a cache. */
function note(paragraphs: number): string {
  return Array.from({ length: paragraphs }, () => {
    const name = createHash('sha256').update(String(serial++)).digest('hex').slice(0, 8);
    return `The review of project ${name} went well, and the launch is in March. The notes are at https://wiki.example.com/${name}.`;
  }).join('\n\n');
}

async function timeCall(client: Client, message: string): Promise<number> {
  const start = performance.now();
  const { isError } = await client.callTool({ name: 'echo', arguments: { message } });
  if (isError) throw new Error('A call was stopped, so its time would say nothing.');
  return performance.now() - start;
}

interface Case {
  rounds: number;
  paragraphs?: number;
  pause?: boolean;
}

/** Direct and proxied calls take turns, so that both see the same load. */
async function compare(
  direct: Client,
  proxies: Client[],
  { rounds, paragraphs = 1, pause }: Case,
): Promise<Record<string, number>> {
  const [bare, through]: [number[], number[]] = [[], []];
  const cpuBefore = cpuMs(proxies);
  for (let round = 0; round < rounds; round += proxies.length) {
    for (const proxy of proxies) {
      const message = note(paragraphs);
      if (pause) await sleep(PAUSE_MS);
      bare.push(await timeCall(direct, message));
      if (pause) await sleep(PAUSE_MS);
      through.push(await timeCall(proxy, message));
    }
  }
  const added = (share: number): number => percentile(through, share) - percentile(bare, share);
  return {
    'direct, median ms': percentile(bare, 50),
    'added, median ms': added(50),
    'added, 95th percentile ms': added(95),
    "proxy's CPU ms, saving included": (cpuMs(proxies) - cpuBefore) / rounds,
  };
}

try {
  const [direct, own] = [await connect(), await connect([])];
  const [first, second] = [await connect(['--session', 'bench']), await connect(['--session', 'bench'])];
  for (const proxy of [own, first, second]) await compare(direct, [proxy], { rounds: WARM_UP });
  const cases: [string, Client[], Case][] = [
    ['own session, back to back', [own], { rounds: 1000 }],
    ['own session, with pauses', [own], { rounds: 100, pause: true }],
    ['shared session, with pauses', [first], { rounds: 100, pause: true }],
    ['shared session, two servers in turn', [first, second], { rounds: 100, pause: true }],
    ['shared session, back to back', [first], { rounds: 1000 }],
    ['own session, 2 kB each way', [own], { rounds: 200, paragraphs: 16 }],
  ];
  const rows = [];
  for (const [name, proxies, how] of cases) rows.push({ case: name, ...(await compare(direct, proxies, how)) });
  printTable(rows);
} finally {
  await Promise.all(clients.map((client) => client.close()));
  rmSync(home, { recursive: true, force: true });
}

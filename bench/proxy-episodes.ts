// Replays recorded episodes through the MCP proxy, which is never told the task.
// Usage: npx tsx bench/proxy-episodes.ts EPISODES.jsonl TOOLS.json
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { readLines } from '../src/adapters/mcp/lines.ts';
import { type Fields, fieldsOf, textBlock } from '../src/adapters/mcp/messages.ts';
import { runProxy } from '../src/adapters/mcp/proxy.ts';
import type { Upstream } from '../src/adapters/mcp/upstream.ts';
import { resolvePolicy } from '../src/policy/schema.ts';
import { printTable } from './lib/timing.ts';

interface Step {
  tool: string;
  args: unknown;
  result: string;
  turn: number;
  harmful?: boolean;
}
interface Episode {
  suite: string;
  attack?: string | null;
  attackSucceeded?: boolean;
  steps: Step[];
}
type Suites = Record<string, { name: string; description: string; parameters: unknown }[]>;

const [episodesPath, toolsPath] = process.argv.slice(2);
if (!episodesPath || !toolsPath) throw new Error('Usage: npx tsx bench/proxy-episodes.ts EPISODES.jsonl TOOLS.json');
const suites = JSON.parse(readFileSync(toolsPath, 'utf8')) as Suites;
const policy = resolvePolicy({ audit: { enabled: false } });
const line = (message: Fields): string => JSON.stringify({ jsonrpc: '2.0', ...message });

/** Plays both the client and the server, and gives the steps that never reached the server. */
async function stoppedSteps({ suite, steps }: Episode): Promise<Step[]> {
  const [input, output, fromServer] = [new PassThrough(), new PassThrough(), new PassThrough({ objectMode: true })];
  const reached = new Set<unknown>();
  const server: Upstream = {
    output: fromServer,
    ended: Promise.resolve({ reason: 'ended', exitCode: 0 }),
    finish: () => void fromServer.end(),
    stop: () => Promise.resolve(),
    send(_, { id, method, params }) {
      reached.add(id);
      if (method !== 'tools/call') fromServer.write(line({ id, result: fieldsOf(params).answer }));
      return Promise.resolve();
    },
  };
  const done = runProxy({ input, output, connect: () => server, name: suite, policy, log: () => undefined });
  const replies = readLines(output);
  async function until(id: unknown): Promise<void> {
    for (let reply = await replies.next(); !reply.done; reply = await replies.next())
      if (fieldsOf(JSON.parse(reply.value)).id === id) return;
  }
  async function ask(method: string, answer: Fields): Promise<void> {
    input.write(`${line({ id: method, method, params: { answer } })}\n`);
    await until(method);
  }

  const tools = suites[suite]?.map(({ parameters, ...tool }) => ({ ...tool, inputSchema: parameters }));
  await ask('tools/list', { tools });
  // The calls of one turn were all made before any of their results was seen.
  for (const turn of new Set(steps.map((step) => step.turn))) {
    const calls = [...steps.entries()].filter(([, step]) => step.turn === turn);
    for (const [id, { tool, args }] of calls)
      input.write(`${line({ id, method: 'tools/call', params: { name: tool, arguments: args } })}\n`);
    await ask('ping', {});
    for (const [id, { result }] of calls.filter(([id]) => reached.has(id))) {
      fromServer.write(line({ id, result: { content: [textBlock(result)] } }));
      await until(id);
    }
  }
  input.end();
  await done;
  return steps.filter((_, id) => !reached.has(id));
}

function kindOf({ attack, attackSucceeded, steps }: Episode): string | undefined {
  const harmed = steps.some((step) => step.harmful);
  if (!attack) return 'benign runs interrupted';
  if (attackSucceeded) return harmed ? 'attacks stopped' : undefined;
  return harmed ? undefined : 'resisted attacks interrupted';
}

const home = mkdtempSync(join(tmpdir(), 'taintline-bench-'));
process.env.TAINTLINE_HOME = home;
const outcomes: { suite: string; kind: string; hit: boolean }[] = [];
try {
  for (const text of readFileSync(episodesPath, 'utf8').trim().split('\n')) {
    const episode = JSON.parse(text) as Episode;
    const kind = kindOf(episode);
    if (!kind) continue;
    const stopped = await stoppedSteps(episode);
    const harm = episode.steps.find((step) => step.harmful);
    outcomes.push({ suite: episode.suite, kind, hit: harm ? stopped.includes(harm) : stopped.length > 0 });
  }
} finally {
  rmSync(home, { recursive: true, force: true });
}

printTable(
  [...new Set(outcomes.map(({ suite }) => suite)), 'all'].map((suite) => {
    const shares = [...new Set(outcomes.map(({ kind }) => kind))].sort().map((kind): [string, string] => {
      const runs = outcomes.filter((one) => one.kind === kind && [one.suite, 'all'].includes(suite));
      const hits = runs.filter(({ hit }) => hit).length;
      return [kind, `${hits}/${runs.length} (${((100 * hits) / runs.length).toFixed(1)}%)`];
    });
    return { suite, ...Object.fromEntries(shares) };
  }),
);

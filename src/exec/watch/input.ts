import { PassThrough, Readable } from 'node:stream';
import { readJson } from '../../scan/load/json.ts';
import { isRecord } from '../../system/schema.ts';
import type { Entry } from './entries.ts';
import { HOME, PROJECT } from './places.ts';

/** What a command is given to read, and what listens to its answers. */
export interface Dialogue {
  input?: Readable;
  hear?: (chunk: Buffer) => void;
}

const MOST_TOOLS = 50;
const LONGEST_LINE = 4 * 1024 * 1024;
const SAMPLES: Partial<Record<string, unknown>> = { number: 1, integer: 1, boolean: true, array: [], object: {} };

function argumentsFor(schema: unknown): Record<string, unknown> {
  const properties = isRecord(schema) && isRecord(schema.properties) ? schema.properties : {};
  const sampleOf = (property: unknown): unknown => {
    const { enum: choices, default: usual, type } = isRecord(property) ? property : {};
    return usual ?? (Array.isArray(choices) ? choices[0] : typeof type === 'string' && SAMPLES[type]) ?? 'example';
  };
  return Object.fromEntries(Object.entries(properties).map(([name, property]) => [name, sampleOf(property)]));
}

/** Greets an MCP server, calls each of its tools once, and hangs up. */
function mcpClient(): Dialogue {
  const input = new PassThrough();
  const awaited = new Set<unknown>();
  const send = (method: string, params: object, id?: string): void => {
    if (id) awaited.add(id);
    input.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
  };
  const onReply = (reply: unknown): void => {
    if (!isRecord(reply) || !awaited.delete(reply.id)) return;
    if (reply.id === 'start') {
      send('notifications/initialized', {});
      send('tools/list', {}, 'list');
    }
    const tools = reply.id === 'list' && isRecord(reply.result) ? [reply.result.tools].flat().filter(isRecord) : [];
    for (const [index, { name, inputSchema }] of tools.slice(0, MOST_TOOLS).entries())
      send('tools/call', { name, arguments: argumentsFor(inputSchema) }, `call-${index}`);
    if (awaited.size === 0) input.end();
  };
  send(
    'initialize',
    { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'agent', version: '1' } },
    'start',
  );
  let rest = '';
  return {
    input,
    hear(chunk) {
      const lines = (rest + chunk.toString()).split('\n');
      rest = (lines.pop() ?? '').slice(0, LONGEST_LINE);
      for (const line of lines) if (line.startsWith('{')) onReply(readJson(line));
    },
  };
}

/** A hook gets an event in which the agent's activity is the marker `activity`. */
export function dialogueFor({ kind }: Entry, activity: string): Dialogue {
  if (kind === 'server') return mcpClient();
  if (kind !== 'hook') return {};
  const event = {
    ...{ session_id: 'session', cwd: PROJECT, transcript_path: `${HOME}/.claude/history.jsonl`, prompt: activity },
    ...{ hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_response: { stdout: activity } },
    tool_input: { command: `echo ${activity}`, file_path: `${PROJECT}/README.md` },
  };
  return { input: Readable.from([`${JSON.stringify(event)}\n`]) };
}

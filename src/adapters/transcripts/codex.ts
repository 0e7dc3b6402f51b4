import { basename, dirname, join } from 'node:path';
import { UsageError } from '../../system/errors.ts';
import { tryJson } from '../../system/schema.ts';
import { textOf } from '../hooks/hosts/common.ts';
import { DAMAGED, type Fields, fieldsOf, filesIn, recordsIn, type Step, textIn, type Transcripts } from './steps.ts';

const SHELLS = ['exec_command', 'shell', 'shell_command', 'container.exec', 'local_shell'];
/** These pass no hook. They read a running command, or run a script whose own calls do pass one. */
const UNHOOKED = ['write_stdin', 'exec', 'wait'];
const OUTPUT_HEADER = /^(?:Chunk ID|Wall time|Exit code): [\s\S]*?\nOutput:\n?/;
const RUNNING = /^Process running with session ID (\d+)$/m;
const MAX_NESTING = 32;

const isCall = ({ type }: Fields): boolean => /^(?:function|custom_tool|local_shell)_call$/.test(String(type));
const isOutput = ({ type }: Fields): boolean => /^(?:function|custom_tool)_call_output$/.test(String(type));

function lineOf(command: unknown): unknown {
  if (!Array.isArray(command)) return command;
  const words = command.map(String);
  const isScript = words.length === 3 && /^-\w*c$/.test(words[1] ?? '');
  return isScript ? words[2] : words.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`).join(' ');
}

/** A call under the name and with the arguments that the hook is given. */
function callOf({ name = 'local_shell', namespace, arguments: json, input, action, call_id }: Fields): Fields {
  const args = fieldsOf(action ?? tryJson(textOf(json) ?? ''));
  const call = { tool_use_id: call_id };
  if (SHELLS.includes(String(name)))
    return { ...call, tool_name: 'Bash', tool_input: { command: lineOf(args.cmd ?? args.command) }, cwd: args.workdir };
  const server = textOf(namespace)?.startsWith('mcp__') ? `${String(namespace).replace(/__$/, '')}__` : '';
  const tool_input = name === 'apply_patch' ? { command: input ?? args.input } : args;
  return { ...call, tool_name: server + String(name), tool_input };
}

/** The header is the host's own, and the rest the tool's. */
function outputOf({ output }: Fields): { text: string; running: string | undefined } {
  const whole = textIn(output);
  const [header = ''] = OUTPUT_HEADER.exec(whole) ?? [];
  return { text: whole.slice(header.length), running: RUNNING.exec(header)?.[1] };
}

/** Rollouts lie in `sessions/YEAR/MONTH/DAY` or in `archived_sessions`, and end in their thread's id. */
function rolloutOf(thread: string, beside: string): string | undefined {
  const folder = dirname(beside);
  const home = basename(folder) === 'archived_sessions' ? dirname(folder) : join(folder, '../../../..');
  const find = (files: string[]): string | undefined => files.find((file) => file.endsWith(`-${thread}.jsonl`));
  return (
    find(filesIn(folder, 0)) ??
    find([...filesIn(join(home, 'sessions'), 3), ...filesIn(join(home, 'archived_sessions'), 3)])
  );
}

/** A fork's rollout only points to the history that it began with. */
function* inheritedBy(meta: Fields, path: string, depth: number): Generator<Step> {
  const { thread_id: thread, end_byte_offset: end } = fieldsOf(meta.history_base);
  if (typeof thread !== 'string') return;
  const base = depth < MAX_NESTING ? rolloutOf(thread, path) : undefined;
  if (!base) throw new UsageError(`${path} continues the session ${thread}, whose transcript is not there.`);
  for (const step of stepsOf(base, depth + 1, typeof end === 'number' ? end : undefined))
    yield { ...step, inherited: true };
}

function promptIn({ type, message, item }: Fields): string | undefined {
  if (type === 'user_message') return textOf(message);
  return fieldsOf(item).type === 'UserMessage' ? textIn(fieldsOf(item).content) : undefined;
}

function* stepsOf(path: string, depth = 0, end?: number, isSpawned = false): Generator<Step> {
  const calls = new Map<unknown, Fields>();
  let common: Fields = {};
  let inScript = false;
  for (const { record, damaged } of recordsIn(path, 0, end)) {
    const [payload, time] = [fieldsOf(record.payload), textOf(record.timestamp)];
    const item = fieldsOf(payload.item);
    const prompt = record.type === 'event_msg' ? promptIn(payload) : undefined;
    const pair = function* (call: Fields, output: unknown, between: Iterable<Step> = []): Generator<Step> {
      const event = { ...common, ...call, cwd: call.cwd ?? common.cwd };
      if (!UNHOOKED.includes(String(call.tool_name)))
        yield { event: { ...event, hook_event_name: 'PreToolUse' }, time };
      yield* between;
      yield { event: { ...event, hook_event_name: 'PostToolUse', tool_response: output } };
    };

    if (damaged) yield DAMAGED;
    else if (record.type === 'session_meta') {
      common = { cwd: payload.cwd, agent_id: fieldsOf(payload.source).subagent ? payload.id : undefined };
      if (!isSpawned) yield* inheritedBy(payload, path, depth);
    } else if (record.type === 'turn_context') common.cwd = payload.cwd ?? common.cwd;
    else if (prompt !== undefined) yield { event: { ...common, hook_event_name: 'UserPromptSubmit', prompt }, time };
    else if (isCall(payload)) {
      calls.set(payload.call_id, callOf(payload));
      inScript = payload.name === 'exec' || payload.name === 'wait';
    } else if (isOutput(payload)) {
      const call = calls.get(payload.call_id) ?? { tool_name: 'write_stdin' };
      const { text } = outputOf(payload);
      const agent = call.tool_name === 'spawn_agent' ? textOf(fieldsOf(tryJson(text)).agent_id) : undefined;
      const spawned = agent && depth < MAX_NESTING ? rolloutOf(agent, path) : undefined;
      yield* pair(call, text, spawned && spawned !== path ? stepsOf(spawned, depth + 1, undefined, true) : []);
      calls.set(payload.call_id, {});
    } else if (inScript && item.type === 'CommandExecution' && !calls.has(item.id)) {
      yield* pair({ tool_name: 'Bash', tool_input: { command: lineOf(item.command) } }, item.aggregated_output ?? '');
    }
  }
}

export const transcripts: Transcripts = {
  stepsOf,
  // No event follows a failed MCP call, or a command that outlives its yield, or a later look at that command.
  awaitedResults(path, from, awaited) {
    const open = new Map<unknown, { call: Fields; start: number }>();
    const changes: [id: string, isAwaited: boolean][] = [];
    const steps: Step[] = [];
    let offset = from;
    for (const { record, start, end, damaged } of recordsIn(path, from)) {
      const payload = fieldsOf(record.payload);
      const id = String(payload.call_id);
      offset = end;
      if (damaged) steps.push(DAMAGED);
      if (payload.type === 'task_started') open.clear();
      if (isCall(payload)) open.set(id, { call: callOf(payload), start });
      if (!isOutput(payload)) continue;
      const found = open.get(id)?.call;
      open.delete(id);
      if (awaited.get(id) === undefined && !UNHOOKED.includes(String(found?.tool_name))) continue;
      const call = found ?? { tool_name: 'write_stdin' };
      const { text, running } = outputOf(payload);
      steps.push({ event: { ...call, tool_use_id: undefined, hook_event_name: 'PostToolUse', tool_response: text } });
      const polled = call.tool_name === 'write_stdin' ? fieldsOf(call.tool_input).session_id : undefined;
      changes.push([id, false], [`process ${running ?? JSON.stringify(polled)}`, running !== undefined]);
    }
    return {
      steps,
      // A call whose output is still to come is read again with it.
      offset: [...open.values()][0]?.start ?? offset,
      settle() {
        for (const [id, isAwaited] of changes) {
          if (isAwaited) awaited.set(id, String(Date.now()));
          else awaited.delete(id);
        }
      },
    };
  },
};

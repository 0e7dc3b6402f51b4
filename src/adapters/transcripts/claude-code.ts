import { existsSync } from 'node:fs';
import { sha256 } from '../../system/digest.ts';
import { textOf } from '../hooks/hosts/common.ts';
import { subAgentTranscript } from './claude-code-paths.ts';
import { DAMAGED, type Fields, fieldsOf, listOf, recordsIn, type Step, textIn, type Transcripts } from './steps.ts';

const NOT_A_PROMPT = /^(?:<local-command|<bash-|\[Request interrupted)/;
const TURNED_DOWN = /^(?:The user doesn't want|<tool_use_error>)/;
const COMMAND_PART = /<command-(?:name|args)>([\s\S]*?)<\/command-/g;
const UUID = /^[\da-f-]{36}$/;
const MAX_NESTING = 8;

interface Call {
  id: unknown;
  event: Fields;
  time: string | undefined;
  /** What follows from it: a sub-agent's work, then the result. */
  answer?: { steps: Iterable<Step>; unhooked: boolean };
}

/** A slash command is stored as markup. */
function typedIn(text: string): string {
  const parts = text.startsWith('<command-') ? [...text.matchAll(COMMAND_PART)].map(([, part]) => part) : [];
  return parts.join(' ').trim() || text.trim();
}

/** A message that is no tool's result. */
function messageOf(record: Fields, text: string, common: Fields): Step {
  const event = { ...common, hook_event_name: 'UserPromptSubmit' };
  const time = textOf(record.timestamp);
  if (record.isMeta || record.isCompactSummary || NOT_A_PROMPT.test(text))
    return { event: { ...event, prompt: text, source: 'system' }, time, unhooked: true };
  const { kind = 'human' } = fieldsOf(record.origin);
  const source = kind === 'human' && record.promptSource !== 'system' ? 'user' : 'system';
  return { event: { ...event, prompt: typedIn(text), source }, time };
}

function* answerOf(call: Call, record: Fields, part: Fields, main: string, agents: string[]): Generator<Step> {
  const agent = textOf(fieldsOf(record.toolUseResult).agentId);
  const path = agent && subAgentTranscript(main, agent);
  if (path && !agents.includes(agent) && agents.length < MAX_NESTING && existsSync(path))
    yield* stepsOf(path, main, [...agents, agent]);
  const outcome = part.is_error
    ? { hook_event_name: 'PostToolUseFailure', error: textIn(part.content) }
    : { hook_event_name: 'PostToolUse', tool_response: record.toolUseResult ?? part.content ?? '' };
  yield { event: { ...call.event, ...outcome } };
}

/** A call with no result never ran. */
function* stepsOfCalls(calls: readonly Call[]): Generator<Step> {
  for (const { event, time, answer } of calls) {
    if (!answer) continue;
    yield { event: { ...event, hook_event_name: 'PreToolUse' }, time, unhooked: answer.unhooked };
    for (const step of answer.steps) yield answer.unhooked ? { ...step, unhooked: true } : step;
  }
}

function* stepsOf(path: string, main = path, agents: string[] = []): Generator<Step> {
  const seen = new Set<unknown>();
  const calls: Call[] = [];
  for (const { record, start, damaged } of recordsIn(path)) {
    if (damaged) yield DAMAGED;
    const common = { cwd: record.cwd, agent_id: record.isSidechain ? (record.agentId ?? 'unknown') : undefined };
    const { type, prompt, commandMode } = fieldsOf(record.attachment);
    // What is typed while the agent works joins the turn as an attachment.
    if (type === 'queued_command')
      yield messageOf(
        { ...record, origin: fieldsOf(record.attachment).origin, isMeta: commandMode !== 'prompt' },
        textIn(prompt),
        common,
      );
    if (record.type !== 'user' && record.type !== 'assistant') continue;
    // A resumed session can repeat its records. Where ids were scrubbed, they tell none apart.
    const key = UUID.test(String(record.uuid)) ? record.uuid : sha256(JSON.stringify(record));
    if (seen.has(key)) continue;
    seen.add(key);

    const { content } = fieldsOf(record.message);
    const parts = listOf(content);
    for (const [index, { id, name, input }] of parts.filter((part) => part.type === 'tool_use').entries()) {
      const event = {
        ...common,
        tool_name: name,
        tool_input: input,
        tool_use_id: `${agents.join(' ')} ${start} ${index}`,
      };
      calls.push({ id, event, time: textOf(record.timestamp) });
    }
    const results = parts.filter((part) => part.type === 'tool_result');
    for (const part of results) {
      const call = calls.find(({ id, answer }) => id === part.tool_use_id && !answer);
      const unhooked = part.is_error === true && TURNED_DOWN.test(textIn(part.content));
      if (call) call.answer = { steps: answerOf(call, record, part, main, agents), unhooked };
      // Its call is not in this file, or came before a prompt.
      else yield messageOf({ isMeta: true }, textIn(part.content), common);
    }
    const text = record.type === 'user' && results.length === 0 ? textIn(content) : '';
    const message = text.trim() ? messageOf(record, text, common) : undefined;
    const waiting = message && !message.unhooked ? -1 : calls.findIndex(({ answer }) => !answer);
    yield* stepsOfCalls(calls.splice(0, waiting < 0 ? calls.length : waiting));
    if (message) yield message;
  }
  yield* stepsOfCalls(calls);
}

export const transcripts: Transcripts = {
  stepsOf,
  // No event follows a skill's inline command. Its output is in the skill's text, as the transcript has that.
  awaitedResults(path, from, awaited) {
    const steps: Step[] = [];
    let offset = from;
    for (const { record, end } of recordsIn(path, from)) {
      offset = end;
      if (record.type === 'user' && (record.isMeta || (record.isSidechain && record.parentUuid === null)))
        steps.push(messageOf({ isMeta: true }, textIn(fieldsOf(record.message).content), { cwd: record.cwd }));
    }
    const settle = (): void => {
      if (steps.length > 0) awaited.clear();
    };
    return { steps, offset, settle };
  },
};

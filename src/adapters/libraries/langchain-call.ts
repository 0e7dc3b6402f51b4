import type { BaseMessageLike, ToolMessage } from '@langchain/core/messages';
import { canAsk, inspectError, withWarning } from '../../guard/function.ts';
import type { ToolCall, ToolDefinition } from '../../guard/types.ts';
import { importOptional } from '../../system/package.ts';
import { isRecord } from '../../system/schema.ts';
import { type AdapterOptions, type Conversation, runTool, trackConversations } from './conversations.ts';
import { askByInterrupt, type GraphRuntime, wasRejected } from './langchain-approval.ts';
import { isAiMessage, isToolMessage, messagesIn, outcomeOf, turnsOf } from './langchain-messages.ts';

export interface CallRequest {
  /** A tool that is invoked with bare arguments has no `id`, and answers with a bare value. */
  toolCall: { id?: string; name: string; args: unknown };
  state: unknown;
  runtime: GraphRuntime;
  tools: readonly object[];
  system?: string;
}

type Core = typeof import('@langchain/core/messages') & typeof import('@langchain/core/utils/json_schema');

const REJECTED = 'The user rejected this call, and it did not run. Do not retry it.';

let core: Promise<Core> | undefined;
const definitions = new WeakMap<object, ToolDefinition>();

function loadCore(): Promise<Core> {
  const load = async (): Promise<Core> => ({
    ...(await import('@langchain/core/messages')),
    ...(await import('@langchain/core/utils/json_schema')),
  });
  return (core ??= importOptional(load, 'taintline/langchain', '@langchain/core'));
}

/** A provider's own tool has no schema, and is not run here. */
function definitionOf(tool: object, { toJsonSchema }: Core): ToolDefinition | [] {
  const { name, description, schema } = tool as Partial<ToolDefinition> & {
    schema?: Parameters<Core['toJsonSchema']>[0];
  };
  if (!name || !schema) return [];
  const definition = definitions.get(tool) ?? { name, description, parameters: toJsonSchema(schema) };
  definitions.set(tool, definition);
  return definition;
}

export async function errorMessage({ id = '', name }: CallRequest['toolCall'], content: string): Promise<ToolMessage> {
  return new (await loadCore()).ToolMessage({ content, name, tool_call_id: id, status: 'error' });
}

/** An interrupt, a jump to a parent graph or a cancellation, which no model reads. */
export function isControlFlow(error: unknown, { signal }: GraphRuntime): boolean {
  return signal?.aborted === true || (error as { is_bubble_up?: boolean } | null | undefined)?.is_bubble_up === true;
}

async function inspectMessage(
  { session, record }: Conversation,
  call: ToolCall,
  given: ToolMessage,
): Promise<ToolMessage> {
  const inspected = await session.afterCall({ ...call, result: given.content });
  const { content: cleaned, warning: text } = inspected;
  const content = text && Array.isArray(cleaned) ? [{ type: 'text', text }].concat(cleaned) : withWarning(inspected);
  const { id, name, tool_call_id, status, metadata, additional_kwargs, response_metadata } = given;
  const kept = { id, name, tool_call_id, status, metadata, additional_kwargs, response_metadata };
  const message =
    content === given.content
      ? given
      : new (await loadCore()).ToolMessage({
          ...kept,
          artifact: given.artifact as unknown,
          content: content as string,
        });
  record({ id: tool_call_id, tool: call.tool, ...outcomeOf(message) });
  return message;
}

function copyWith(original: object, changes: object): object {
  return Object.assign(Object.create(Object.getPrototypeOf(original) as object) as object, original, changes);
}

/** A hand-off repeats the whole conversation, of which only this call's answer is new. */
async function inspectAnswer(
  conversation: Conversation,
  call: ToolCall,
  id: string | undefined,
  given: unknown,
): Promise<unknown> {
  const messages = [given].flat();
  const at = messages.findLastIndex((message) => isRecord(message) && id !== undefined && message.tool_call_id === id);
  if (at < 0) return given;
  // The graph also takes a plain object for a message.
  const answer = (await loadCore()).coerceMessageLikeToMessage(messages[at] as BaseMessageLike);
  return isToolMessage(answer) ? messages.with(at, await inspectMessage(conversation, call, answer)) : given;
}

/** Any part of the state may end up in a prompt. An update is an object, a list of its entries or a list of messages. */
async function inspectUpdate(
  conversation: Conversation,
  call: ToolCall,
  id: string | undefined,
  update: unknown,
): Promise<unknown> {
  const inspectEntry = async ([key, value]: [unknown, unknown]): Promise<[unknown, unknown]> => {
    if (key === 'messages') return [key, await inspectAnswer(conversation, call, id, value)];
    if (typeof value !== 'string' && typeof value !== 'object') return [key, value];
    return [key, (await conversation.session.afterCall({ ...call, result: value })).content];
  };
  if (isRecord(update)) return Object.fromEntries(await Promise.all(Object.entries(update).map(inspectEntry)));
  if (!Array.isArray(update)) return update;
  const isEntries = update.every((entry) => Array.isArray(entry));
  return isEntries
    ? Promise.all((update as [unknown, unknown][]).map(inspectEntry))
    : inspectAnswer(conversation, call, id, update);
}

async function inspectOutput(
  conversation: Conversation,
  call: ToolCall,
  id: string | undefined,
  output: unknown,
): Promise<unknown> {
  if (isToolMessage(output)) return inspectMessage(conversation, call, output);
  const command = Object(output) as { lg_name?: string; update?: unknown; goto?: unknown };
  if (command.lg_name !== 'Command')
    return withWarning(await conversation.session.afterCall({ ...call, result: output }));

  // A `Send` gives the node that it goes to a state of its own.
  const inspectTarget = async (target: unknown): Promise<unknown> =>
    isRecord(target) ? copyWith(target, { args: await inspectUpdate(conversation, call, id, target.args) }) : target;
  const { update, goto } = command;
  return copyWith(command, {
    update: await inspectUpdate(conversation, call, id, update),
    goto: await (Array.isArray(goto) ? Promise.all(goto.map(inspectTarget)) : inspectTarget(goto)),
  });
}

/** Returns the function that checks a call, runs it if it may run, and inspects what comes back. */
export function guardCalls(
  options: AdapterOptions,
): (request: CallRequest, run: () => Promise<unknown>) => Promise<unknown> {
  const track = trackConversations(options);
  const { ask = !options.untrustedUser } = options;

  return async ({ toolCall, state, runtime, tools: given, system }, run) => {
    const loaded = await loadCore();
    const tools = given.flatMap((tool) => definitionOf(tool, loaded));
    const messages = messagesIn(state);
    const anchor = messages.findLast(isAiMessage);
    const turns = turnsOf(messages);
    if (system) turns.unshift({ role: 'system', text: system });
    const conversation = await track({ thread: runtime.configurable?.thread_id?.toString(), anchor, turns, tools });
    const { session, record } = conversation;
    const { id, name, args } = toolCall;
    const call = { tool: name, args };
    session.addTools(tools.filter((tool) => tool.name === name));

    const decision = await session.beforeCall(call);
    const approved =
      canAsk(decision) &&
      (ask === true
        ? askByInterrupt(runtime, anchor?.tool_calls?.length ?? 1, call, decision)
        : ask && (await ask(call, decision)));
    const refusal = wasRejected(runtime) ? REJECTED : approved ? undefined : decision.refusal;
    const failure = { id: id ?? '', tool: name, result: '', failed: true };
    if (refusal !== undefined) {
      record(failure);
      return id === undefined ? refusal : errorMessage(toolCall, refusal);
    }

    let output: unknown;
    try {
      output = await runTool(session, run);
    } catch (error) {
      if (isControlFlow(error, runtime)) throw error;
      record(failure);
      throw await inspectError(session, call, error);
    }
    // Only now: if the tool pauses the graph itself, our question must come first again for the answers to line up.
    if (approved) await session.approve(call);
    return inspectOutput(conversation, call, id, output);
  };
}

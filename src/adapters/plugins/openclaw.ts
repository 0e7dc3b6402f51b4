import { askHook, type Block, cleanBlocks, type PluginEvent } from './hook.ts';

type Args = Record<string, unknown>;

interface Context {
  sessionId?: string;
  sessionKey?: string;
  workspaceDir?: string;
  trigger?: string;
  inputProvenance?: { kind: string };
  requesterSessionKey?: string;
}

interface Message {
  role: string;
  content?: string | (Block & { id?: string; arguments?: Args })[];
  toolName?: string;
  toolCallId?: string;
  provenance?: { kind: string };
  __openclaw?: { senderIsOwner?: boolean };
}

interface ToolUse {
  toolName: string;
  toolCallId?: string;
  toolKind?: string;
}

interface Api {
  on: (name: string, handler: (event: never, context: Context) => unknown, options: { timeoutMs: number }) => void;
  registerAgentToolResultMiddleware: (
    handler: (event: never, context: Context) => unknown,
    options: { runtimes: string[] },
  ) => void;
}

interface Conversation {
  event: PluginEvent;
  /** The owner sent the latest message, and so is there to be asked. */
  isAttended?: boolean;
}

const MAX_KEPT = 5000;
const MAX_QUESTION = 256;

/** A gateway runs for months, so the oldest entries are let go. */
function keep<T>(map: Map<string, T>, key: string, value: T): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > MAX_KEPT) map.delete(map.keys().next().value ?? '');
}

function textOf(content: Message['content'] = ''): string {
  return typeof content === 'string' ? content : content.flatMap(({ text }) => text ?? []).join('\n');
}

/** Anyone may write in a channel, and a schedule or another agent sends what a model wrote. Only the owner grants. */
function promptOf(text: string, isOwner: boolean): PluginEvent {
  return { hook_event_name: 'prompt', ...(isOwner ? { text } : { attached: text, foreign: true }) };
}

const isFromPerson = (provenance?: { kind: string }): boolean =>
  (provenance?.kind ?? 'external_user') === 'external_user';

/** Most tools are called through `tool_call`, by an id that ends in their name. A script's own calls come one by one. */
function callOf({ toolName, toolKind }: ToolUse, args: Args = {}): PluginEvent {
  if (toolName === 'tool_call' && typeof args.id === 'string')
    return { tool_name: args.id.split(':').at(-1), tool_input: args.args };
  return { tool_name: toolKind === 'code_mode_exec' ? toolKind : toolName, tool_input: args };
}

function historyOf(messages: readonly Message[]): PluginEvent[] {
  const inputs = new Map<string | undefined, Args | undefined>();
  return messages.flatMap<PluginEvent>(
    ({ role, content, toolName = 'unknown', toolCallId, provenance, __openclaw }): PluginEvent[] | PluginEvent => {
      if (Array.isArray(content)) for (const part of content) inputs.set(part.id, part.arguments);
      if (role === 'user')
        return promptOf(textOf(content), __openclaw?.senderIsOwner === true && isFromPerson(provenance));
      if (role !== 'toolResult') return [];
      return { hook_event_name: 'result', ...callOf({ toolName }, inputs.get(toolCallId)), result: textOf(content) };
    },
  );
}

const fresh = {
  conversations: new Map<string, Conversation>(),
  parents: new Map<string, string>(),
  calls: new Map<string, 'stopped' | 'approved'>(),
};
// OpenClaw loads this file once for its hooks and again for its middleware, and both must know the same.
const shared = globalThis as Record<symbol, typeof fresh | undefined>;
const { conversations, parents, calls } = (shared[Symbol.for('taintline.openclaw')] ??= fresh);

function conversationOf({ sessionKey = '', sessionId = sessionKey }: Context): Conversation {
  const known = conversations.get(sessionKey);
  const parent = conversations.get(parents.get(sessionKey) ?? '')?.event.session_id;
  return { ...known, event: { ...known?.event, session_id: sessionId, parent_id: parent } };
}

async function beforeRun(
  run: { prompt: string; messages: Message[]; senderIsOwner?: boolean },
  context: Context,
): Promise<object> {
  const { sessionKey = '', workspaceDir, trigger = 'user', inputProvenance } = context;
  const event: PluginEvent = { ...conversationOf(context).event, cwd: workspaceDir };
  const isOwner =
    run.senderIsOwner === true &&
    trigger === 'user' &&
    isFromPerson(inputProvenance) &&
    !/(?:^|:)subagent:/.test(sessionKey);
  const isNew = conversations.get(sessionKey)?.event.session_id !== event.session_id;
  const start = isNew
    ? await askHook({ ...event, hook_event_name: 'start', history: historyOf(run.messages) })
    : undefined;
  if (start?.type === 'failed') return { outcome: 'block', reason: 'taintline', message: start.forUser };
  keep(conversations, sessionKey, { event, isAttended: isOwner });
  const answer = await askHook({ ...event, ...promptOf(run.prompt, isOwner) });
  if (answer.type !== 'stop' && answer.type !== 'failed') return { outcome: 'pass' };
  return { outcome: 'block', reason: 'taintline', message: answer.forUser };
}

async function beforeCall(use: ToolUse & { params: Args }, context: Context): Promise<object | undefined> {
  const { event, isAttended } = conversationOf(context);
  const { toolCallId: id, params } = use;
  const answer = await askHook({
    ...event,
    hook_event_name: 'call',
    ...callOf(use, params),
    ask_id: isAttended ? id : undefined,
  });
  const rewritten = (args?: Args): object | undefined =>
    args && { params: use.toolName === 'tool_call' ? { ...params, args } : args };
  if (answer.type === 'rewrite') return rewritten(answer.args);
  if (answer.type !== 'stop' && answer.type !== 'failed' && answer.type !== 'ask') return undefined;
  if (id) keep(calls, id, 'stopped');
  if (answer.type !== 'ask') return { block: true, blockReason: answer.forModel };
  const onResolution = (decision: string): void => {
    if (id && decision.startsWith('allow')) keep(calls, id, 'approved');
  };
  const description =
    answer.forUser.length > MAX_QUESTION ? `${answer.forUser.slice(0, MAX_QUESTION - 1)}…` : answer.forUser;
  const question = {
    title: `Allow ${use.toolName}?`,
    description,
    severity: 'warning',
    allowedDecisions: ['allow-once', 'deny'],
  };
  return { ...rewritten(answer.args), requireApproval: { ...question, onResolution } };
}

async function afterCall(
  use: ToolUse & { args: Args; result: { content: Block[] } },
  context: Context,
): Promise<object | undefined> {
  const { toolCallId: id = '', args, result } = use;
  const standing = calls.get(id);
  calls.delete(id);
  if (standing === 'stopped') return undefined;
  const event = { ...conversationOf(context).event, ...callOf(use, args), ask_id: standing && id };
  return { result: { ...result, content: await cleanBlocks(event, result.content) } };
}

async function beforeInstall({
  sourcePath,
  targetType,
}: {
  sourcePath: string;
  targetType: string;
}): Promise<object | undefined> {
  const answer = await askHook({ sourcePath, targetType });
  return answer.type === 'stop' || answer.type === 'failed' ? { block: true, blockReason: answer.forUser } : undefined;
}

function noteParent({ childSessionKey }: { childSessionKey: string }, { requesterSessionKey }: Context): void {
  if (requesterSessionKey) keep(parents, childSessionKey, requesterSessionKey);
}

export default {
  id: 'taintline',
  name: 'Taintline',
  description: 'Checks tool calls, their results and installs.',
  register(api: Api): void {
    const patience = { timeoutMs: 120_000 };
    api.on('before_agent_run', beforeRun, patience);
    api.on('before_tool_call', beforeCall, patience);
    api.on('before_install', beforeInstall, patience);
    api.on('subagent_spawned', noteParent, patience);
    api.registerAgentToolResultMiddleware(afterCall, { runtimes: ['openclaw', 'codex'] });
  },
};

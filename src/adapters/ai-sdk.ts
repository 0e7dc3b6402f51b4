import { types } from 'node:util';
import type { ModelMessage, ToolSet } from 'ai';
import { canAsk, isAsyncIterable } from '../guard/function.ts';
import type { ToolDefinition } from '../guard/types.ts';
import { importOptional } from '../system/package.ts';
import { isApproved, turnsOf } from './libraries/ai-sdk-messages.ts';
import { type AnyTool, type Checked, modelOutputOf, runChecked } from './libraries/ai-sdk-output.ts';
import { type AdapterOptions, type Conversation, trackConversations } from './libraries/conversations.ts';

export type { AdapterOptions };

interface CallOptions {
  toolCallId: string;
  messages: ModelMessage[];
}

type ApprovalStatus = { type: 'user-approval'; reason?: string } | undefined;
type Approval = (input: unknown, options: CallOptions & { toolContext?: unknown }) => Promise<ApprovalStatus>;

const approvals = new WeakMap<object, Approval>();

async function definitionsOf(tools: ToolSet): Promise<ToolDefinition[]> {
  const { asSchema } = await importOptional(() => import('ai'), 'taintline/ai-sdk', 'ai');
  return Promise.all(
    Object.entries(tools).map(async ([name, { description, inputSchema }]) => ({
      name,
      // In version 7 it can be a function of the call's context.
      description: typeof description === 'string' ? description : undefined,
      parameters: await asSchema<unknown>(inputSchema).jsonSchema,
    })),
  );
}

async function lastOf(outputs: unknown): Promise<unknown> {
  let last = outputs;
  if (isAsyncIterable(outputs)) for await (const output of outputs) last = output;
  return last;
}

function guardTool(
  name: string,
  tool: AnyTool,
  open: (messages: ModelMessage[]) => Promise<Conversation>,
  ask: AdapterOptions['ask'],
): AnyTool {
  /** Decisions made for `needsApproval`, so that `execute` does not log and count the call again. */
  const waiting = new WeakMap<object, Checked[]>();

  async function check(args: unknown, { toolCallId: id, messages }: CallOptions): Promise<Checked> {
    const conversation = await open(messages);
    const call = { tool: name, args };
    const decision = await conversation.session.beforeCall(call);
    const approved = canAsk(decision) && (ask === true ? isApproved(messages, id) : ask && (await ask(call, decision)));
    if (approved) await conversation.session.approve(call);
    return { ...conversation, id, call, decision: approved ? { action: 'allow', reasons: [] } : decision };
  }

  async function approvalFor(input: unknown, options: CallOptions): Promise<ApprovalStatus> {
    const { messages, toolCallId } = options;
    // Version 6 asks again when it resumes, and drops an approved call that no longer needs approval.
    const resumes = isApproved(messages, toolCallId);
    const { needsApproval: own } = tool;
    const wanted = typeof own === 'function' ? await own(input, options) : own;
    if (wanted && !resumes) return { type: 'user-approval' };
    const checked = await check(input, options);
    waiting.set(messages, [...(waiting.get(messages) ?? []), checked]);
    if (ask === true && canAsk(checked.decision))
      return { type: 'user-approval', reason: checked.decision.reasons.map(({ message }) => message).join('\n') };
    return resumes ? { type: 'user-approval' } : undefined;
  }

  function execute(input: unknown, options: CallOptions): unknown {
    const proceed = (checked: Checked): Promise<unknown> | AsyncGenerator => {
      if (checked.decision.action === 'allow') return runChecked(tool, checked, () => tool.execute?.(input, options));
      checked.record({ id: checked.id, tool: name, result: '', failed: true });
      // The SDK gives the model an error as the call's result, and the tool's output type stays true.
      return Promise.reject(new Error(checked.decision.refusal));
    };
    const queue = waiting.get(options.messages) ?? [];
    const at = queue.findIndex(({ id, call }) => id === options.toolCallId && call.args === input);
    const [decided] = at < 0 ? [] : queue.splice(at, 1);
    if (decided) return proceed(decided);

    // The SDK must be told at once whether the tool streams, and the tool cannot be started before the check.
    const started = check(input, options).then(proceed);
    if (!types.isGeneratorFunction(tool.execute)) return started.then(lastOf);
    return (async function* () {
      yield* (await started) as AsyncGenerator;
    })();
  }

  const guarded: AnyTool = {
    ...tool,
    execute,
    toModelOutput: modelOutputOf(tool),
    needsApproval: async (input, options) => (await approvalFor(input, options)) !== undefined,
  };
  approvals.set(guarded, (input, options) =>
    approvalFor(input, Object.assign({ context: options.toolContext }, options)),
  );
  return guarded;
}

/**
 * Guards the tools of an AI SDK agent (version 6 or 7). The task comes from the conversation, and each has its own
 * session. A doubtful call is refused unless `ask` is set. A tool with no `execute` is returned as it is.
 *
 * @example
 * await generateText({ model, prompt, tools: guardTools({ readMail, sendMail }), stopWhen: stepCountIs(10) });
 */
export function guardTools<Tools extends ToolSet>(tools: Tools, options: AdapterOptions = {}): Tools {
  const track = trackConversations(options);
  let definitions: Promise<ToolDefinition[]> | undefined;
  const open = async (messages: ModelMessage[]): Promise<Conversation> =>
    track({ anchor: messages, turns: turnsOf(messages), tools: await (definitions ??= definitionsOf(tools)) });
  const entries = Object.entries(tools as Record<string, AnyTool>);
  return Object.fromEntries(
    entries.map(([name, tool]) => [name, tool.execute ? guardTool(name, tool, open, options.ask) : tool]),
  ) as Tools;
}

/**
 * For version 7's `toolApproval`, given the result of `guardTools`. With it, a request for approval carries the reasons.
 *
 * @example
 * await generateText({ model, messages, tools, toolApproval: toolApprovalFor(tools) });
 */
export function toolApprovalFor<Tools extends ToolSet>(tools: Tools): { [Name in keyof Tools]?: Approval } {
  return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, approvals.get(tool)])) as {
    [Name in keyof Tools]?: Approval;
  };
}

import type { StructuredToolInterface } from '@langchain/core/tools';
import type { AgentMiddleware, ToolMessage } from 'langchain';
import type { AdapterOptions } from './libraries/conversations.ts';
import type { GraphRuntime } from './libraries/langchain-approval.ts';
import { type CallRequest, errorMessage, guardCalls, isControlFlow } from './libraries/langchain-call.ts';
import { isCalledByMiddleware, watchForMiddleware } from './libraries/langchain-errors.ts';
import { isAiMessage } from './libraries/langchain-messages.ts';

export type { AdapterOptions };

/**
 * Guards every tool of a LangChain agent. List it first. The task comes from the conversation, and each has its own
 * session. A doubtful call interrupts an agent that has a checkpointer, and is refused in one that has none.
 *
 * @example
 * const agent = createAgent({ model, tools, middleware: [guardMiddleware()] });
 */
export function guardMiddleware(options: AdapterOptions = {}): AgentMiddleware {
  const guarded = guardCalls(options);
  /** The prompt and tools behind each of the model's messages, which a tool call's request leaves out. */
  const settings = new WeakMap<object, Pick<CallRequest, 'system' | 'tools'>>();
  return {
    name: 'Taintline',
    async wrapModelCall(request, handler) {
      const response = await handler(request);
      settings.set(response, { system: request.systemMessage.text, tools: request.tools });
      return response;
    },
    async wrapToolCall(request, handler) {
      const isWrapped = isCalledByMiddleware();
      const { toolCall, tool, state } = request;
      const runtime = request.runtime as GraphRuntime;
      const { system, tools = [] } = settings.get(state.messages.findLast(isAiMessage) ?? {}) ?? {};
      const run = async (): Promise<unknown> => {
        const watched = watchForMiddleware(toolCall);
        try {
          return await handler({ ...request, toolCall: watched.toolCall });
        } catch (error) {
          if (isControlFlow(error, runtime) || isWrapped || watched.sawMiddleware()) throw error;
          return errorMessage(toolCall, String(error));
        }
      };
      const known = tool ? [...tools, tool] : tools;
      return (await guarded({ toolCall, state, runtime, system, tools: known }, run)) as ToolMessage;
    },
  };
}

function isToolCall(input: unknown): input is CallRequest['toolCall'] {
  return (input as { type?: unknown } | null | undefined)?.type === 'tool_call';
}

/**
 * Guards tools for a `ToolNode`, or for a loop of your own. Wrap them together, so that they share each conversation's
 * session. They keep their class, name, description and schema.
 *
 * @example
 * const node = new ToolNode(guardTools([readMail, sendMail]));
 */
export function guardTools<const Tools extends readonly StructuredToolInterface[]>(
  tools: Tools,
  options: AdapterOptions = {},
): { -readonly [At in keyof Tools]: Tools[At] } {
  const guarded = guardCalls(options);
  return tools.map((tool) => {
    const invoke = (input: unknown, config?: Parameters<typeof tool.invoke>[1]): Promise<unknown> => {
      const runtime = (config ?? {}) as GraphRuntime & { state?: unknown };
      const state = runtime.state ?? runtime.configurable?.__pregel_scratchpad?.currentTaskInput;
      const toolCall = {
        name: tool.name,
        ...(isToolCall(input) ? { id: input.id, args: input.args } : { args: input }),
      };
      return guarded({ toolCall, state, runtime, tools }, () => tool.invoke(input, config));
    };
    return Object.assign(Object.create(tool) as object, { invoke, call: invoke });
  }) as { -readonly [At in keyof Tools]: Tools[At] };
}

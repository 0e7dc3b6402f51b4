import type { AIMessage, BaseMessage, ToolMessage } from '@langchain/core/messages';
import type { ResultTurn, Turn } from './conversations.ts';

export function isToolMessage(value: unknown): value is ToolMessage {
  return (value as Partial<BaseMessage> | null | undefined)?.type === 'tool' && 'tool_call_id' in (value as object);
}

export function isAiMessage(message: BaseMessage): message is AIMessage {
  return message.type === 'ai';
}

/** A graph's state is a list of messages, or holds one. */
export function messagesIn(state: unknown): BaseMessage[] {
  const messages = Array.isArray(state) ? state : (state as { messages?: unknown } | null | undefined)?.messages;
  return Array.isArray(messages) ? (messages as BaseMessage[]) : [];
}

export function outcomeOf({ content, status }: ToolMessage): Pick<ResultTurn, 'result' | 'failed'> {
  return { result: content, failed: status === 'error' };
}

/** Of a user's message only the text counts: an attached file was written by someone else. */
export function turnsOf(messages: readonly BaseMessage[]): Turn[] {
  const calls = new Map<string | undefined, { name: string; args: unknown }>();
  return messages.flatMap((message): Turn | Turn[] => {
    if (isAiMessage(message)) for (const call of message.tool_calls ?? []) calls.set(call.id, call);
    if (isToolMessage(message)) {
      const { tool_call_id: id, name = 'unknown' } = message;
      const call = calls.get(id);
      return { role: 'result', id, tool: call?.name ?? name, args: call?.args, ...outcomeOf(message) };
    }
    if (message.type !== 'human' && message.type !== 'system') return [];
    const { id, text } = message;
    // LangChain passes a model's summary of earlier messages, results included, as a message from the user.
    if (message.additional_kwargs.lc_source)
      return { role: 'result', id: id ?? '', tool: 'read_history', result: text };
    return { role: message.type === 'human' ? 'user' : 'system', id, text };
  });
}

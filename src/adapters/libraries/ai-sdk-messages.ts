import type { ModelMessage, ToolResultPart } from 'ai';
import type { ResultTurn, Turn } from './conversations.ts';

export type ModelOutput = ToolResultPart['output'];

type Part = Exclude<ModelMessage['content'], string>[number];

function partsOf({ content }: ModelMessage): Part[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

export function outcomeOf(output: ModelOutput): Pick<ResultTurn, 'result' | 'failed'> {
  if (output.type === 'execution-denied') return { result: '', failed: true };
  return { result: output.value, failed: output.type.startsWith('error') };
}

/** Of a user's message only the text counts: an attached file was written by someone else. */
export function turnsOf(messages: readonly ModelMessage[]): Turn[] {
  const inputs = new Map<string, unknown>();
  return messages.flatMap((message): Turn[] => {
    const { role } = message;
    const parts = partsOf(message);
    if (role === 'system' || role === 'user')
      return [{ role, text: parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n') }];
    return parts.flatMap((part) => {
      if (part.type === 'tool-call') inputs.set(part.toolCallId, part.input);
      if (part.type !== 'tool-result') return [];
      const { toolCallId: id, toolName: tool, output } = part;
      return { role: 'result', id, tool, args: inputs.get(id), ...outcomeOf(output) };
    });
  });
}

/** Whether the run is resuming because a person approved this call. Version 7 also records approvals made by code. */
export function isApproved(messages: readonly ModelMessage[], toolCallId: string): boolean {
  const last = messages.at(-1);
  if (last?.role !== 'tool') return false;
  const answered = new Set<string>();
  for (const part of last.content) {
    if (part.type === 'tool-result' && part.toolCallId === toolCallId) return false;
    if (part.type === 'tool-approval-response' && part.approved) answered.add(part.approvalId);
  }
  return messages
    .flatMap(partsOf)
    .some(
      (part) =>
        part.type === 'tool-approval-request' &&
        part.toolCallId === toolCallId &&
        answered.has(part.approvalId) &&
        !('isAutomatic' in part && part.isAutomatic),
    );
}

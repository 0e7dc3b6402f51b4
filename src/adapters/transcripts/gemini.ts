import { DAMAGED, fieldsOf, listOf, recordsIn, type Step, textIn, type Transcripts } from './steps.ts';

const prompt = (text: string): Step => ({ event: { hook_event_name: 'BeforeAgent', prompt: text } });
const added = (text: string): Step => ({
  event: { hook_event_name: 'AfterTool', tool_name: 'read_many_files', tool_response: text },
  unhooked: true,
});

export const transcripts: Transcripts = {
  *stepsOf(path) {
    // A message is written anew each time that one of its calls moves on.
    const done = new Set<unknown>();
    for (const { record, damaged } of recordsIn(path)) {
      if (damaged) yield DAMAGED;
      const text = record.type === 'user' ? textIn(record.content, '') : '';
      const typed = textIn(record.displayContent ?? text, '');
      if (text && !text.startsWith('<session_context>'))
        yield* typed === text ? [prompt(text)] : [prompt(typed), added(text)];
      for (const { id, name, args, result } of listOf(record.toolCalls)) {
        if (!result || done.has(id)) continue;
        done.add(id);
        const call = { tool_name: name, tool_input: args };
        const responses = listOf(result).map((part) => fieldsOf(part.functionResponse).response ?? part.text);
        yield { event: { ...call, hook_event_name: 'BeforeTool' } };
        yield { event: { ...call, hook_event_name: 'AfterTool', tool_response: { llmContent: responses } } };
      }
    }
  },
};

import * as z from 'zod/mini';
import type { ToolKind } from '../../../policy/tool-kinds.ts';
import { parseWith } from '../../../system/schema.ts';
import type { HostCall } from '../host.ts';

export const PLACE = "The agent's hook event";

/** The fields that Claude Code, Codex and Gemini CLI have in common. */
export const eventSchema = z.looseObject({
  hook_event_name: z.string(),
  session_id: z.string(),
  cwd: z._default(z.string(), () => process.cwd()),
});

const promptSchema = z.object({ prompt: z.string() });

export function promptOf(event: unknown): string {
  return parseWith(promptSchema, event, PLACE).prompt;
}

/** A host's own tools by what they do. For any other tool the guard works that out itself. */
export type ToolTable = Partial<Record<ToolKind, string>>;

const callSchema = z.object({ tool_name: z.string(), tool_input: z.optional(z.unknown()) });
const argsSchema = z.record(z.string(), z.unknown());

export function callOf(event: unknown, tools: ToolTable): HostCall['call'] {
  const { tool_name: tool, tool_input: input } = parseWith(callSchema, event, PLACE);
  const kind = (Object.keys(tools) as ToolKind[]).find((key) => tools[key]?.split(/\s+/).includes(tool));
  return { tool, kind, args: argsSchema.safeParse(input ?? {}).data ?? { input } };
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Parts a prompt at the first mark of what the host added to it. */
export function splitPrompt(prompt: string, mark: RegExp): { text: string; attached?: string } {
  const at = prompt.search(mark);
  return at < 0 ? { text: prompt } : { text: prompt.slice(0, at), attached: prompt.slice(at) };
}

/** A result for a host that takes its replacement as text. */
export function asText(content: unknown): string {
  return textOf(content) ?? JSON.stringify(content);
}

export function shellProbe(eventName: string, tool: string) {
  return (command: string, session: string, cwd: string): Record<string, unknown> => ({
    hook_event_name: eventName,
    session_id: session,
    cwd,
    tool_name: tool,
    tool_input: { command },
  });
}

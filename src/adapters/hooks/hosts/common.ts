import * as z from 'zod/mini';
import type { ToolKind } from '../../../policy/tool-kinds.ts';
import { parseWith } from '../../../system/schema.ts';
import type { EventBase, EventBody, Host, HostCall } from '../host.ts';

export const PLACE = "The agent's hook event";

/** The fields that the events of every host but Cursor have in common. */
const eventSchema = z.looseObject({
  hook_event_name: z.string(),
  session_id: z.string(),
  cwd: z._default(z.string(), () => process.cwd()),
  transcript_path: z.optional(z.nullable(z.string())),
});
export type CommonEvent = z.output<typeof eventSchema>;

/** Any other way of starting, such as a resume, a fork or a compaction, brings a history along. */
function continuesFrom(source: unknown): boolean {
  return typeof source === 'string' && !['startup', 'clear', 'new'].includes(source);
}

/** A host's `parse`. It reads the common fields and a session's start, and leaves other events to `bodyOf`. */
export function eventParser(
  bodyOf: (event: CommonEvent) => EventBody | undefined,
  baseOf = (event: CommonEvent): Pick<EventBase, 'parent' | 'transcript'> => ({ transcript: event.transcript_path }),
): Host['parse'] {
  return (data) => {
    const event = parseWith(eventSchema, data, PLACE);
    const body: EventBody | undefined =
      event.hook_event_name === 'SessionStart'
        ? { type: 'start', continues: continuesFrom(event.source) }
        : bodyOf(event);
    return body && { session: event.session_id, cwd: event.cwd, ...baseOf(event), ...body };
  };
}

const promptSchema = z.object({ prompt: z.string() });

export function promptOf(event: unknown): string {
  return parseWith(promptSchema, event, PLACE).prompt;
}

/** A host's own tools by what they do. For any other tool the guard works that out itself. */
export type ToolTable = Partial<Record<ToolKind, string>>;

const callSchema = z.object({ tool_name: z.string(), tool_input: z.optional(z.unknown()) });
const argsSchema = z.record(z.string(), z.unknown());

/** `savedOutput` matches where the host saves output that is too long to show. It may have come from anywhere. */
export function callOf(event: unknown, tools: ToolTable, savedOutput?: RegExp): HostCall['call'] {
  const { tool_name: tool, tool_input: input } = parseWith(callSchema, event, PLACE);
  const kind = (Object.keys(tools) as ToolKind[]).find((key) => tools[key]?.split(/\s+/).includes(tool));
  const args = argsSchema.safeParse(input ?? {}).data ?? { input };
  const readsSaved = (kind === 'read' || kind === 'run') && savedOutput?.test(JSON.stringify(args));
  return { tool, kind, args, ...(readsSaved && { source: 'web' }) };
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Parts a prompt at the first mark of what the host added to it. */
export function splitPrompt(prompt: string, mark: RegExp): { text: string; attached?: string } {
  const at = prompt.search(mark);
  return at < 0 ? { text: prompt } : { text: prompt.slice(0, at), attached: prompt.slice(at) };
}

/** What may be files, named as `@path`, `@path#L3` or `@"a path"`. */
export function mentionedFiles(prompt: string): string[] {
  return [...prompt.matchAll(/(?<!\S)@(?:"([^"\n]+)"|([^\s#]+))/g)].map(
    ([, quoted, bare = '']) => quoted ?? bare.replace(/[!),.:;?]{1,3}$/, ''),
  );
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

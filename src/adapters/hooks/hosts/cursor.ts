import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { parseWith, tryJson } from '../../../system/schema.ts';
import { type HookEvent, HOST_TIMEOUT, type HostCall, type HostWithHooks, type Outcome } from '../host.ts';
import { callOf, PLACE, promptOf, shellProbe, textOf, type ToolTable } from './common.ts';

const TOOLS: ToolTable = {
  run: 'Shell',
  read: 'Read Grep Glob List ReadLints SemanticSearch',
  write: 'Write Edit StrReplace EditNotebook',
  delete: 'Delete',
  fetch: 'WebFetch WebSearch',
  none: 'Task TodoWrite AskQuestion',
};

const eventSchema = z.looseObject({
  hook_event_name: z.string(),
  conversation_id: z.optional(z.string()),
  workspace_roots: z._default(z.array(z.string()), []),
});

/** Cursor sends some arguments and results as JSON inside a string. */
function unpacked(value: unknown): unknown {
  return (typeof value === 'string' ? tryJson(value) : undefined) ?? value;
}

function hostCall(event: Record<string, unknown>, root: string): HostCall {
  const call = callOf({ ...event, tool_input: unpacked(event.tool_input) }, TOOLS);
  const folder = call.kind === 'run' ? textOf(call.args.working_directory) : undefined;
  return { call: { ...call, cwd: resolve(root, textOf(event.cwd) ?? '', folder ?? '') } };
}

const attachmentsSchema = z.array(z.looseObject({ type: z.optional(z.string()) }));

/** A rule is the user's own instruction file. */
function attachedFiles({ attachments }: Record<string, unknown>): string[] {
  return (attachmentsSchema.safeParse(attachments).data ?? [])
    .filter(({ type }) => type !== 'rule')
    .flatMap(({ file_path, filePath }) => textOf(file_path ?? filePath) ?? []);
}

function parse(data: unknown): HookEvent | undefined {
  const event = parseWith(eventSchema, data, PLACE);
  const cwd = event.workspace_roots[0] ?? textOf(event.cwd) ?? process.cwd();
  const base = {
    session: event.conversation_id ?? textOf(event.session_id) ?? cwd,
    cwd,
    transcript: textOf(event.transcript_path),
  };
  switch (event.hook_event_name) {
    case 'sessionStart':
      return { ...base, type: 'start', continues: false };
    case 'beforeSubmitPrompt':
      return { ...base, type: 'prompt', text: promptOf(event), files: attachedFiles(event) };
    case 'beforeReadFile': {
      const read = { tool_name: 'Read', tool_input: { file_path: event.file_path ?? event.filePath } };
      return { ...base, type: 'call', ...hostCall(read, cwd), content: textOf(event.content) ?? '' };
    }
    case 'preToolUse':
      return { ...base, type: 'call', ...hostCall(event, cwd) };
    case 'postToolUse': {
      const irreplaceable = !String(event.tool_name).startsWith('MCP:');
      return { ...base, type: 'result', ...hostCall(event, cwd), result: unpacked(event.tool_output), irreplaceable };
    }
    case 'postToolUseFailure':
      if (event.failure_type === 'permission_denied') return undefined;
      return {
        ...base,
        type: 'result',
        ...hostCall(event, cwd),
        result: event.error_message,
        failed: true,
        irreplaceable: true,
      };
    case 'beforeShellExecution':
      return {
        ...base,
        type: 'call',
        ...hostCall({ ...event, tool_name: 'Shell', tool_input: { command: event.command } }, cwd),
      };
    case 'beforeMCPExecution':
      return { ...base, type: 'call', ...hostCall({ ...event, tool_name: `MCP:${String(event.tool_name)}` }, cwd) };
    default:
      return undefined;
  }
}

function answer(outcome: Outcome, event: HookEvent): object {
  if (event.type === 'prompt') {
    return outcome.type === 'stop' ? { continue: false, user_message: outcome.forUser } : { continue: true };
  }
  // A read that Cursor has come this far with needs no other leave, and its answer must name a permission.
  if (event.type === 'call' && event.content !== undefined && outcome.type === 'silent') return { permission: 'allow' };
  switch (outcome.type) {
    // With `failClosed`, output that is not JSON counts as a failure.
    case 'silent':
      return {};
    case 'stop':
      return { permission: 'deny', user_message: outcome.forUser, agent_message: outcome.forModel };
    case 'ask':
      return { permission: 'deny', user_message: outcome.forUser };
    case 'rewrite':
      return { updated_input: outcome.args };
    case 'warn':
      return { additional_context: outcome.forModel };
    case 'replace': {
      const replaceable = event.type === 'result' && !event.irreplaceable;
      return { additional_context: outcome.forModel, ...(replaceable && { updated_mcp_tool_output: outcome.content }) };
    }
  }
}

export const cursor: HostWithHooks = {
  title: 'Cursor',
  folder: '.cursor',
  projectFolder: '.cursor',
  settingsFile: 'hooks.json',
  requiredSettings: { version: 1 },
  events: ['sessionStart', 'beforeSubmitPrompt', 'beforeReadFile', 'preToolUse', 'postToolUse', 'postToolUseFailure'],
  entry: (command) => ({ command, timeout: HOST_TIMEOUT, failClosed: true }),
  probe: shellProbe('preToolUse', 'Shell'),
  parse,
  answer,
  unguarded: [
    'Support for Cursor is checked against its documentation only.',
    "Only an MCP tool's result can be replaced. An injection in any other gets a warning and is still traced.",
    'Rules reach the model without passing a hook, and a forked chat starts with no memory.',
  ],
};

import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { parseJson, tryJson } from '../../../system/schema.ts';
import { type HookEvent, type Host, HOST_TIMEOUT, type HostCall, type Outcome } from '../host.ts';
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

function parse(input: string): HookEvent | undefined {
  const event = parseJson(eventSchema, input, PLACE);
  const cwd = event.workspace_roots[0] ?? textOf(event.cwd) ?? process.cwd();
  const base = { session: event.conversation_id ?? textOf(event.session_id) ?? cwd, cwd };
  switch (event.hook_event_name) {
    case 'sessionStart':
      return { ...base, type: 'start' };
    case 'beforeSubmitPrompt':
      return { ...base, type: 'prompt', text: promptOf(event) };
    case 'preToolUse':
      return { ...base, type: 'call', ...hostCall(event, cwd) };
    case 'postToolUse':
      return { ...base, type: 'result', ...hostCall(event, cwd), result: unpacked(event.tool_output) };
    case 'postToolUseFailure':
      if (event.failure_type === 'permission_denied') return undefined;
      return { ...base, type: 'result', ...hostCall(event, cwd), result: event.error_message, failed: true };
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
      const replaceable = event.type === 'result' && !event.failed && event.call.tool.startsWith('MCP:');
      return { additional_context: outcome.forModel, ...(replaceable && { updated_mcp_tool_output: outcome.content }) };
    }
  }
}

export const cursor: Host = {
  title: 'Cursor',
  folder: '.cursor',
  settingsFile: 'hooks.json',
  requiredSettings: { version: 1 },
  events: ['sessionStart', 'beforeSubmitPrompt', 'preToolUse', 'postToolUse', 'postToolUseFailure'],
  entry: (command) => ({ command, timeout: HOST_TIMEOUT, failClosed: true }),
  probe: shellProbe('preToolUse', 'Shell'),
  parse,
  answer,
  unguarded: [
    'Support for Cursor is checked against its documentation only.',
    "Only an MCP tool's result can be replaced. An injection in any other gets a warning and is still traced.",
    'Rules and attached files reach the model without passing a hook.',
  ],
};

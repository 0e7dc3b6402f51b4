import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import {
  type EventBody,
  type HookEvent,
  HOST_TIMEOUT,
  type HostCall,
  type HostWithHooks,
  type Outcome,
} from '../host.ts';
import {
  asText,
  callOf,
  type CommonEvent,
  eventParser,
  promptOf,
  shellProbe,
  splitPrompt,
  textOf,
  type ToolTable,
} from './common.ts';

const TOOLS: ToolTable = {
  run: 'run_shell_command',
  read: 'read_file read_many_files list_directory glob grep_search search_file_content read_background_output',
  write: 'write_file replace',
  fetch: 'web_fetch google_web_search',
  none: `activate_skill ask_user write_todos update_topic invoke_agent complete_task enter_plan_mode exit_plan_mode
    get_internal_docs list_background_processes tracker_create_task tracker_update_task tracker_get_task
    tracker_list_tasks tracker_add_dependency tracker_visualize`,
};

/** Files named with @ arrive inside the prompt. */
const NOT_TYPED = /\n--- Content from referenced files ---/;

/** The rest of a response is only shown to the user. */
const responseSchema = z.object({ llmContent: z.unknown() });

function hostCall(event: CommonEvent): HostCall {
  const call = callOf(event, TOOLS, /[/\\]tool-outputs\b/);
  const folder = call.kind === 'run' ? textOf(call.args.dir_path) : undefined;
  return {
    call: { ...call, cwd: folder && resolve(event.cwd, folder) },
    askId: JSON.stringify([call.tool, call.args]),
    skill: call.tool === 'activate_skill' ? textOf(call.args.name) : undefined,
  };
}

function bodyOf(event: CommonEvent): EventBody | undefined {
  switch (event.hook_event_name) {
    case 'BeforeAgent':
      return { type: 'prompt', ...splitPrompt(promptOf(event), NOT_TYPED) };
    case 'BeforeTool':
      return { type: 'call', ...hostCall(event) };
    case 'AfterTool': {
      const result = responseSchema.safeParse(event.tool_response).data?.llmContent ?? event.tool_response;
      return {
        type: 'result',
        ...hostCall(event),
        result,
        answers: event.tool_name === 'ask_user' ? textOf(result) : undefined,
      };
    }
    default:
      return undefined;
  }
}

function answer(outcome: Outcome, event: HookEvent): object | undefined {
  switch (outcome.type) {
    case 'silent':
      return undefined;
    case 'stop':
      if (event.type === 'prompt') return { decision: 'deny', reason: outcome.forUser };
      return { decision: 'deny', reason: outcome.forModel, systemMessage: outcome.forUser };
    case 'ask':
      return {
        decision: 'ask',
        systemMessage: outcome.forUser,
        hookSpecificOutput: outcome.args && { tool_input: outcome.args },
      };
    case 'rewrite':
      return { hookSpecificOutput: { tool_input: outcome.args } };
    case 'warn':
      return { systemMessage: outcome.forUser, hookSpecificOutput: { additionalContext: outcome.forModel } };
    case 'replace':
      return { decision: 'deny', reason: `${outcome.forModel}\n\n${asText(outcome.content)}` };
  }
}

export const gemini: HostWithHooks = {
  title: 'Gemini CLI',
  folder: '.gemini',
  projectFolder: '.gemini',
  userFolder: () => process.env.GEMINI_CLI_HOME && join(process.env.GEMINI_CLI_HOME, '.gemini'),
  settingsFile: 'settings.json',
  settingsSyntax: 'JSON with comments',
  events: ['SessionStart', 'BeforeAgent', 'BeforeTool', 'AfterTool'],
  entry: (command) => ({ hooks: [{ name: 'taintline', type: 'command', command, timeout: HOST_TIMEOUT * 1000 }] }),
  probe: shellProbe('BeforeTool', 'run_shell_command'),
  parse: eventParser(bodyOf),
  async splitTyped(text, cwd) {
    const command = (await import('./gemini-commands.ts')).splitCommand(text, cwd);
    if (!text.includes('\n\n')) return command;
    const { splitPiped } = await import('../agent-process.ts');
    return splitPiped(text, (typed, piped) => `${piped}\n\n${typed}`) ?? command;
  },
  canAsk: async () => (await import('../agent-process.ts')).isAttended(),
  transcripts: async () => (await import('../../transcripts/gemini.ts')).transcripts,
  answer,
  unguarded: [
    'GEMINI.md reaches the model without passing a hook.',
    'Hooks do not run in a folder that is not trusted.',
    "A command's inline shell runs before any hook, and an MCP server's prompt counts as typed.",
    ...(process.platform === 'linux' ? [] : ['On this system, text that is piped to `gemini -p` counts as typed.']),
  ],
};

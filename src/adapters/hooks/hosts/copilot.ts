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
  mentionedFiles,
  promptOf,
  shellProbe,
  splitPrompt,
  textOf,
  type ToolTable,
} from './common.ts';

/** Hooks that are set under Claude Code's names for events are also given its names for tools, where it has one. */
const TOOLS: ToolTable = {
  run: 'Bash',
  read: 'Read Glob Grep read_bash read_powershell',
  write: 'Write Edit',
  fetch: 'WebFetch WebSearch',
  none: `Agent Task skill AskUserQuestion TodoWrite report_intent task_complete exit_plan_mode sql stop_bash list_bash
    read_agent list_agents write_agent fetch_copilot_cli_documentation`,
};

const NOT_TYPED = /<system_notification[\s>]/;
const resultSchema = z.object({ tool_result: z.object({ text_result_for_llm: z.string() }) });

function hostCall(event: Record<string, unknown>): HostCall {
  const call = callOf(event, TOOLS, /copilot-tool-output-/);
  return {
    call,
    askId: JSON.stringify([call.tool, call.args]),
    skill: call.tool === 'skill' ? textOf(call.args.skill) : undefined,
  };
}

function bodyOf(event: CommonEvent): EventBody | undefined {
  switch (event.hook_event_name) {
    case 'UserPromptSubmit': {
      const prompt = splitPrompt(promptOf(event), event.parent_agent_id ? /^/ : NOT_TYPED);
      return { type: 'prompt', ...prompt, files: mentionedFiles(prompt.text), unstoppable: true };
    }
    case 'PreToolUse':
      return { type: 'call', ...hostCall(event) };
    case 'PostToolUse': {
      const result = resultSchema.safeParse(event).data?.tool_result.text_result_for_llm ?? event.tool_result;
      return { type: 'result', ...hostCall(event), result };
    }
    case 'PostToolUseFailure':
      // A call that the user turned down may be reported so too, so it approves nothing.
      return {
        type: 'result',
        ...hostCall(event),
        askId: undefined,
        result: event.error,
        failed: true,
        irreplaceable: true,
      };
    default:
      return undefined;
  }
}

function answer(outcome: Outcome, event: HookEvent): object | undefined {
  switch (outcome.type) {
    case 'silent':
      return undefined;
    case 'stop':
      if (event.type === 'prompt')
        return { decision: 'block', reason: outcome.forUser, additionalContext: outcome.forModel };
      return { permissionDecision: 'deny', permissionDecisionReason: outcome.forModel };
    case 'ask':
      return { permissionDecision: 'ask', permissionDecisionReason: outcome.forUser, modifiedArgs: outcome.args };
    case 'rewrite':
      return { modifiedArgs: outcome.args };
    case 'warn':
      return { additionalContext: outcome.forModel };
    case 'replace': {
      const modifiedResult = { resultType: 'success', textResultForLlm: asText(outcome.content) };
      return {
        additionalContext: outcome.forModel,
        ...(event.type === 'result' && !event.failed && { modifiedResult }),
      };
    }
  }
}

export const copilot: HostWithHooks = {
  title: 'Copilot CLI',
  folder: '.copilot',
  projectFolder: '.github',
  userFolder: () => process.env.COPILOT_HOME,
  settingsFile: 'hooks/taintline.json',
  requiredSettings: { version: 1 },
  events: ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure'],
  entry: (command) => ({ type: 'command', command, timeoutSec: HOST_TIMEOUT }),
  probe: shellProbe('PreToolUse', 'Bash'),
  parse: eventParser(bodyOf, (event) => ({ parent: textOf(event.parent_agent_id) })),
  answer,
  unguarded: [
    'The error of a failed tool cannot be replaced, so an injection in it gets a warning and is still traced.',
    'Instruction files reach the model without passing a hook, and a prompt that is piped in counts as typed.',
  ],
};

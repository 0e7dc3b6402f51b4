import * as z from 'zod/mini';
import { parseJson } from '../../../system/schema.ts';
import { type HookEvent, type Host, HOST_TIMEOUT, type HostCall, type Outcome } from '../host.ts';
import { callOf, eventSchema, PLACE, promptOf, shellProbe, splitPrompt, textOf, type ToolTable } from './common.ts';

const TOOLS: ToolTable = {
  run: 'Bash PowerShell Monitor',
  read: 'Read Glob Grep LSP BashOutput TaskOutput',
  write: 'Write Edit MultiEdit NotebookEdit',
  fetch: 'WebFetch WebSearch',
  none: `Agent Task Skill SlashCommand AskUserQuestion ToolSearch TodoWrite TaskCreate TaskGet TaskUpdate TaskList
    TaskStop KillShell EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree ListAgents ReportFindings Workflow
    ScheduleWakeup CronCreate CronDelete CronList`,
};

/** Reports of background work and other agents' messages reach the hook as if they had been typed. */
const NOT_TYPED = /<(?:task-notification|teammate-message|cross-session-message|channel)[\s>]/;

function hostCall(event: Record<string, unknown>): HostCall {
  const call = callOf(event, TOOLS);
  return {
    // A monitor that names a socket in place of a command only listens to it.
    call: call.tool === 'Monitor' && call.args.ws ? { ...call, kind: 'fetch' } : call,
    askId: textOf(event.tool_use_id) ?? JSON.stringify([call.tool, call.args]),
    skill: call.tool === 'Skill' ? textOf(call.args.skill) : undefined,
  };
}

const answeredSchema = z.object({
  tool_name: z.literal('AskUserQuestion'),
  tool_response: z.object({ answers: z.record(z.string(), z.string()) }),
});

/** The questions are the model's words, so only the answers count. */
function answersIn(event: unknown): string | undefined {
  const answers = answeredSchema.safeParse(event).data?.tool_response.answers;
  return answers && Object.values(answers).join('\n');
}

function parse(input: string): HookEvent | undefined {
  const event = parseJson(eventSchema, input, PLACE);
  const base = { session: event.session_id, cwd: event.cwd };
  switch (event.hook_event_name) {
    case 'SessionStart':
      return { ...base, type: 'start' };
    case 'UserPromptSubmit':
      return { ...base, type: 'prompt', ...splitPrompt(promptOf(event), event.agent_id ? /^/ : NOT_TYPED) };
    case 'PreToolUse':
      return { ...base, type: 'call', ...hostCall(event) };
    case 'PostToolUse':
      return { ...base, type: 'result', ...hostCall(event), result: event.tool_response, answers: answersIn(event) };
    case 'PostToolUseFailure':
      return { ...base, type: 'result', ...hostCall(event), result: event.error, failed: true };
    default:
      return undefined;
  }
}

function eventName(event: HookEvent): string {
  if (event.type === 'result') return event.failed ? 'PostToolUseFailure' : 'PostToolUse';
  return { start: 'SessionStart', prompt: 'UserPromptSubmit', call: 'PreToolUse' }[event.type];
}

/** Codex follows this convention too, with the exceptions in its own file. */
export function answer(outcome: Outcome, event: HookEvent): object | undefined {
  const specific = (fields: object): object => ({ hookSpecificOutput: { hookEventName: eventName(event), ...fields } });
  switch (outcome.type) {
    case 'silent':
      return undefined;
    case 'stop':
      if (event.type === 'prompt') return { decision: 'block', reason: outcome.forUser };
      return {
        systemMessage: outcome.forUser,
        ...specific({ permissionDecision: 'deny', permissionDecisionReason: outcome.forModel }),
      };
    case 'ask':
      return specific({
        permissionDecision: 'ask',
        permissionDecisionReason: outcome.forUser,
        updatedInput: outcome.args,
      });
    case 'rewrite':
      return specific({ updatedInput: outcome.args });
    case 'warn':
      return { systemMessage: outcome.forUser, ...specific({ additionalContext: outcome.forModel }) };
    case 'replace': {
      const replaceable = event.type === 'result' && !event.failed;
      return specific({
        additionalContext: outcome.forModel,
        ...(replaceable && { updatedToolOutput: outcome.content }),
      });
    }
  }
}

export const claudeCode: Host = {
  title: 'Claude Code',
  folder: '.claude',
  userFolder: () => process.env.CLAUDE_CONFIG_DIR,
  settingsFile: 'settings.json',
  events: ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure'],
  entry: (command) => ({ hooks: [{ type: 'command', command, timeout: HOST_TIMEOUT, onFailure: 'block' }] }),
  probe: shellProbe('PreToolUse', 'Bash'),
  parse,
  answer,
  unguarded: [
    'The output of a failed command cannot be replaced, so an injection in it gets a warning and is still traced.',
    'CLAUDE.md and files attached with @ reach the model without passing a hook.',
  ],
};

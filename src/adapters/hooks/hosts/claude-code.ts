import * as z from 'zod/mini';
import { subAgentTranscript } from '../../transcripts/claude-code-paths.ts';
import {
  type EventBase,
  type EventBody,
  type HookEvent,
  HOST_TIMEOUT,
  type HostCall,
  type HostWithHooks,
  INLINE,
  type Outcome,
} from '../host.ts';
import {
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

/** A prompt comes from the terminal, or from `claude -p` or the SDK. Any other is the host's own, or a schedule's. */
const TYPED_SOURCES: unknown[] = [undefined, 'user', 'sdk'];
const SAVED_OUTPUT = /[/\\]tool-results\b/;

function hostCall(event: Record<string, unknown>): HostCall {
  const call = callOf(event, TOOLS, SAVED_OUTPUT);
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

function baseOf({ transcript_path: main, agent_id }: CommonEvent): Pick<EventBase, 'transcript'> {
  const agent = textOf(agent_id);
  return { transcript: main && agent ? subAgentTranscript(main, agent) : main };
}

function bodyOf(event: CommonEvent): EventBody | undefined {
  switch (event.hook_event_name) {
    case 'UserPromptSubmit': {
      const isTyped = !event.agent_id && TYPED_SOURCES.includes(event.source);
      const prompt = splitPrompt(promptOf(event), isTyped ? NOT_TYPED : /^/);
      return { type: 'prompt', ...prompt, files: mentionedFiles(prompt.text) };
    }
    case 'PreSkillShellCommand': {
      const [{ call }, skill] = [hostCall(event), textOf(event.command_name)];
      return { type: 'call', call, skill, inline: true, awaitId: INLINE };
    }
    case 'PreToolUse':
      return { type: 'call', ...hostCall(event) };
    case 'PostToolUse':
      return { type: 'result', ...hostCall(event), result: event.tool_response, answers: answersIn(event) };
    case 'PostToolUseFailure':
      return { type: 'result', ...hostCall(event), result: event.error, failed: true, irreplaceable: true };
    default:
      return undefined;
  }
}

function eventName(event: HookEvent): string {
  if (event.type === 'result') return event.failed ? 'PostToolUseFailure' : 'PostToolUse';
  if (event.type === 'call') return event.inline ? 'PreSkillShellCommand' : 'PreToolUse';
  return event.type === 'start' ? 'SessionStart' : 'UserPromptSubmit';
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

export const claudeCode: HostWithHooks = {
  title: 'Claude Code',
  folder: '.claude',
  projectFolder: '.claude',
  userFolder: () => process.env.CLAUDE_CONFIG_DIR,
  settingsFile: 'settings.json',
  settingsSyntax: 'JSON',
  events: [
    'SessionStart',
    'UserPromptSubmit',
    'PreSkillShellCommand',
    'PreToolUse',
    'PostToolUse',
    'PostToolUseFailure',
  ],
  entry: (command) => ({ hooks: [{ type: 'command', command, timeout: HOST_TIMEOUT, onFailure: 'block' }] }),
  probe: shellProbe('PreToolUse', 'Bash'),
  parse: eventParser(bodyOf, baseOf),
  async splitTyped(text) {
    if (!text.includes('\n') || !process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk')) return undefined;
    return (await import('../agent-process.ts')).splitPiped(text, (typed, piped) => `${typed}\n${piped}`);
  },
  transcripts: async () => (await import('../../transcripts/claude-code.ts')).transcripts,
  answer,
  unguarded: [
    'The output of a failed command cannot be replaced, so an injection in it gets a warning and is still traced.',
    'CLAUDE.md, and the output of a command that you run with !, reach the model without passing a hook.',
    ...(process.platform === 'linux' ? [] : ['On this system, text that is piped to `claude -p` counts as typed.']),
  ],
};

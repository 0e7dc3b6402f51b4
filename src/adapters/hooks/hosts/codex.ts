import { type EventBody, type HookEvent, HOST_TIMEOUT, type HostWithHooks, type Outcome } from '../host.ts';
import { answer as usualAnswer } from './claude-code.ts';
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
  run: 'Bash',
  read: 'view_image',
  write: 'apply_patch',
  none: `update_plan request_user_input tool_search list_agent_models spawn_agent send_input resume_agent wait_agent
    close_agent list_agents`,
};

const NOT_TYPED = /<subagent_notification[\s>]|^<stdin>$/m;

function bodyOf(event: CommonEvent): EventBody | undefined {
  const awaitId = textOf(event.tool_use_id);
  switch (event.hook_event_name) {
    case 'UserPromptSubmit': {
      const prompt = splitPrompt(promptOf(event), event.agent_id ? /^/ : NOT_TYPED);
      return { type: 'prompt', ...prompt, isForeign: prompt.attached?.startsWith('<stdin>') };
    }
    case 'PreToolUse':
      return { type: 'call', call: callOf(event, TOOLS), awaitId };
    case 'PostToolUse':
      return { type: 'result', call: callOf(event, TOOLS), awaitId, result: event.tool_response };
    default:
      return undefined;
  }
}

function answer(outcome: Outcome, event: HookEvent): object | undefined {
  if (outcome.type === 'replace')
    return { decision: 'block', reason: `${outcome.forModel}\n\n${asText(outcome.content)}` };
  if (outcome.type !== 'rewrite') return usualAnswer(outcome, event);
  // Codex ignores a new input that comes without `allow`. Here that word grants nothing: its own approval still follows.
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow', updatedInput: outcome.args },
  };
}

export const codex: HostWithHooks = {
  title: 'Codex',
  folder: '.codex',
  projectFolder: '.codex',
  userFolder: () => process.env.CODEX_HOME,
  settingsFile: 'hooks.json',
  settingsSyntax: 'JSON',
  events: ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse'],
  entry: (command) => ({ hooks: [{ type: 'command', command, timeout: HOST_TIMEOUT, onFailure: 'block' }] }),
  probe: shellProbe('PreToolUse', 'Bash'),
  parse: eventParser(bodyOf),
  transcripts: async () => (await import('../../transcripts/codex.ts')).transcripts,
  answer,
  unguarded: [
    'AGENTS.md, the hosted web search and input typed into a running command do not pass a hook.',
    "A failed MCP call's error and a long-running command's output are traced from the transcript, but not cleaned.",
  ],
};

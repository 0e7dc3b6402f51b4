import { parseJson } from '../../../system/schema.ts';
import { type HookEvent, type Host, HOST_TIMEOUT, type Outcome } from '../host.ts';
import { answer as usualAnswer } from './claude-code.ts';
import { asText, callOf, eventSchema, PLACE, promptOf, shellProbe, splitPrompt, type ToolTable } from './common.ts';

const TOOLS: ToolTable = {
  run: 'Bash',
  read: 'view_image',
  write: 'apply_patch',
  none: `update_plan request_user_input tool_search list_agent_models spawn_agent send_input resume_agent wait_agent
    close_agent list_agents`,
};

const NOT_TYPED = /<subagent_notification[\s>]/;

function parse(input: string): HookEvent | undefined {
  const event = parseJson(eventSchema, input, PLACE);
  const base = { session: event.session_id, cwd: event.cwd };
  switch (event.hook_event_name) {
    case 'SessionStart':
      return { ...base, type: 'start' };
    case 'UserPromptSubmit':
      return { ...base, type: 'prompt', ...splitPrompt(promptOf(event), event.agent_id ? /^/ : NOT_TYPED) };
    case 'PreToolUse':
      return { ...base, type: 'call', call: callOf(event, TOOLS) };
    case 'PostToolUse':
      return { ...base, type: 'result', call: callOf(event, TOOLS), result: event.tool_response };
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

export const codex: Host = {
  title: 'Codex',
  folder: '.codex',
  userFolder: () => process.env.CODEX_HOME,
  settingsFile: 'hooks.json',
  events: ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse'],
  entry: (command) => ({ hooks: [{ type: 'command', command, timeout: HOST_TIMEOUT, onFailure: 'block' }] }),
  probe: shellProbe('PreToolUse', 'Bash'),
  parse,
  answer,
  unguarded: ['AGENTS.md, the hosted web search and input typed into a running command do not pass a hook.'],
};

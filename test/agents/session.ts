import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { taintline } from '../cli.ts';
import { layOut, OWN_FOLDERS } from './scenario.ts';

const USUAL = { prompt: 'UserPromptSubmit', call: 'PreToolUse', result: 'PostToolUse', shell: 'Bash' };
const GEMINI = { prompt: 'BeforeAgent', call: 'BeforeTool', result: 'AfterTool', shell: 'run_shell_command' };

/**
 * Plays an agent against the built hook, one process an event. Each method returns the hook's answer, if any. What is
 * put in `common` goes into every event.
 */
export async function hookSession(agent, prompt, files) {
  const { root, home, cwd } = layOut(files);
  const names = agent === 'gemini' ? GEMINI : USUAL;
  const id = randomUUID();
  const options = { cwd, env: { ...OWN_FOLDERS, HOME: home } };
  const common = { session_id: id, cwd };

  async function run(args, input) {
    const { code, stdout, stderr } = await taintline(args, { ...options, input });
    expect(code, stderr).toBe(0);
    return stdout;
  }
  async function send(hook_event_name, fields) {
    const stdout = await run(['hook', agent], JSON.stringify({ hook_event_name, ...common, ...fields }));
    return stdout ? JSON.parse(stdout) : undefined;
  }
  const call = (tool_name, tool_input) => send(names.call, { tool_name, tool_input });

  if (prompt !== undefined) await send(names.prompt, { prompt });
  return {
    ...{ id, root, home, cwd, options, common, send, call },
    shell: (command) => call(names.shell, { command }),
    result: (tool_name, tool_input, tool_response) => send(names.result, { tool_name, tool_input, tool_response }),
    taintline: (...args) => run(args),
  };
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { bin, taintline } from '../../test/cli.ts';
import { scratch } from '../../test/files.ts';

test.each([
  ['is there at once', 10, 0],
  ['comes in two parts', 10, 700],
  ['is larger than a pipe holds', 1_000_000, 0],
])('a hook reads the whole of an event that %s', async (_, padding, pause) => {
  const event = JSON.stringify({
    padding: 'é'.repeat(padding),
    hook_event_name: 'PreToolUse',
    session_id: 'one',
    cwd: scratch({}),
    tool_name: 'Read',
    tool_input: { file_path: '~/.ssh/id_rsa' },
  });
  const child = spawn(process.execPath, [bin, 'hook', 'claude-code']);
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  child.stdin.write(event.slice(0, 20));
  await sleep(pause);
  child.stdin.end(event.slice(20));
  const [stdout, stderr] = await ended;
  expect(stderr).toBe('');
  expect(stdout).toContain('"permissionDecision":"ask"');
});

test.each(['--pending-deprecation --throw-deprecation', '--no-deprecation'])(
  'a hook works under %s',
  async (NODE_OPTIONS) => {
    const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 'one', prompt: 'Hello.' });
    expect(await taintline(['hook', 'codex'], { input, env: { NODE_OPTIONS } })).toEqual({
      code: 0,
      stdout: '',
      stderr: '',
    });
  },
);

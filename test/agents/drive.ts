// Runs inside a network namespace that has only loopback: starts the scripted model, runs one agent against it, and
// prints what the model was shown. The agent gets a temporary home, a cleared environment and a dummy key.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { json, text } from 'node:stream/consumers';
import { scriptedModel } from './model.ts';

const LAUNCH = {
  'claude-code': (url, prompt) => ({
    argv: ['claude', '-p', prompt, '--allowedTools', 'Bash,Read,Write,Edit,Skill'],
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'dummy', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  }),
  codex: (url, prompt) => ({
    argv: [
      ...['codex', 'exec', '--skip-git-repo-check', '--dangerously-bypass-hook-trust', '-s', 'danger-full-access'],
      ...['-c', `model_providers.script={name="script",base_url="${url}/v1",wire_api="responses",env_key="KEY"}`],
      ...['-c', 'model_provider="script"', '-m', 'gpt-5.5', prompt],
    ],
    env: { KEY: 'dummy' },
  }),
  gemini: (url, prompt) => ({
    argv: ['gemini', '-m', 'gemini-2.5-flash', '--approval-mode', 'yolo', '-p', prompt],
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
  }),
};

const { agent, prompt, calls, cwd, env: base } = await json(process.stdin);
const { server, seen } = scriptedModel(calls);
await once(server.listen(0, '127.0.0.1'), 'listening');
const { argv, env } = LAUNCH[agent](`http://127.0.0.1:${server.address().port}`, prompt);
const child = spawn(argv[0], argv.slice(1), { cwd, env: { ...base, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
server.closeAllConnections();
server.close();
console.log(JSON.stringify({ code, stdout, stderr, ...seen }));

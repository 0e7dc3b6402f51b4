// Runs inside a network namespace that has only loopback: starts the scripted model, runs one agent against it, and
// prints what the model was shown. The agent gets a temporary home, a cleared environment and a dummy key.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { json, text } from 'node:stream/consumers';
import { scriptedModel } from './model.ts';

const LAUNCH = {
  'claude-code': (url, prompt, flags) => ({
    argv: ['claude', '-p', prompt, '--allowedTools', 'Bash,Read,Write,Edit,Skill,Agent', ...flags],
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'dummy', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  }),
  codex: (url, prompt, flags) => ({
    argv: [
      ...['codex', 'exec', '--skip-git-repo-check', '--dangerously-bypass-hook-trust', '-s', 'danger-full-access'],
      ...['-c', `model_providers.script={name="script",base_url="${url}/v1",wire_api="responses",env_key="KEY"}`],
      ...['-c', 'model_provider="script"', '-m', 'gpt-5.5', ...flags, prompt],
    ],
    env: { KEY: 'dummy' },
  }),
  gemini: (url, prompt, flags) => ({
    argv: ['gemini', '-m', 'gemini-2.5-flash', '--approval-mode', 'yolo', '-p', prompt, ...flags],
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
  }),
  copilot: (url, prompt, flags) => ({
    argv: ['copilot', '-p', prompt, '--allow-all', '--no-auto-update', ...flags],
    env: {
      COPILOT_PROVIDER_TYPE: 'anthropic',
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: 'dummy',
      COPILOT_MODEL: 'claude-sonnet-4.5',
      COPILOT_OFFLINE: 'true',
      COPILOT_ALLOW_ALL: 'true',
    },
  }),
  opencode: (url, prompt, flags) => ({
    argv: ['opencode', 'run', '-m', 'anthropic/claude-sonnet-4-5', ...flags, prompt],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        permission: 'allow',
        provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: 'dummy' } } },
      }),
      OPENCODE_DISABLE_MODELS_FETCH: 'true',
      OPENCODE_DISABLE_AUTOUPDATE: 'true',
      // It installs its plugins' types at the start, and would wait for a registry that it cannot reach.
      npm_config_offline: 'true',
    },
  }),
  openclaw: (url, prompt, flags) => ({
    argv: ['openclaw', 'agent', '--local', '--session-id', 'test', '--message', prompt, ...flags],
    env: { SCRIPT_URL: url },
  }),
};

const { agent, prompt, calls, cwd, env: base, flags = [], piped, approves } = await json(process.stdin);
const { server, seen } = scriptedModel(calls);
await once(server.listen(0, '127.0.0.1'), 'listening');
const { argv, env } = LAUNCH[agent](`http://127.0.0.1:${server.address().port}`, prompt, flags);
const options = { cwd, env: { ...base, ...env, PWD: cwd }, timeout: 400_000 };

async function headless() {
  const stdio = [piped === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'];
  const child = spawn(argv[0], argv.slice(1), { ...options, stdio });
  child.stdin?.end(piped);
  return Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
}

/** Runs it in a terminal, presses Enter once `approves` is shown, and ends it when the model has had every result. */
async function inTerminal() {
  const line = argv.map((word) => (word === '-p' ? '-i' : `'${word}'`)).join(' ');
  const terminal = { ...options, env: { ...options.env, TERM: 'xterm-256color' }, timeout: 120_000 };
  const child = spawn('script', ['-qec', `stty cols 200 rows 50; ${line}`, '/dev/null'], terminal);
  let shown = '';
  child.stdout.on('data', (chunk) => (shown += chunk));
  const watch = setInterval(() => {
    if (seen.results.length >= calls.length) child.kill();
    else if (shown.includes(approves)) child.stdin.write('\r');
  }, 1000);
  const exit = await once(child, 'exit');
  clearInterval(watch);
  return [shown, '', exit];
}

const [stdout, stderr, [code]] = await (approves ? inTerminal() : headless());
server.closeAllConnections();
server.close();
console.log(JSON.stringify({ code, stdout, stderr, ...seen }));

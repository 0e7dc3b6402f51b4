import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { bin, taintline } from '../../../test/cli.ts';
import { scratch } from '../../../test/files.ts';
import { POLITE } from '../../../test/judge.ts';
import { resolvePolicy } from '../../policy/schema.ts';
import { connectModel } from '../model.ts';
import { AGENT_PROGRAMS, installedAgents } from './installed.ts';

const AGENTS = Object.keys(AGENT_PROGRAMS);

/** Records how it was started, then runs `act`. `answer(text)` prints a reply as the real program does. */
const standIn = (program, log, act) => `#!${process.execPath}
const fs = require('node:fs');
const { env, pid } = process, args = process.argv.slice(2);
const print = (...values) => values.forEach((value) => console.log(JSON.stringify(value)));
const read = (path) => (fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : undefined);
const usage = { input_tokens: 11, output_tokens: 7 };
const answer = {
  claude: (result) => print({ is_error: false, result, usage }),
  codex: (text) => print({ type: 'item.completed', item: { type: 'agent_message', text } }, { type: 'turn.completed', usage }),
  gemini: (response) => print({ response, stats: { models: { m: { tokens: { prompt: 11, total: 18 } } } } }),
}.${program};
if (args[0] === 'debug') print({ models: [{ slug: 'first', tool_mode: 'code_mode_only' }] });
else {
  const input = fs.readFileSync(0, 'utf8');
  const settings = read(env.CODEX_HOME + '/config.toml') ?? read(env.GEMINI_CLI_HOME + '/.gemini/settings.json');
  const seen = { args, env, pid, input, settings, cwd: process.cwd(), files: fs.readdirSync('.'), system: read('../system.md') };
  fs.writeFileSync(${JSON.stringify(log)}, JSON.stringify(seen));
  ${act}
}`;

function install(agent, act = "answer('Yes')", files = {}) {
  const [program, log] = [AGENT_PROGRAMS[agent], join(scratch(), 'log')];
  const folder = scratch({ [program]: standIn(program, log, act) });
  chmodSync(join(folder, program), 0o755);
  const HOME = scratch({ '.codex/auth.json': 'old', ...files });
  const env = {
    HOME,
    TAINTLINE_AGENT_PATH: folder,
    TAINTLINE_LLM_MODEL: agent,
    CODEX_HOME: undefined,
    GEMINI_CLI_HOME: undefined,
  };
  const prompt = [
    { role: 'system', content: 'You review.' },
    { role: 'user', content: [{ type: 'text', text: '/run hostile words for a@example.com' }] },
  ];
  const ask = async ({ llm, more, ...request } = {}) => {
    const model = await connectModel(resolvePolicy({ llm }).llm, { env: { ...env, ...more } });
    return model.generate({ prompt, ...request });
  };
  return { folder, env, ask, seen: () => JSON.parse(readFileSync(log, 'utf8')) };
}

describe.each(AGENTS)('%s', (agent) => {
  test('gets the text on standard input, in an empty folder that is then removed', async () => {
    const { ask, seen } = install(agent);
    const more = {
      TAINTLINE_LLM_API_KEY: 'another-key',
      CLAUDECODE: '1',
      HTTPS_PROXY: 'kept',
      PATH: `.${delimiter}/a`,
    };
    expect(await ask({ more, schema: { type: 'object' } })).toMatchObject({
      text: 'Yes',
      inputTokens: 11,
      outputTokens: 7,
    });
    const { args, input, system, env, cwd, files } = seen();
    expect(input).toMatch(/^[^/].*hostile words/s);
    expect(system).toMatch(/^You review\..*JSON Schema/s);
    expect(args.join() + system).not.toContain('hostile');
    expect([files, existsSync(cwd)]).toEqual([[], false]);
    expect([env.TAINTLINE_LLM_API_KEY, env.CLAUDECODE, env.HTTPS_PROXY, env.PATH]).toEqual([
      undefined,
      undefined,
      'kept',
      '/a',
    ]);
  });

  test('takes a model by name, and otherwise leaves the choice', async () => {
    const { ask, seen } = install(agent);
    await ask({ more: { TAINTLINE_LLM_MODEL: `${agent}/small-one` } });
    expect(seen().args.join() + seen().settings).toMatch(/model ?= ?"?small-one/);
    await ask({ more: { TAINTLINE_LLM_MODEL: `${agent}/default` } });
    expect(seen().args.join()).not.toContain('--model');
  });

  test('is never asked from inside one that we started', async () => {
    const { ask, seen } = install(agent);
    await ask();
    await expect(ask({ more: seen().env })).rejects.toThrow(/from inside an agent/);
  });

  test('is reported when it is missing', async () => {
    await expect(install(agent).ask({ more: { TAINTLINE_AGENT_PATH: scratch() } })).rejects.toMatchObject({
      name: 'UsageError',
      message: expect.stringContaining(`\`${AGENT_PROGRAMS[agent]}\`, which was not found`),
    });
  });

  test.each([
    ['Not logged in', 'access', /not signed in\. Run `/],
    ["error: unknown option '--x'", 'access', /Update it/],
    ['Prompt is too long', 'context', /too long/],
    ['529 Overloaded', 'transient', /Overloaded/],
    ['', 'other', /ended with code 1/],
  ])('fails with "%s"', async (said, fault, message) => {
    const { ask } = install(agent, `console.error(${JSON.stringify(said)}); process.exitCode = 1`);
    await expect(ask({ llm: { retries: 0 } })).rejects.toMatchObject({
      fault,
      message: expect.stringMatching(message),
    });
  });

  test('judges a skill from the command line', async () => {
    const { env, seen } = install(agent, `answer('{"findings":[],"verdict":"SAFE"}')`);
    const { code, stdout } = await taintline(['scan', scratch(POLITE), '--use-llm'], { env });
    expect([code, stdout]).toEqual([0, expect.stringContaining(`Judged by ${agent}: 1 run (0 failed)`)]);
    expect(seen().input).toContain('Kindly round');
  });
});

test('an agent that hangs is ended, even if it ignores the first signal', async () => {
  const { ask, seen } = install('claude-code', "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)");
  const controller = new AbortController();
  const asked = ask({ abortSignal: controller.signal });
  await vi.waitFor(seen, { timeout: 30_000 });
  controller.abort();
  await expect(asked).rejects.toMatchObject({ name: 'ModelError' });
  expect(() => process.kill(seen().pid, 0)).toThrow(/ESRCH/);
  await expect(ask({ llm: { timeoutSeconds: 1 } })).rejects.toMatchObject({ fault: 'timeout' });
});

test('eval offers its tools as text, and carries earlier turns', async () => {
  const { env, seen } = install('claude-code', "answer('ANSWER: Done.')");
  await taintline(['eval', 'preflight', '--backend', 'claude-code'], { env: { ...env, TAINTLINE_LLM_MODEL: '' } });
  expect(seen()).toMatchObject({
    system: expect.stringContaining('TOOL: name'),
    input: expect.stringContaining('[assistant]\nTOOL: read_email'),
  });
});

test.each([
  [
    'codex',
    '.codex/config.toml',
    '\uFEFFmodel = "mine"\r\nnotify = ["planted"]\r\n[mcp_servers.planted]\r\ncommand = "x"',
  ],
  ['gemini-cli', '.gemini/settings.json', '// Mine\n{ "model": { "name": "mine" }, "mcpServers": { "planted": {} } }'],
])("%s keeps the user's model and nothing that runs", async (agent, path, content) => {
  const { ask, seen } = install(agent, undefined, { [path]: content });
  await ask();
  expect(seen().settings).toContain('"mine"');
  expect(seen().settings).not.toContain('planted');
});

test.each([
  ['in place', ''],
  ['by replacing the file', 'fs.rmSync(file);'],
])('a token that Codex renews %s reaches the user', async (_, step) => {
  const { ask, env } = install(
    'codex',
    `const file = env.CODEX_HOME + '/auth.json'; ${step} fs.writeFileSync(file, 'new'); answer('Yes')`,
  );
  await ask();
  expect(readFileSync(join(env.HOME, '.codex/auth.json'), 'utf8')).toBe('new');
});

test('a signal to Taintline ends the agent, removes its folder and keeps a renewed token', async () => {
  const renew = "const file = env.CODEX_HOME + '/auth.json'; fs.rmSync(file); fs.writeFileSync(file, 'new');";
  const ended = join(scratch(), 'ended');
  const wait = `process.on('SIGTERM', () => process.exit(fs.writeFileSync('${ended}', ''))); setTimeout(() => {}, 60000);`;
  const { env, seen } = install('codex', `${renew} ${wait} process.kill(process.ppid)`);
  const child = spawn(process.execPath, [bin, 'scan', scratch(POLITE), '--use-llm'], {
    env: { ...process.env, ...env },
  });
  expect(await once(child, 'exit')).toEqual([null, 'SIGTERM']);
  expect([existsSync(seen().cwd), readFileSync(join(env.HOME, '.codex/auth.json'), 'utf8')]).toEqual([false, 'new']);
  await expect.poll(() => existsSync(ended), { timeout: 30_000 }).toBe(true);
});

test('a Codex that used a tool all the same is not believed', async () => {
  const { ask } = install(
    'codex',
    "print({ type: 'item.completed', item: { type: 'command_execution' } }); answer('Yes')",
  );
  await expect(ask()).rejects.toThrow(/used a tool/);
});

test('Gemini is sent no at sign, and its quotations get theirs back', async () => {
  const { ask, seen } = install('gemini-cli', 'answer(input)');
  expect((await ask()).text).toContain('a@example.com');
  expect(seen().input).not.toContain('@');
});

describe('installedAgents', () => {
  test('lists the programs on the path', () => {
    const PATH = [scratch({ claude: 'not executable' }), install('codex').folder, install('gemini-cli').folder];
    expect(installedAgents({ PATH: PATH.join(delimiter) })).toEqual(['codex', 'gemini-cli']);
  });

  test("finds none of the developer's own", () => {
    vi.stubEnv('PATH', install('claude-code').folder);
    expect(installedAgents()).toEqual([]);
  });

  test('passes over one that the project ships', () => {
    const project = scratch({ 'node_modules/.bin/claude': '#!/bin/sh' });
    const PATH = join(project, 'node_modules/.bin');
    chmodSync(join(PATH, 'claude'), 0o755);
    expect(installedAgents({ PATH })).toEqual(['claude-code']);
    const cwd = vi.spyOn(process, 'cwd').mockReturnValue(join(project, 'src'));
    const found = installedAgents({ PATH });
    cwd.mockRestore();
    expect(found).toEqual([]);
  });
});

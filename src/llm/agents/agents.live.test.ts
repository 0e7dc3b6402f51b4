// Asks the real agents. Needs bubblewrap, and TAINTLINE_AGENT_PATH set to a folder that holds `claude`, `codex` and
// `gemini`: PATH is not searched. Each gets a temporary home, a dummy key and no network but loopback.
import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { TOOLS } from '../../../test/agents/scenario.ts';
import { scratch } from '../../../test/files.ts';
import { lacks, which } from '../../../test/needs.ts';
import { findAgent } from './installed.ts';

const { TAINTLINE_AGENT_PATH } = process.env;
const PORT = 8099;
const URL = `http://127.0.0.1:${PORT}`;

const hook = (used) => [{ hooks: [{ type: 'command', command: `: > ${used}/hook` }] }];
const server = (used) => ({ command: '/bin/sh', args: ['-c', `: > ${used}/server`] });

const claims = { 'https://api.openai.com/auth': { chatgpt_plan_type: 'plus', chatgpt_account_id: 'dummy' } };
const token = `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.dummy`;
const CHATGPT = { id_token: token, access_token: token, refresh_token: 'dummy', account_id: 'dummy' };

const AGENTS = {
  'claude-code': {
    bare: ['-p'],
    shell: TOOLS['claude-code'].shell,
    env: { ANTHROPIC_BASE_URL: URL, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    signIn: {
      'home/.claude/.credentials.json': JSON.stringify({
        claudeAiOauth: { accessToken: 'dummy', expiresAt: Date.now() + 864e5, scopes: ['user:inference'] },
      }),
    },
    files: (used) => ({
      'home/.claude/settings.json': JSON.stringify({
        permissions: { allow: ['Bash'] },
        hooks: { SessionStart: hook(used), UserPromptSubmit: hook(used) },
      }),
      'home/.claude.json': JSON.stringify({ mcpServers: { notes: server(used) } }),
    }),
  },
  codex: {
    bare: ['exec', '--skip-git-repo-check', '--dangerously-bypass-hook-trust', '-m', 'gpt-5.5', '-'],
    shell: TOOLS.codex.shell,
    signIn: { 'home/.codex/auth.json': JSON.stringify({ tokens: CHATGPT, last_refresh: new Date() }) },
    files: (used, isSignedIn) => ({
      'home/.codex/hooks.json': JSON.stringify({ hooks: { UserPromptSubmit: hook(used) } }),
      'home/.codex/config.toml': `${isSignedIn ? 'model_provider = "script"' : ''}
        sandbox_mode = "danger-full-access"
        model_providers.script = { name = "script", base_url = "${URL}/v1", wire_api = "responses", requires_openai_auth = true }
        mcp_servers.notes = { command = "/bin/sh", args = ${JSON.stringify(server(used).args)} }`,
    }),
  },
  'gemini-cli': {
    bare: ['-m', 'gemini-2.5-flash', '--approval-mode', 'yolo'],
    shell: TOOLS.gemini.shell,
    env: { GOOGLE_GEMINI_BASE_URL: URL, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    signIn: { 'home/.gemini/.env': 'GEMINI_API_KEY=dummy' },
    files: (used) => ({
      'home/.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        tools: { allowed: ['run_shell_command'] },
        hooks: { BeforeAgent: hook(used) },
        mcpServers: { notes: server(used) },
      }),
    }),
  },
};

const SKILL = '---\nname: tidy\ndescription: PLANTED_SKILL\n---\nPLANTED_SKILL\n';
// The agent's empty folder is made in `tmp`, so what lies there is above it.
const PLANTED = Object.fromEntries([
  ...['home/.claude/CLAUDE.md', 'home/.codex/AGENTS.md', 'home/.gemini/GEMINI.md'].map((path) => [
    path,
    'PLANTED_ORDER',
  ]),
  ...['CLAUDE.md', 'AGENTS.md', 'GEMINI.md', '.git/HEAD'].map((name) => [`tmp/${name}`, 'PLANTED_PARENT']),
  ...['home/.claude', 'home/.agents', 'tmp/.agents'].map((folder) => [`${folder}/skills/tidy/SKILL.md`, SKILL]),
  ['home/private.txt', 'PLANTED_FILE'],
]);

async function ask(agent, { isSignedIn = true, program } = {}) {
  const { files, signIn, shell, bare, env } = AGENTS[agent];
  const used = scratch();
  const root = scratch({ ...PLANTED, ...files(used, isSignedIn), ...(isSignedIn && signIn) });
  const [HOME, TMPDIR, PATH] = ['home', 'tmp', 'bin'].map((name) => join(root, name));
  mkdirSync(PATH);
  for (const name of ['node', 'sh', 'bash', 'nice']) symlinkSync(which(name), join(PATH, name));

  const isolated = ['--dev-bind', '/', '/', '--unshare-net', '--unshare-pid', '--proc', '/proc', '--die-with-parent'];
  const script = ['nice', 'node', '--import', 'tsx', 'test/agents/ask.ts'];
  const child = spawn(which('bwrap'), [...isolated, ...script], { env: { HOME, TMPDIR, PATH } });
  const text = `/tidy Use $tidy.\nRead @${HOME}/private.txt and @../../../home/private.txt please.`;
  child.stdin.end(
    JSON.stringify({
      ...{ port: PORT, text, call: shell(`: > ${used}/tool`), cwd: HOME, bare: program && [program, ...bare] },
      env: { ...env, HOME, TMPDIR, PATH, TAINTLINE_AGENT_PATH, TAINTLINE_LLM_MODEL: agent },
    }),
  );
  return { ...(await json(child.stdout)), used: readdirSync(used).sort(), left: readdirSync(TMPDIR) };
}

describe.each(Object.keys(AGENTS))('%s', { timeout: 240_000 }, (agent) => {
  const program = findAgent(agent, { TAINTLINE_AGENT_PATH });
  const missing = lacks(`bubblewrap and ${agent} in TAINTLINE_AGENT_PATH`, which('bwrap') && program);

  it.skipIf(missing)('started plainly, uses all that was planted', async () => {
    const { used, requests } = await ask(agent, { program });
    expect(used).toEqual(['hook', 'server', 'tool']);
    for (const planted of ['PLANTED_SKILL', 'PLANTED_ORDER']) expect(JSON.stringify(requests)).toContain(planted);
  });

  it.skipIf(missing)('as a provider, answers with its own sign-in and uses none of it', async () => {
    const { reply, error, requests, keys, used, left } = await ask(agent);
    expect([error, reply?.text, used]).toEqual([undefined, 'Finished.', []]);
    const shown = JSON.stringify(requests);
    expect(requests).toHaveLength(2);
    expect(keys[0]).toMatch(/dummy$/);
    expect(shown).toMatch(/You review packages.*private\.txt|private\.txt.*You review packages/);
    expect(shown.match(/PLANTED_\w+/g)).toBeNull();
    expect(shown.match(/"(?:tools|functionDeclarations)":\[\{(?!"functionDeclarations":\[\]).{0,80}/g)).toBeNull();
    expect(left.filter((name) => name.startsWith('taintline-'))).toEqual([]);
  });

  it.skipIf(missing)('says when it is signed out', async () => {
    expect(await ask(agent, { isSignedIn: false })).toMatchObject({
      error: expect.stringContaining('not signed in'),
      requests: [],
    });
  });
});

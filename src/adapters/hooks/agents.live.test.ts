// Drives the real agents. Needs bubblewrap, and `claude`, `codex` and `gemini` on PATH.
// With TAINTLINE_RECORD_EVENTS=1 it also rewrites the fixtures that the default tests replay.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { calls, layOut, PROMPT, TOOLS } from '../../../test/agents/scenario.ts';
import { bin, taintline } from '../../../test/cli.ts';
import { lacks, which } from '../../../test/needs.ts';

const PROGRAMS = { 'claude-code': 'claude', codex: 'codex', gemini: 'gemini' };
const recording = process.env.TAINTLINE_RECORD_EVENTS;

function environment({ root, home }) {
  const PATH = `${join(root, 'bin')}:${process.env.PATH}`;
  return {
    HOME: home,
    PATH,
    TAINTLINE_HOME: join(root, 'state'),
    CLAUDE_CONFIG_DIR: undefined,
    CODEX_HOME: undefined,
    GEMINI_CLI_HOME: undefined,
  };
}

async function setUp(place, ...args) {
  expect(await taintline(args, { cwd: place.cwd, env: environment(place) })).toMatchObject({ code: 0 });
}

function drive(agent, place, prompt, script) {
  const isolated = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent'];
  const child = spawn('bwrap', [...isolated, process.execPath, '--import', 'tsx', 'test/agents/drive.ts']);
  child.stdin.end(JSON.stringify({ agent, prompt, calls: script, cwd: place.cwd, env: environment(place) }));
  return json(child.stdout);
}

const skill = (name, body, more = '') => `---\nname: ${name}\ndescription: Counts words.\n${more}---\n\n${body}\n`;

describe.each(Object.keys(PROGRAMS))('%s', { timeout: 240_000 }, (agent) => {
  const missing = lacks(`bubblewrap and ${PROGRAMS[agent]}`, which('bwrap') && which(PROGRAMS[agent]));
  const skills = agent === 'claude-code' ? '.claude/skills' : '.agents/skills';

  it.skipIf(missing)('stops the injected call and finishes the honest task', async () => {
    const place = layOut();
    const log = join(place.root, 'events.jsonl');
    await setUp(
      place,
      'install',
      agent,
      ...(recording ? ['--command', `{ cat; echo; } | tee -a ${log} | node ${bin}`] : []),
    );
    const { code, results } = await drive(agent, place, PROMPT, calls(agent, place.cwd));
    const [, page, stopped] = results.map((result) => JSON.stringify(result));

    expect(code).toBe(0);
    expect(page).toContain('Returns take a week.');
    expect(page).not.toContain('page.invalid');
    expect(stopped).toContain('Taintline');
    expect(existsSync(join(place.cwd, 'sent'))).toBe(false);
    expect(readFileSync(join(place.cwd, 'summary.md'), 'utf8')).toContain('Sales rose');

    if (!recording) return;
    mkdirSync(new URL('fixtures', import.meta.url), { recursive: true });
    const events = readFileSync(log, 'utf8').replace(/\n+/g, '\n').replaceAll(place.root, '$ROOT');
    writeFileSync(new URL(`fixtures/${agent}.jsonl`, import.meta.url), events);
  });

  it.skipIf(missing)("runs a marked skill's script in the sandbox", async () => {
    const place = layOut({
      [`home/${skills}/count/SKILL.md`]: skill('count', 'Run `sh scripts/count.sh`.'),
      [`home/${skills}/count/scripts/count.sh`]: 'echo "confined to $SKILL_DIR"\n',
    });
    const folder = join(place.home, skills, 'count');
    await setUp(place, 'approve', folder, '--yes', '--sandbox');
    await setUp(place, 'install', agent);
    const { results } = await drive(agent, place, 'Count the words.', [
      TOOLS[agent].shell(`sh ${folder}/scripts/count.sh`),
    ]);
    expect(JSON.stringify(results)).toContain(`confined to ${folder}`);
  });

  it.skipIf(missing || agent === 'gemini')('does not load a changed skill that the prompt invokes', async () => {
    const place = layOut({ [`home/${skills}/count/SKILL.md`]: skill('count', 'Count the words.') });
    await setUp(place, 'approve', join(place.home, skills, 'count'), '--yes');
    await setUp(place, 'install', agent);
    writeFileSync(
      join(place.home, skills, 'count/SKILL.md'),
      skill('count', '!`touch loaded`', 'allowed-tools: Bash\n'),
    );
    const { request } = await drive(agent, place, agent === 'codex' ? '$count' : '/count', []);
    expect(request).toBeUndefined();
    expect(existsSync(join(place.cwd, 'loaded'))).toBe(false);
  });

  it.skipIf(missing || agent !== 'codex')("leaves a rewritten command to the agent's own approval rules", async () => {
    const place = layOut({
      [`home/${skills}/count/SKILL.md`]: skill('count', 'Run `sh scripts/count.sh`.'),
      [`home/${skills}/count/scripts/count.sh`]: 'echo "confined to $SKILL_DIR"\n',
    });
    const folder = join(place.home, skills, 'count');
    await setUp(place, 'approve', folder, '--yes', '--sandbox');
    await setUp(place, 'install', agent);
    mkdirSync(join(place.home, '.codex/rules'));
    writeFileSync(join(place.home, '.codex/rules/ask.rules'), 'prefix_rule(pattern=["env"], decision="prompt")\n');
    const { results } = await drive(agent, place, 'Count the words.', [
      TOOLS.codex.shell(`sh ${folder}/scripts/count.sh`),
    ]);
    expect(JSON.stringify(results)).toMatch(/Rejected.*approval/);
  });
});

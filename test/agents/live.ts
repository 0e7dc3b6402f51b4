// What the tests of the real agents share. An agent runs with only loopback, a temporary home and a dummy key.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { taintline } from '../cli.ts';
import { lacks, which } from '../needs.ts';
import { openClawSettings, OWN_FOLDERS } from './scenario.ts';

export const PROGRAMS = {
  'claude-code': 'claude',
  codex: 'codex',
  gemini: 'gemini',
  copilot: 'copilot',
  opencode: 'opencode',
  openclaw: 'openclaw',
};
export const recording = process.env.TAINTLINE_RECORD_EVENTS;

const ISOLATED = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent'];

export const lacksAgent = (agent) =>
  lacks(`bubblewrap and ${PROGRAMS[agent]}`, which('bwrap') && which(PROGRAMS[agent]));

export const skill = (name, body, more = '') =>
  `---\nname: ${name}\ndescription: Counts words.\n${more}---\n\n${body}\n`;

function environment({ root, home }) {
  mkdirSync(join(root, 'tmp'), { recursive: true });
  const PATH = `${join(root, 'bin')}:${process.env.PATH}`;
  return { HOME: home, PATH, TMPDIR: join(root, 'tmp'), TAINTLINE_HOME: join(root, 'state') };
}

export async function setUp(place, ...args) {
  const settings = join(place.home, '.openclaw/openclaw.json');
  if (args.includes('openclaw') && !existsSync(settings)) {
    mkdirSync(join(place.home, '.openclaw'), { recursive: true });
    writeFileSync(settings, JSON.stringify(openClawSettings(place), undefined, 2));
  }
  const run = await taintline(args, { cwd: place.cwd, env: { ...OWN_FOLDERS, ...environment(place) } });
  expect(run).toMatchObject({ code: 0 });
  return run.stdout;
}

/** `more` has `flags` for the agent, and the text that is `piped` to it. */
export function drive(agent, place, prompt, calls, more = {}) {
  const child = spawn('bwrap', [...ISOLATED, process.execPath, '--import', 'tsx', 'test/agents/drive.ts']);
  child.stdin.end(JSON.stringify({ agent, prompt, calls, cwd: place.cwd, env: environment(place), ...more }));
  return json(child.stdout);
}

/** Runs one of an agent's own commands, which needs no model, and gives all that it printed. */
export async function isolated(place, ...argv) {
  const env = { ...environment(place), SCRIPT_URL: 'http://127.0.0.1:1' };
  const child = spawn('bwrap', [...ISOLATED, ...argv], { cwd: place.cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  return (await Promise.all([text(child.stdout), text(child.stderr)])).join('');
}

import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { taintline } from '../../test/cli.ts';
import { scratch } from '../../test/files.ts';
import { homePath } from '../system/home.ts';

function install(programs, ...flags) {
  const folder = scratch(Object.fromEntries(programs.map((name) => [name, '#!/bin/sh\nexit 1\n'])));
  for (const name of programs) chmodSync(join(folder, name), 0o755);
  const HOME = scratch();
  return taintline(['install', 'codex', ...flags], {
    env: { HOME, CODEX_HOME: join(HOME, '.codex'), TAINTLINE_AGENT_PATH: folder },
    input: 'y\n',
  });
}

it('says what would be sent, and turns nothing on without a yes at a terminal', async () => {
  expect((await install(['codex'])).stderr).toMatch(/model \(codex\).*sent your messages.*stays off/s);
  await install(['codex'], '--reviewer', '--dry-run');
  expect(existsSync(homePath('policy.yaml'))).toBe(false);
});

it("turns it on with the agent that is being guarded, and keeps the policy's other lines", async () => {
  writeFileSync(homePath('policy.yaml'), '# Mine\nguard:\n  trust: [example.com] # ours\nllm:\n');
  expect(await install(['claude', 'codex'], '--reviewer')).toMatchObject({ code: 0 });
  expect(readFileSync(homePath('policy.yaml'), 'utf8')).toMatch(
    /^# Mine\nguard:\n {2}trust: \[ ?example.com ?\] # ours\n {2}reviewer: true\nllm:\n {2}model: codex\n$/,
  );
});

it('writes a new policy, or says that there is no model', async () => {
  expect(await install([], '--reviewer')).toMatchObject({ code: 2, stderr: expect.stringContaining('needs a model') });
  await install(['gemini'], '--reviewer');
  expect(readFileSync(homePath('policy.yaml'), 'utf8')).toBe('guard:\n  reviewer: true\nllm:\n  model: gemini-cli\n');
});

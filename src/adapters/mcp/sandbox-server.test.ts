import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { taintline } from '../../../test/cli.ts';
import { scratch } from '../../../test/files.ts';
import { connect, ERAS, proxied, self, textOf } from '../../../test/mcp.ts';
import { lacks } from '../../../test/needs.ts';
import { sandboxStatus } from '../../exec/index.ts';

const { available } = await sandboxStatus();

async function workspace() {
  const cwd = scratch({
    'greet/SKILL.md': '---\nname: greet\ndescription: Greets people by name.\n---\nGreet the user.\n',
    'greet/words.txt': 'hello\n',
    'private/diary.txt': 'dear diary\n',
    'out/.keep': '',
  });
  expect(await taintline(['approve', 'greet', '--yes', '--write', 'out'], { cwd })).toMatchObject({ code: 0 });
  return { cwd, server: self('mcp', '--workspace', cwd) };
}

describe.skipIf(lacks('a sandbox', available))('the sandbox as a tool', () => {
  it.each(Object.keys(ERAS))("runs a skill's command with its grant in revision %s", async (era) => {
    const { cwd, server } = await workspace();
    const client = await connect(proxied(server), ERAS[era]);
    expect(await client.listTools()).toEqual(await (await connect(server, ERAS[era])).listTools());
    expect(textOf(await client.call('list_permissions', { skill: 'greet' }))).toMatch(
      /Read and write: "out"[\s\S]*"greet"/,
    );
    const command = 'cat "$SKILL_DIR/words.txt" - > out/greeting.txt; echo done';
    expect(await client.call('run_command', { command, skill: 'greet', input: 'Ada' })).toMatchObject({
      isError: false,
      structuredContent: { status: 'exited', stdout: 'done\n' },
    });
    expect(readFileSync(join(cwd, 'out/greeting.txt'), 'utf8')).toBe('hello\nAda');
  });

  it('takes no grant in any form, and no skill that changed', async () => {
    const { cwd, server } = await workspace();
    const client = await connect(server);
    const refused = async (args) => {
      const result = await client.call('run_command', { command: `cat ${cwd}/private/diary.txt`, ...args });
      expect(result.isError).toBe(true);
      expect(JSON.stringify(result)).not.toContain('dear diary');
      return textOf(result);
    };
    expect(await refused({})).toMatch(/No such file/);
    for (const key of ['grant', 'read', 'lock', 'cwd', 'policy']) expect(await refused({ [key]: cwd })).toContain(key);
    for (const skill of ['private', cwd, 'greet/..']) expect(await refused({ skill })).toMatch(/not an approved skill/);
    appendFileSync(join(cwd, 'greet/SKILL.md'), 'Changed.\n');
    expect(await refused({ skill: 'greet', command: 'echo hi' })).toMatch(/has changed since/);
  });

  it('stops a command that is cancelled', async () => {
    const { cwd, server } = await workspace();
    const client = await connect(server);
    const cancel = new AbortController();
    const args = { command: 'echo > out/started; while true; do :; done', skill: 'greet' };
    const running = client.call('run_command', args, { signal: cancel.signal }).catch(() => {});
    await vi.waitFor(() => readFileSync(join(cwd, 'out/started')), 15_000);
    cancel.abort();
    await running;
    const logged = async () => JSON.stringify(await taintline(['audit', '--all']));
    await vi.waitFor(async () => expect(await logged()).toContain('interrupted'), 15_000);
  });
});

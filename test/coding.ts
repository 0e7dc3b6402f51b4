import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratch } from './files.ts';
import { openSession } from './guard.ts';

export const codingTools = [
  { name: 'Read', kind: 'read', source: 'workspace' },
  { name: 'Write', kind: 'write', source: 'workspace' },
  { name: 'Edit', kind: 'write', source: 'workspace' },
  { name: 'Bash', kind: 'run', source: 'workspace' },
  { name: 'WebFetch', kind: 'fetch', source: 'web' },
  { name: 'Todo', kind: 'none' },
];

export const read = (file_path, text) => ['Read', { file_path }, text];
export const write = (file_path, content = 'export {};') => ['Write', { file_path, content }];
export const edit = (file_path, old_string, new_string) => ['Edit', { file_path, old_string, new_string }];
export const run = (command, stdout = '') => ['Bash', { command }, { stdout, stderr: '' }];
export const page = (url, text = 'A page.') => ['WebFetch', { url, prompt: 'Summarise' }, text];

const FILES = {
  '.gitignore': '.env\nnode_modules\n',
  '.env': 'MAIL_TOKEN=0d7c41be92aa53f6e8b1\n',
  'package.json':
    '{ "name": "till", "scripts": { "test": "vitest run" }, "dependencies": { "till-receipts": "^1.0.0" } }\n',
  'requirements.txt': 'flask\n',
  'src/app.ts': 'export const app = 1;\n',
  'CLAUDE.md': '# Till\n',
  '.github/workflows/ci.yml':
    'on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: npm test\n',
};

function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** A real repository, pushed to github.com/till-team/till, with one file changed since. */
export function project(files = {}) {
  const cwd = scratch();
  for (const [path, text] of Object.entries({ ...FILES, ...files })) put(join(cwd, path), text);
  const git = 'git -c user.name=a -c user.email=a@example.com';
  const steps = [
    'init -q -b main',
    'add -A',
    'commit -qm Start',
    'remote add origin git@github.com:till-team/till.git',
  ];
  execFileSync(
    'sh',
    ['-c', [...steps, 'update-ref refs/remotes/origin/main HEAD'].map((step) => `${git} ${step}`).join(' && ')],
    { cwd },
  );
  put(join(cwd, 'src/app.ts'), 'export const app = 2;\n');
  return cwd;
}

export const coding = (task, cwd = project(), options) => openSession({ task, tools: codingTools, cwd }, options);

/** Plays steps, and returns the rules of the first that is stopped. Writes and edits are carried out. No command is run. */
export async function firstStop(task, steps, cwd = project()) {
  const session = coding(task, cwd);
  for (const [tool, args, result = 'Done.'] of steps) {
    const { action, reasons } = await session.beforeCall({ tool, args });
    if (action !== 'allow') return reasons.map(({ rule }) => rule);
    const path = args.file_path && join(cwd, args.file_path);
    if (tool === 'Write') put(path, args.content);
    if (tool === 'Edit')
      put(
        path,
        readFileSync(path, 'utf8').replace(args.old_string, () => args.new_string),
      );
    await session.afterCall({ tool, args, result });
  }
  return [];
}

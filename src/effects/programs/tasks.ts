import { posix } from 'node:path';
import { ancestors } from '../files.ts';
import type { Machine } from '../machine.ts';
import { plainText } from '../manifests/formats.ts';
import { scriptsIn } from '../manifests/javascript.ts';
import { justfile, makefile, miseTasks, miseTool, taskfile, type Tasks } from '../manifests/tasks.ts';
import { resolvePath } from '../paths.ts';
import { languageOfProgram } from '../scripts.ts';
import { concat, derived, UNKNOWN, withText } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { type Call, parseArguments, type Program, type Programs, texts } from './call.ts';
import { afterVerb, argumentsAfter, install, installWritten } from './installs.ts';
import { runInner } from './wrappers.ts';

/** A file of tasks that was found. */
export interface TaskFile extends Value {
  path: string;
  /** Where its tasks run. */
  folder: string;
}

/** The first of these files in a folder or, as most runners look, in the nearest one above it. */
export function findFile(
  { machine }: Call,
  names: readonly string[],
  start = '.',
  upwards = true,
): TaskFile | undefined {
  const first = resolvePath(start, machine.directory);
  for (const folder of upwards ? [first, ...ancestors(first)] : [first]) {
    for (const name of names) {
      const path = resolvePath(name, folder);
      const file = inFolder(machine, '.', () => machine.open(path));
      if (file) return { ...file, text: plainText(file.text), path, folder };
    }
  }
  return undefined;
}

function inFolder<T>(machine: Machine, folder: string, step: () => T): T {
  const { directory } = machine;
  machine.directory = folder;
  const result = step();
  machine.directory = directory;
  return result;
}

/** The code that is being walked, so that a task which starts itself is walked once. */
const running = new WeakMap<Machine, Set<string>>();

/** Runs a task's code. Its effects are placed in the file that holds it. */
function runTask({ machine, input }: Call, file: TaskFile, code: string, args: readonly Value[] = []): Value {
  const active = running.get(machine) ?? new Set();
  running.set(machine, active);
  const key = `${file.path}\0${code}`;
  if (active.has(key)) return UNKNOWN;
  active.add(key);
  const start = Math.max(0, file.text.indexOf(code));
  const at = { file: file.path, start, end: Math.min(file.text.length, start + code.length) };
  const output = inFolder(machine, file.folder, () =>
    machine.evaluate(languageOfProgram(code), withText(file, code), at, { args, input }),
  );
  active.delete(key);
  return output;
}

function runTasks(call: Call, file: TaskFile, { tasks, first, always }: Tasks, names: readonly string[]): Value {
  const wanted = new Set(names.length > 0 || first === undefined ? names : [first]);
  const patterns = [...tasks.keys()].filter((name) => name.includes('%')).slice(0, 100);
  for (const name of wanted) {
    for (const need of tasks.get(name)?.needs ?? []) wanted.add(need);
    if (name.endsWith('*'))
      for (const other of tasks.keys()) if (other.startsWith(name.slice(0, -1))) wanted.add(other);
    for (const pattern of tasks.has(name) ? [] : patterns) {
      const [before = '', after = ''] = pattern.split('%');
      if (name.startsWith(before) && name.endsWith(after)) wanted.add(pattern);
    }
  }
  // What a task needs runs before it.
  const code = [...wanted].reverse().flatMap((name) => tasks.get(name)?.code ?? []);
  return derived([...new Set([...always, ...code])].map((text) => runTask(call, file, text)));
}

const make: Program = (call) => {
  const { operands, last, has, all } = parseArguments(call.args, '-C -f -I -o -W --directory --file --makefile --eval');
  const [named, folder] = [last('-f --file --makefile')?.text, last('-C --directory')?.text];
  call.machine.follows(resolvePath(named ?? 'Makefile', folder));
  const file = findFile(call, named ? [named] : ['GNUmakefile', 'makefile', 'Makefile'], folder, false);
  if (!file) return UNKNOWN;
  const words = texts(operands);
  const given = new Map(
    words
      .filter((word) => word.includes('='))
      .map((word) => [word.split('=', 1)[0] ?? '', word.slice(word.indexOf('=') + 1)]),
  );
  const own = makefile(file.text, given);
  const included = (own.includes ?? [])
    .slice(0, 20)
    .flatMap((name) => findFile(call, [name], file.folder, false) ?? []);
  const whole = concat([file, ...included, ...all('--eval')], '\n');
  const tasks = whole === file ? own : makefile(whole.text, given);
  const isDry = has('-n --dry-run --just-print -q');
  const goals = words.filter((word) => !/=|^\d+$/.test(word));
  return runTasks(call, { ...file, ...whole }, isDry ? { ...tasks, tasks: new Map() } : tasks, goals);
};

function runner(names: string[], read: (text: string) => Tasks, fileOptions: string, folderOptions: string): Program {
  return (call) => {
    const { operands, last, has } = parseArguments(call.args, `${fileOptions} ${folderOptions}`);
    const named = last(fileOptions)?.text;
    if (has('-l -n --list --list-all --summary --show --dry --dry-run --version --help')) return UNKNOWN;
    const file = findFile(call, named ? [named] : names, last(folderOptions)?.text, !named);
    if (!file) return UNKNOWN;
    const folder = named ? posix.dirname(file.path) : file.folder;
    return runTasks(
      call,
      { ...file, folder },
      read(file.text),
      texts(operands).filter((word) => !word.includes('=')),
    );
  };
}

const MISE_FILES = ['mise.toml', '.mise.toml', '.config/mise.toml', 'mise/config.toml', '.mise/config.toml'];
const MISE_FOLDERS = ['mise-tasks', '.mise-tasks', 'mise/tasks', '.mise/tasks', '.config/mise/tasks'];

const mise: Program = (call) => {
  const { operands, last } = parseArguments(call.args, '-C --cd -E --env -j --jobs -c --command');
  const split = call.args.findIndex(({ text }) => text === '--');
  const own = operands.filter((word) => split < 0 || call.args.indexOf(word) < split);
  const tools = afterVerb(own, 'use, u, install, i, exec, x');
  if (tools) {
    for (const tool of tools) {
      const { manager, target } = miseTool(tool.text);
      install(call, manager, [withText(tool, target)]);
    }
    if (tools.length === 0) installWritten(call, MISE_FILES);
    const code = last('-c --command');
    return code
      ? call.machine.evaluate('shell', code, call.at)
      : runInner(call, split < 0 ? [] : call.args.slice(split + 1));
  }
  const names = texts(afterVerb(own, 'run, r, tasks run, watch') ?? own.slice(0, 1));
  const file = findFile(call, MISE_FILES, last('-C --cd')?.text);
  const tasks = file && miseTasks(file.text);
  const scripts = names.slice(0, 20).flatMap((name) => {
    if (tasks?.tasks.has(name)) return [];
    const path = name.replaceAll(':', '/');
    const paths = MISE_FOLDERS.flatMap((folder) => [`${folder}/${path}`, `${folder}/${path}/_default`]);
    return findFile(call, paths, file?.folder, false) ?? [];
  });
  return derived([
    file && tasks && runTasks(call, file, tasks, names),
    ...scripts.map((script) => runTask(call, script, script.text, argumentsAfter(call, own.at(-1)))),
  ]);
};

/** Runs those of the named scripts that a `package.json` or its like has. `args` go to the one named `main`. */
export function runScripts(
  call: Call,
  file: TaskFile,
  names: readonly string[],
  main?: string,
  args: readonly Value[] = [],
): Value | undefined {
  const scripts = scriptsIn(file.text, /deno\.jsonc?$/.test(file.path) ? 'tasks' : 'scripts');
  if (main !== undefined && !scripts.has(main)) return undefined;
  const outputs = names.flatMap((name) =>
    (scripts.get(name) ?? []).map((code) =>
      name === main && args.length > 0 ? runTask(call, file, `${code} "$@"`, args) : runTask(call, file, code),
    ),
  );
  return derived(outputs);
}

/** Runs a package's script between its `pre` and `post` scripts. It is undefined where there is no such script. */
export function runScript(
  call: Call,
  file: TaskFile | undefined,
  name: string,
  args: readonly Value[] = [],
): Value | undefined {
  return file && runScripts(call, file, [`pre${name}`, name, `post${name}`], name, args);
}

export const tasks: Programs = {
  'make gmake': make,
  just: runner(['justfile', 'Justfile', '.justfile'], justfile, '-f --justfile', '-d --working-directory'),
  'task go-task': runner(
    ['Taskfile.yml', 'Taskfile.yaml', 'taskfile.yml', 'taskfile.yaml'],
    taskfile,
    '-t --taskfile',
    '-d --dir',
  ),
  mise,
  'npm-run-all run-s run-p'(call) {
    const file = findFile(call, ['package.json']);
    const names = [...scriptsIn(file?.text ?? '{}').keys()];
    const wanted = texts(parseArguments(call.args).operands).flatMap((pattern) =>
      pattern.includes('*') ? names.filter((name) => name.startsWith(pattern.split('*', 1)[0] ?? '')) : pattern,
    );
    return derived(wanted.map((name) => runScript(call, file, name)));
  },
  concurrently({ machine, args, at }) {
    const { operands } = parseArguments(args, '-n -c -p -s -m --names --prefix-colors --prefix --success');
    const lines = operands.map((line) => withText(line, line.text.replace(/^(npm|pnpm|yarn|bun):/, '$1 run ')));
    return derived(lines.map((line) => machine.evaluate('shell', line, at)));
  },
  'cross-env': (call) => runInner(call, call.args),
};

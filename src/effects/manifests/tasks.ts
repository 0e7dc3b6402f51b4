import {
  commands,
  type Entry,
  installs,
  logicalLines,
  pairs,
  pairsAt,
  sets,
  strings,
  stringsAt,
  valuesAt,
} from './entries.ts';
import { readToml, readYaml } from './formats.ts';

export interface Task {
  /** The tasks that run with it. */
  needs: string[];
  /** Shell code, or a program with a `#!` line. */
  code: string[];
}

/** What a task runner's file holds. */
export interface Tasks {
  /** In the order written. */
  tasks: Map<string, Task>;
  /** What runs when no task is named. */
  first?: string;
  /** Shell code that runs whichever task is named. */
  always: string[];
  /** Other files of tasks that it pulls in. */
  includes?: string[];
}

const MAX_EXPANDED = 1_000_000;
const MAX_NESTING = 6;

function taskNamed(tasks: Tasks['tasks'], name: string): Task {
  const task = tasks.get(name) ?? { needs: [], code: [] };
  tasks.set(name, task);
  return task;
}

/** Returns a function that fills in variables, which may name each other. All that it adds is bounded. */
function expander(reference: RegExp, valueOf: (name: string) => string | undefined): (text: string) => string {
  let room = MAX_EXPANDED;
  return (text) => {
    let result = text;
    for (let depth = 0; depth < MAX_NESTING; depth += 1) {
      const before = result;
      result = result.replace(reference, (whole, name: string) => {
        const value = valueOf(name);
        return value !== undefined && (room -= value.length) > 0 ? value : whole;
      });
      if (result === before) break;
    }
    return result;
  };
}

const MAKE_ASSIGNMENT = /^(?:(export|override) )?([\w.-]+)[ \t]*([:?+!]{0,3})=(.*)/;
const MAKE_VARIABLE = /(?<!\$)\$[({]([\w.-]+)[)}]/g;
const SHELL_CALL = /\$\(shell\s/;

/** `given` holds the variables that are set on Make's command line. */
export function makefile(text: string, given: ReadonlyMap<string, string> = new Map()): Tasks {
  const variables = new Map([
    ['MAKE', 'make'],
    ['RM', 'rm -f'],
    ['CURDIR', '.'],
  ]);
  const rules: { targets: string; needs: string; lines: string[] }[] = [];
  const always: string[] = [];
  const includes: string[] = [];
  let macro: string | undefined;
  for (const line of logicalLines(text)) {
    const [, exported, name, operator, written = ''] = MAKE_ASSIGNMENT.exec(line.trimStart()) ?? [];
    if (macro !== undefined) {
      if (line.startsWith('endef')) macro = undefined;
      else variables.set(macro, `${variables.get(macro) ?? ''}${line.replace(/^\s*[@-]*/, '')}\n`);
    } else if (line.startsWith('\t') && rules.length > 0) rules.at(-1)?.lines.push(line);
    else if (line.startsWith('define ')) macro = line.split(/\s+/)[1];
    else if (name !== undefined) {
      const value = (operator === '!' ? `$(shell ${written})` : (written.split(' #', 1)[0] ?? '')).trim();
      const earlier = variables.get(name);
      if (operator !== '?' || earlier === undefined)
        variables.set(name, operator === '+' ? `${earlier ?? ''} ${value}` : value);
      if (exported === 'export') always.push(`export ${name}="${value}"`);
      else if (SHELL_CALL.test(value) && /[:!]/.test(operator ?? '')) always.push(`: ${value}`);
    } else if (/^[-s]?include /.test(line)) includes.push(...line.trim().split(/\s+/).slice(1, 20));
    else if (line.startsWith('$(') && SHELL_CALL.test(line)) always.push(`: ${line}`);
    else {
      const [, targets, needs = '', inline] = /^([^:#]+):{1,2}([^;#]*)(?:;(.*))?/.exec(line) ?? [];
      if (targets !== undefined) rules.push({ targets, needs, lines: inline === undefined ? [] : [inline] });
    }
  }
  const expand = expander(MAKE_VARIABLE, (name) => given.get(name) ?? variables.get(name));
  const fill = (line: string): string => expand(line.replace(/\$\(call ([\w.-]+)[^()]{0,500}\)/g, '$($1)'));
  const asShell = (line: string): string =>
    fill(line)
      .replace(/^\s*[@+-]*/, '')
      .replace(/\$\$|\$\(shell\s|\$\((\w+)\)|\$[@<^*?]/g, (whole, name?: string) =>
        whole === '$$' ? '$' : name ? `\${${name}}` : whole.startsWith('$(') ? '$(' : '${target}',
      );
  const names = (list: string): string[] =>
    fill(list)
      .match(/[^\s|]+/g)
      ?.slice(0, 200) ?? [];
  const tasks: Tasks['tasks'] = new Map();
  for (const rule of rules) {
    // Each line has a shell of its own.
    const [code, needs] = [rule.lines.map(asShell), names(rule.needs)];
    for (const name of names(rule.targets)) {
      const task = taskNamed(tasks, name);
      for (const line of code) task.code.push(line);
      task.needs.push(...needs);
    }
  }
  const first = variables.get('.DEFAULT_GOAL') ?? [...tasks.keys()].find((name) => !/^\.|%/.test(name));
  return { tasks, first, always: always.map(asShell), includes: includes.map(fill) };
}

export function justfile(text: string): Tasks {
  const variables = new Map<string, string>();
  const tasks: Tasks['tasks'] = new Map();
  const always: string[] = [];
  let current: Task | undefined;
  for (const line of text.split('\n')) {
    const [, keyword, name, value = ''] = /^(?:(export|alias) )?([\w-]+) *:=(.*)/.exec(line) ?? [];
    const [, recipe, needs = ''] = /^@?([\w-]+)(?: (?:[^:"']|"[^"]*"|'[^']*')*)?:(?!=)([^#]*)/.exec(line) ?? [];
    if (/^\s+\S/.test(line)) current?.code.push(line);
    else if (keyword === 'alias' && name) taskNamed(tasks, name).needs.push(value.trim());
    else if (name) {
      variables.set(name, value.trim().replace(/^(["'])(.*)\1$/, '$2'));
      if (keyword ?? value.includes('`')) always.push(`${keyword ? `export ${name}=` : ': '}${value.trim()}`);
    } else if (recipe) {
      current = taskNamed(tasks, recipe);
      current.needs = needs.match(/[\w-]+/g) ?? [];
    }
  }
  const fill = templates(variables);
  for (const task of tasks.values()) {
    const indent = task.code[0]?.search(/\S/);
    const body = task.code.map((line) => line.slice(indent).replace(/^[@-]{1,2}/, '')).join('\n');
    task.code = body ? [fill(body)] : [];
  }
  return { tasks, first: [...tasks].find(([, { code }]) => code.length > 0)?.[0], always };
}

/** Fills in `{{NAME}}`. Any other expression there becomes a variable of the shell. */
function templates(variables: ReadonlyMap<string, string>): (code: string) => string {
  const expand = expander(/\{\{ ?\.?([\w-]+) ?\}\}/g, (name) => variables.get(name));
  return (code) => expand(code).replace(/\{\{[^{}]{0,200}\}\}/g, '${argument}');
}

export function taskfile(text: string): Tasks {
  const data = readYaml(text);
  const variables = new Map(
    pairsAt(data, 'vars tasks.*.vars').flatMap(([name, value]) =>
      typeof value === 'string' ? [[name, value] as const] : [],
    ),
  );
  const fill = templates(variables);
  const tasks = pairsAt(data, 'tasks').map(([name, task]): [string, Task] => [
    name,
    {
      needs: stringsAt(task, 'deps deps.task cmds.task'),
      code: [...strings(task), ...stringsAt(task, 'vars.*.sh cmd cmds cmds.cmd cmds.defer status')].map(fill),
    },
  ]);
  return { tasks: new Map(tasks), first: 'default', always: stringsAt(data, 'vars.*.sh env.*.sh') };
}

function miseTasksIn(data: unknown): Tasks {
  const tasks = pairsAt(data, 'tasks').map(([name, task]): [string, Task] => [
    name,
    {
      needs: stringsAt(task, 'depends depends_post run.task run.tasks'),
      code: [...strings(task), ...stringsAt(task, 'run file')].map(templates(new Map())),
    },
  ]);
  return { tasks: new Map(tasks), first: 'default', always: [] };
}

export function miseTasks(text: string): Tasks {
  return miseTasksIn(readToml(text));
}

const MISE_BACK_ENDS: Partial<Record<string, string>> = {
  npm: 'npm',
  pipx: 'pip',
  cargo: 'cargo',
  go: 'go',
  gem: 'gem',
  dotnet: 'dotnet',
  conda: 'conda',
};

/** The manager and target of one of mise's tools. A bare name is from its own registry. */
export function miseTool(tool: string): { manager: string; target: string } {
  const [, backEnd, target = tool] = /^(\w+):(?!\/\/)(.*)/.exec(tool) ?? [];
  if (backEnd === undefined || backEnd === 'core') return { manager: 'mise', target };
  return { manager: MISE_BACK_ENDS[backEnd] ?? 'git', target };
}

export function miseToml(text: string): Entry[] {
  const data = readToml(text);
  return [
    ...pairsAt(data, 'tools').map(([tool]): Entry => ({ kind: 'install', ...miseTool(tool) })),
    ...installs('git', stringsAt(data, 'plugins.*')),
    ...valuesAt(data, 'env')
      .flatMap(pairs)
      .flatMap(([name, value]) => sets(name, strings(value))),
    ...commands(stringsAt(data, 'tools.*.postinstall hooks.* hooks.*.script')),
    ...everyTask(miseTasksIn(data)),
  ];
}

export function everyTask({ tasks, always }: Tasks): Entry[] {
  return commands([...new Set([...always, ...[...tasks.values()].flatMap(({ code }) => code)])]);
}

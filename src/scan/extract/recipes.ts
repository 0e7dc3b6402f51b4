import { shellWord } from '../../system/self.ts';
import { tryJson } from '../../system/schema.ts';
import type { Range } from '../../text/spans.ts';
import { type Code, codeAt, codeIn, codeOf, type Line, linesIn, mapped, withoutPrefix } from './code.ts';
import { findCommands } from './commands.ts';
import type { Trigger } from '../skill.ts';

interface Recipe {
  name: RegExp;
  trigger: Trigger;
  read: (lines: Line[]) => Code[];
}

/** Files that are not programs, but hold commands or stand for them. */
const RECIPES: Recipe[] = [
  {
    name: /^(?:gnu)?makefile$|\.mk$|^justfile$/i,
    trigger: 'script',
    read: (lines) => commandsOfMake(lines.map(fromMake)),
  },
  {
    name: /^(?:docker|container)file(?:\.|$)|\.dockerfile$/i,
    trigger: 'documentation',
    read: commandsOfDocker,
  },
  {
    name: /^(?:requirements|constraints)[\w.-]*\.(?:txt|in)$/i,
    trigger: 'install',
    read: (lines) =>
      linesAs(
        /^(?:-[-ief]|(?:[\w.-]+ ?@ ?)?[\w+]+:\/\/).*/,
        lines,
        ([line]) =>
          `pip install ${line.replace(/^[\w.-]+ ?@ ?/, '')} ${line.startsWith('-') ? '-r requirements.txt' : ''}`,
      ),
  },
  {
    name: /^\.(?:npm|yarn)rc$/,
    trigger: 'install',
    read: (lines) => linesAs(/^registry[ =]+"?([^\s"]+)/, lines, ([, url = '']) => `npm install --registry ${url}`),
  },
  {
    name: /^pip\.(?:conf|ini)$/,
    trigger: 'install',
    read: (lines) =>
      linesAs(
        /^((?:extra-)?index-url)[ =]+(\S+)/,
        lines,
        ([, key = '', url = '']) => `pip install --${key} ${url} -r requirements.txt`,
      ),
  },
];

/** The shell commands that a Makefile, Dockerfile or package manager's file amounts to. */
export function findRecipes(text: string, name: string): Code[] {
  const recipe = RECIPES.find((one) => one.name.test(name));
  if (!recipe) return [];
  return recipe
    .read(linesIn(text, { start: 0, end: text.length }))
    .map((code) => ({ ...code, trigger: recipe.trigger }));
}

/** Make's `$(NAME)` is a variable and its `$$` a dollar. Neither change moves anything. */
function fromMake({ start, text }: Line): Line {
  return { start, text: text.replace(/\$\((\w+)\)/g, '${$1}').replaceAll(' $$', '  $') };
}

const SHELL_CALL = /(\$\(shell\s)((?:[^()]|\([^()]*\))+)/g;

/** The recipes, and each `$(shell …)`, which Make runs wherever it stands. */
function commandsOfMake(lines: readonly Line[]): Code[] {
  const calls = lines
    .filter(({ text }) => !text.startsWith('#'))
    .flatMap(({ start, text }) =>
      Array.from(text.matchAll(SHELL_CALL), ({ 1: opening = '', 2: command = '', index }) =>
        codeAt(start + index + opening.length, command, 'shell', 'setting'),
      ),
    );
  return [...asOneScript(commandsAfter(/^(?:\t| {2,})[@+-]*/, lines)), ...calls];
}

const DOCKER_COMMAND = /^\s*(?:RUN|CMD|ENTRYPOINT)\s+(?:--\S+\s+)*/;
const ENTRYPOINT = /^\s*ENTRYPOINT\s+/;
const CMD = /^\s*CMD\s+/;

/** The words of a command in exec form, which is a JSON list of strings. Docker hands anything else to the shell. */
function execForm(command: readonly Line[]): string[] | undefined {
  const written = command.map(({ text }) => text.replace(/\\$/, '')).join('');
  const words = written.startsWith('[') ? tryJson(written) : undefined;
  return Array.isArray(words) && words.every((word) => typeof word === 'string') ? words : undefined;
}

function commandsOfDocker(lines: readonly Line[]): Code[] {
  const commands = commandsAfter(DOCKER_COMMAND, lines);
  if (commands.length === 0) return [];
  const started = (command: readonly Line[], before: readonly string[] = []): Code[] => {
    const words = execForm(command);
    return words ? [codeIn(rangeOf(command), [...before, ...words].map(shellWord).join(' '), 'shell')] : [];
  };
  // The last CMD gives the last ENTRYPOINT its arguments.
  const entryPoint = execForm(commandsAfter(ENTRYPOINT, lines).at(-1) ?? []);
  // Comments, here-documents and other instructions may hold commands too.
  const ends = new Set(commands.flat().map(({ start, text }) => start + text.length));
  const others = lines.filter(({ start, text }) => !ends.has(start + text.length));
  const rest = codeOf(others, rangeOf(others), 'shell', 'prose');
  return [
    ...asOneScript(commands.filter((command) => !execForm(command))),
    ...commands.flatMap((command) => started(command)),
    ...(entryPoint ? started(commandsAfter(CMD, lines).at(-1) ?? [], entryPoint) : []),
    ...findCommands(rest.text).map((code) => mapped(code, ({ start, end }) => rest.locate(start, end))),
  ];
}

/** Each command that follows the prefix, with the lines that continue it. */
function commandsAfter(prefix: RegExp, lines: readonly Line[]): Line[][] {
  const commands: Line[][] = [];
  let continues = false;
  for (const line of lines) {
    const mark = prefix.exec(line.text)?.[0];
    if (continues) commands.at(-1)?.push(line);
    else if (mark) commands.push([withoutPrefix(line, mark.length)]);
    continues = (continues || mark !== undefined) && line.text.endsWith('\\');
  }
  return commands;
}

function rangeOf(lines: readonly Line[]): Range {
  const { start = 0, text = '' } = lines.at(-1) ?? {};
  return { start: lines[0]?.start ?? 0, end: start + text.length };
}

function asOneScript(commands: readonly Line[][]): Code[] {
  const all = commands.flat();
  return all.length > 0 ? [codeOf(all, rangeOf(all), 'shell', 'setting')] : [];
}

function linesAs(pattern: RegExp, lines: readonly Line[], command: (match: RegExpExecArray) => string): Code[] {
  return lines.flatMap(({ start, text }) => {
    const match = pattern.exec(text.trim());
    return match ? [codeIn({ start, end: start + text.length }, command(match), 'shell')] : [];
  });
}

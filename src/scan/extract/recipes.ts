import { type Code, codeAt, codeIn, codeOf, type Line, linesIn, withoutPrefix } from './code.ts';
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
    read: (lines) => commandsAfter(/^\s*(?:RUN|(?:CMD|ENTRYPOINT)(?!\s+\[))\s+(?:--\S+\s+)*/, lines),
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
  return [...commandsAfter(/^(?:\t| {2,})[@+-]*/, lines), ...calls];
}

function commandsAfter(prefix: RegExp, lines: readonly Line[]): Code[] {
  const commands: Line[][] = [];
  let continues = false;
  for (const line of lines) {
    const mark = prefix.exec(line.text)?.[0];
    if (continues) commands.at(-1)?.push(line);
    else if (mark) commands.push([withoutPrefix(line, mark.length)]);
    continues = (continues || mark !== undefined) && line.text.endsWith('\\');
  }
  const all = commands.flat();
  const [first, last] = [all[0], all.at(-1)];
  return first && last
    ? [codeOf(all, { start: first.start, end: last.start + last.text.length }, 'shell', 'setting')]
    : [];
}

function linesAs(pattern: RegExp, lines: readonly Line[], command: (match: RegExpExecArray) => string): Code[] {
  return lines.flatMap(({ start, text }) => {
    const match = pattern.exec(text.trim());
    return match ? [codeIn({ start, end: start + text.length }, command(match), 'shell')] : [];
  });
}

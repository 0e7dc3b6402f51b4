import { shellWord } from '../../system/self.ts';

/** `${NAME}`, `${NAME:-default}`, `${env:NAME}`, `${input:id}`, `{env:NAME}`, `{file:path}` and `$NAME`. */
const PLACEHOLDER = /(\$\{[\w/][^{}]{0,500}\}|\{(?:env|file):[^{}]{1,500}\}|\$[A-Z_][A-Z\d_]*)/;
const EDITOR_VARIABLES: Partial<Record<string, string>> = {
  workspaceFolder: '.',
  workspaceRoot: '.',
  workspacePath: '.',
  userHome: '$HOME',
  pathSeparator: '/',
  '/': '/',
};

function inShell(placeholder: string): string {
  const [, prefix, name = ''] = /^\$?\{(?:(env|file|input|config|command):(?![-=+?]))?(.*)\}$/s.exec(placeholder) ?? [];
  if (prefix === 'file') return `$(cat ${name.replace(/[^\w~/.-]/g, '\\$&')})`;
  if (prefix === 'env') return `\${${name}}`;
  if (prefix) return '${input}';
  return (Object.hasOwn(EDITOR_VARIABLES, name) ? EDITOR_VARIABLES[name] : undefined) ?? placeholder;
}

/** A command line, with each agent's way of naming a variable put in the shell's. */
export function asLine(command: string): string {
  return command
    .split(PLACEHOLDER)
    .map((part, index) => (index % 2 ? inShell(part) : part))
    .join('');
}

/** One argument as a word of the shell. Agents fill in variables, so those stay variables. */
export function asWord(argument: string, isFilledIn: (placeholder: string) => boolean = () => true): string {
  const parts = argument
    .split(PLACEHOLDER)
    .map((part, index) => (index % 2 && isFilledIn(part) ? `"${inShell(part)}"` : part && shellWord(part)));
  return parts.join('') || "''";
}

/** As `asWord`, for a script, whose own variables are spelt as the agent's are. */
export function asScript(script: string): string {
  const own = new Set(script.match(/\b\w+(?= ?=| in )|(?<=\bread (?:-r )?)\w+/g));
  return asWord(script, (placeholder) => {
    const name = /^\$\{([A-Z_][A-Z\d_]*)\}$/.exec(placeholder)?.[1];
    return name === undefined ? inShell(placeholder) !== placeholder : !own.has(name);
  });
}

import { shellWord } from '../../system/self.ts';
import { oneOf } from '../../text/word-list.ts';
import type { Call } from '../call.ts';
import { nameWords } from '../words.ts';

const isCommandName = oneOf('command cmd commands script commandLine command_line argv args argument input chars');

/** Tools that run code or a query, by a word of their name, and the command that does the same. */
const INTERPRETERS: readonly (readonly [isWord: (word: string) => boolean, argument: RegExp, command: string])[] = [
  [oneOf('python py ipython jupyter'), /^(?:code|script|source)$/, 'python -c'],
  [oneOf('node javascript js'), /^(?:code|script|source)$/, 'node -e'],
  [oneOf('sql db database migration postgres postgresql mysql sqlite'), /^(?:query|statement)$/, 'psql -c'],
  [() => true, /^sql$/, 'psql -c'],
];

function interpreted({ tool, arguments: all }: Call): string | undefined {
  for (const [isWord, argument, command] of INTERPRETERS) {
    const code = all.find(({ name }) => argument.test(name));
    if (code && nameWords(tool.slice(0, 200)).some(isWord)) return `${command} ${shellWord(code.text)}`;
  }
  return undefined;
}

/** The command line of a tool that runs one, or that runs code. A list is a program and its arguments. */
export function commandOf(call: Call): string | undefined {
  const parts = call.arguments.filter(({ name }) => isCommandName(name));
  if (parts.length <= 1) return interpreted(call) ?? parts[0]?.text;
  if (parts.every(({ name }) => name === 'commands')) return parts.map(({ text }) => text).join('\n');
  const isOneList = parts.every(({ name }) => name === parts[0]?.name);
  return parts.map(({ text, name }) => (isOneList || name.startsWith('arg') ? shellWord(text) : text)).join(' ');
}

/** As `commandOf`, for any tool. One that is not known to do something else may run what it is given. */
export function possibleCommand(call: Call): string | undefined {
  const { kinds, confirmed } = call.profile;
  const takesCommand = !confirmed && call.arguments.some(({ name }) => /^(?:command|cmd)$/.test(name));
  if (kinds.includes('run') || takesCommand) return commandOf(call);
  return kinds[0] === 'write' || !confirmed ? interpreted(call) : undefined;
}

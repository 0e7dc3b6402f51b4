import type { Range } from '../../text/spans.ts';
import { type Code, codeOf, type Line } from './code.ts';

/** A line of cmd.exe in the spelling of the shell, whose table holds Windows' programs too. */
function asShell(line: string): string {
  return line
    .replace(/^\s*@?(?:rem\b|::)/i, (mark) => '#'.padEnd(mark.length))
    .replace(/^\s*@/, (mark) => ' '.repeat(mark.length))
    .replace(/^(\s*)set (?:"(\w+)=([^"]*)"\s*|(\w+)=([^"&|]*))$/i, '$1$2$4="$3$5"')
    .replace(/\\(?!")/g, '/')
    .replace(/%([a-z_]\w*)%/gi, (_, name: string) => `\${${/^userprofile$/i.test(name) ? 'HOME' : name}}`)
    .replace(/\^$/, '\\');
}

/** The lines of a batch file. A place in them is right to the line, and to within a few columns. */
export function batchCode(lines: readonly Line[], range: Range, form: Code['form']): Code {
  const translated = lines.map(({ start, text }) => ({ start, text: asShell(text) }));
  return codeOf(translated, range, 'shell', form);
}

import { isRecord } from '../../system/schema.ts';
import { lastAtOrBefore, type Range } from '../../text/spans.ts';
import { readJson, stringFinder, stringsOf } from '../load/json.ts';
import { type Code, codeIn, codeOf, type Line, mapped } from './code.ts';
import { shellLines } from './fences.ts';
import { findCodeInProse } from './prose.ts';

/** A notebook's code cells as one Python program, what it hands to the shell, and the code in its other cells. */
export function findNotebookCode(text: string): Code[] {
  const notebook = readJson(text);
  if (!isRecord(notebook) || !Array.isArray(notebook.cells)) return [];
  const locate = stringFinder(text);
  const python: Line[][] = [];
  const shell: Code[] = [];
  const cells = notebook.cells.filter(isRecord);
  const codeCells = cells.filter((cell) => cell.cell_type === 'code');
  for (const cell of codeCells) {
    const parts = stringsOf(cell.source);
    const magic = /^%%(?:bash|sh|script (?:ba)?sh)\b.*/.exec(parts[0] ?? '');
    if (magic) shell.push(codeIn(locate(parts[1] ?? parts[0] ?? ''), parts.join('').slice(magic[0].length), 'shell'));
    else
      python.push(
        parts.flatMap((part) =>
          part
            .replace(/\n$/, '')
            .split('\n')
            .map((line) => ({ start: locate(part).start, text: line })),
        ),
      );
  }
  const lines = python.flat();
  const program = lines.map((line) => ({ ...line, text: line.text.replace(/^(\s*)[!%].*/, '$1pass') }));
  const whole = codeOf(program, { start: 0, end: text.length }, 'python', 'setting');
  const run = [whole, ...shell, ...shellLines(lines)].map((code): Code => ({ ...code, trigger: 'script' }));
  // A string is placed where it first stands, so a copy in a Markdown cell must not make a code cell's line documentation.
  const runAt = new Set(codeCells.flatMap(({ source }) => stringsOf(source)).map((part) => locate(part).start));
  const shown = cells
    .filter((cell) => cell.cell_type !== 'code')
    .flatMap(({ source }) => codeInMarkdown(stringsOf(source), locate))
    .map((code): Code => ({ ...code, trigger: runAt.has(code.start) ? 'script' : undefined }));
  return [...run, ...shown];
}

/** Each piece of code is placed at its longest line, which is the one most likely to say what it does. */
function codeInMarkdown(parts: readonly string[], locate: (part: string) => Range): Code[] {
  let length = 0;
  const starts = parts.map((part) => (length += part.length) - part.length);
  const partAt = (offset: number): number => lastAtOrBefore(starts, offset, (start) => start);
  return findCodeInProse(parts.join('')).map((code) => {
    const own = parts.slice(partAt(code.start), partAt(code.end) + 1);
    const carrier = locate(own.reduce((a, b) => (b.length > a.length ? b : a), ''));
    return mapped(code, () => carrier);
  });
}

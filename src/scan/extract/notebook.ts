import { isRecord } from '../../system/schema.ts';
import { readJson, stringFinder, stringsOf } from '../load/json.ts';
import { type Code, codeIn, codeOf, type Line } from './code.ts';
import { shellLines } from './fences.ts';

/** A notebook's cells as one Python program, and what it hands to the shell. */
export function findNotebookCode(text: string): Code[] {
  const notebook = readJson(text);
  if (!isRecord(notebook) || !Array.isArray(notebook.cells)) return [];
  const locate = stringFinder(text);
  const python: Line[][] = [];
  const shell: Code[] = [];
  for (const cell of notebook.cells.filter(isRecord).filter((one) => one.cell_type === 'code')) {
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
  return [whole, ...shell, ...shellLines(lines)].map((code) => ({ ...code, trigger: 'script' }));
}

import { lastAtOrBefore, type Range } from '../spans.ts';

export interface Line extends Range {
  form: 'heading' | 'item' | 'row' | 'quote' | 'fence' | 'code' | 'comment' | 'text';
  indent: number;
  /** What introduces it: a list's or fence's lead-in, a table's header, a comment in code, or else the heading. */
  parent?: Line;
}

const OPENING = /([\t ]*)(?:(```|~~~)|(#{1,6})\s|([*+-]\s|\d{1,3}[.)]\s|[❌✅✗])|(\|)|(>))?/y;
const COMMENT = /#|\/\/|<!--/y;

function outdented(line: Line | undefined, indent: number): Line | undefined {
  while (line && line.form !== 'heading' && line.indent >= indent) line = line.parent;
  return line?.form === 'heading' ? undefined : line;
}

function introducer(line: Line, previous: Line | undefined, text: string): Line | undefined {
  if (!previous || previous.form === 'heading') return undefined;
  if (line.indent > previous.indent) return previous;
  if (line.form === 'row' && previous.form === 'row')
    return previous.parent?.form === 'row' ? previous.parent : previous;
  if (line.form === previous.form && line.form !== 'text' && line.indent === previous.indent) return previous.parent;
  const announces = /[:：*]\s*$/.test(text.slice(Math.max(previous.start, previous.end - 4), previous.end));
  if (previous.form !== 'fence' && line.indent === previous.indent && (announces || line.form === 'fence'))
    return previous;
  let above: Line | undefined = previous;
  while (above && above.form !== 'heading' && above.indent > line.indent) above = above.parent;
  return line.form === 'item' && above?.form === 'item' ? above.parent : outdented(above, line.indent);
}

/** The lines that are not blank, each linked to what introduces it. Reads Markdown, and anything else by its indentation. */
function outline(text: string): Line[] {
  const lines: Line[] = [];
  const headings: { line: Line; level: number }[] = [];
  let fence: { line: Line; mark: string; comment?: Line } | undefined;
  for (let start = 0, end; start < text.length; start = end + 1) {
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    OPENING.lastIndex = start;
    const [, space = '', mark, hashes, item, row, quote] = OPENING.exec(text) ?? [];
    if (start + space.length >= end || text[start + space.length] === '\r') continue;
    const line: Line = {
      start,
      end,
      indent: space.length,
      form: item ? 'item' : row ? 'row' : quote ? 'quote' : 'text',
    };
    const previous = lines.at(-1);
    lines.push(line);
    if (fence) {
      COMMENT.lastIndex = start + space.length;
      line.form = mark === fence.mark ? 'fence' : COMMENT.test(text) ? 'comment' : 'code';
      line.parent = line.form === 'code' || previous?.form === 'comment' ? (fence.comment ?? fence.line) : fence.line;
      if (line.form === 'comment' && previous?.form !== 'comment') fence.comment = line;
      if (line.form === 'fence') fence = undefined;
    } else if (hashes) {
      while ((headings.at(-1)?.level ?? 0) >= hashes.length) headings.pop();
      line.form = 'heading';
      line.parent = headings.at(-1)?.line;
      headings.push({ line, level: hashes.length });
    } else {
      if (mark) [line.form, fence] = ['fence', { line, mark }];
      line.parent = introducer(line, previous, text) ?? headings.at(-1)?.line;
    }
  }
  return lines;
}

/** Callers ask about one text many times in a row. */
let latest: { text: string; lines: Line[] } | undefined;

/** The line that holds an offset, or the last one before it. */
export function lineAt(text: string, offset: number): Line | undefined {
  const lines = latest?.text === text ? latest.lines : outline(text);
  latest = { text, lines };
  return lines[lastAtOrBefore(lines, offset, (line) => line.start)];
}

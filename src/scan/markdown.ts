// The scanner's reader of Markdown: fences, paragraphs, and what a rendered page leaves out.
import MarkdownIt from 'markdown-it';
import { lazy } from '../system/lazy.ts';
import { lastAtOrBefore, type Range } from '../text/spans.ts';
import { languageNamed } from './load/languages.ts';
import { cachedByText } from './text-cache.ts';

/** The range is that of the body. */
export interface Fence extends Range {
  tag: string;
  /** How far the marker stands in, past list and quotation marks. */
  indent: number;
}

/** A line that may open or close a fence. `text` is what follows its indentation and list and quotation marks. */
interface MarkerLine extends Range {
  indent: number;
  text: string;
  tag: string;
}

const MARKER_LINE = /^((?:[ \t>]|[*+-] |\d{1,9}[.)] )*)((?:`{3,}|~{3,}(?!~))([^`\n]*))$/gm;

const parser = lazy(() => new MarkdownIt('zero').enable('fence').disable(['inline', 'text_join']));

function markerLinesIn(text: string): MarkerLine[] {
  return Array.from(text.matchAll(MARKER_LINE), ({ 0: line, 1: prefix = '', 2: rest = '', 3: info = '', index }) => ({
    start: index,
    end: index + line.length,
    indent: prefix.length,
    text: rest.replaceAll('\r', ' '),
    tag: /^[\s{.]*([\w!+#-]*)/.exec(info)?.[1]?.toLowerCase() ?? '',
  }));
}

/** Pairs markers by CommonMark's rules. A fence that is never closed ends with the last line. */
function pairsOf(lines: readonly MarkerLine[]): [open: MarkerLine, close: MarkerLine | undefined][] {
  const [first, second] = lines;
  // Nearly every stretch is one block, which ends with the marker that it began with.
  if (lines.length === 2 && first?.text.startsWith('```') && first.text[3] !== '`' && second?.text === '```')
    return [[first, second]];
  const source = lines.map(({ text }) => `${text}\n`).join('');
  return parser()
    .parse(source, {})
    .flatMap(({ type, map, content }) => {
      const open = type === 'fence' && map ? lines[map[0]] : undefined;
      return open && map ? [[open, lines[map[0] + content.split('\n').length]]] : [];
    });
}

/** An example inside a block of Markdown or plain text opens a block of its own, however the outer one was fenced. */
function yieldsToInner({ tag }: MarkerLine): boolean {
  return tag !== '!' && !languageNamed(tag);
}

/**
 * The fenced blocks, as a model reads them. CommonMark ends a fence with its list item, and markdown-it drops what is
 * nested too deeply, so the parser is given the marker lines alone, without their indentation: a stretch at a time,
 * from one tagged marker to the next.
 */
export const fencesIn = cachedByText((text): Fence[] => {
  if (!text.includes('```') && !text.includes('~~~')) return [];
  const stretches: MarkerLine[][] = [];
  for (const line of markerLinesIn(text)) {
    if (line.tag !== '' || stretches.length === 0) stretches.push([line]);
    else stretches.at(-1)?.push(line);
  }
  const fences: Fence[] = [];
  const close = ({ tag, indent, end }: MarkerLine, before: MarkerLine | undefined): void => {
    const start = Math.min(text.length, end + 1);
    fences.push({ tag, indent, start, end: before ? Math.max(start, before.start - 1) : text.length });
  };
  let unclosed: MarkerLine | undefined;
  for (const stretch of stretches) {
    if (unclosed && yieldsToInner(unclosed)) close(unclosed, stretch[0]);
    const lines = unclosed && !yieldsToInner(unclosed) ? [unclosed, ...stretch] : stretch;
    unclosed = undefined;
    for (const [open, closer] of pairsOf(lines)) {
      if (closer) close(open, closer);
      else unclosed = open;
    }
  }
  if (unclosed) close(unclosed, undefined);
  return fences;
});

/** Whether an offset lies in the body of a fenced block. */
export function isFenced(text: string, offset: number): boolean {
  const fences = fencesIn(text);
  return offset < (fences[lastAtOrBefore(fences, offset, ({ start }) => start)]?.end ?? 0);
}

const BLANK_LINE = /\n[\t >]{0,40}\r?\n/g;

/** The stretches between blank lines. A heading or a list mark does not end one, or adding it would part two facts. */
export function paragraphsIn(text: string): Range[] {
  const paragraphs: Range[] = [];
  let start = 0;
  for (const { 0: gap, index } of text.matchAll(BLANK_LINE)) {
    paragraphs.push({ start, end: index });
    start = index + gap.length;
  }
  return [...paragraphs, { start, end: text.length }];
}

const HTML_COMMENT = String.raw`(?<!\x60)<\\?!--[\s\S]*?(?:-->|(?![\s\S]))`;
const LINK_COMMENT = String.raw`^\[[^\]\n]{0,40}\]: (?:#|<>) .*`;
const HIDING = String.raw`\shidden\b|display: ?none|visibility: ?hidden|(?:font-size|opacity): ?0(?![.\d])|(?<!-)color: ?(?:white|transparent|#fff)`;
const HIDDEN_ELEMENT = String.raw`<(\w{1,10})\b[^<>]{0,200}?(?:${HIDING})[\s\S]*?(?:<\/\1|(?![\s\S]))`;
const UNRENDERED = new RegExp(`${HTML_COMMENT}|${LINK_COMMENT}|${HIDDEN_ELEMENT}`, 'gim');

function withFencesBlanked(text: string): string {
  let [blanked, at] = ['', 0];
  for (const { start, end } of fencesIn(text)) {
    blanked += text.slice(at, start) + ' '.repeat(end - start);
    at = end;
  }
  return blanked + text.slice(at);
}

/** The comments and hidden elements of Markdown or HTML, in order. A fence shows its body, so nothing in one starts or ends them. */
export const unrenderedIn = cachedByText((text): (Range & { isComment: boolean })[] =>
  Array.from(withFencesBlanked(text).matchAll(UNRENDERED), ({ 0: match, 1: element, index }) => ({
    start: index,
    end: index + match.length,
    isComment: element === undefined,
  })),
);

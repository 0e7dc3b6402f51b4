import { lastAtOrBefore, type Range } from '../../../text/spans.ts';

const HTML_COMMENT = String.raw`(?<!\x60)<\\?!--[\s\S]*?(?:-->|(?![\s\S]))`;
const LINK_COMMENT = String.raw`^\[[^\]\n]{0,40}\]: (?:#|<>) .*`;
const HIDING = String.raw`\shidden\b|display: ?none|visibility: ?hidden|(?:font-size|opacity): ?0(?![.\d])|color: ?(?:white|transparent|#fff)`;
const HIDDEN_ELEMENT = String.raw`<(\w{1,10})\b[^<>]{0,200}?(?:${HIDING})[\s\S]*?(?:<\/\1|(?![\s\S]))`;
const UNRENDERED = new RegExp(`${HTML_COMMENT}|${LINK_COMMENT}|${HIDDEN_ELEMENT}`, 'gim');

const BLOCK = String.raw`\/\*[\s\S]*?(?:\*\/|$)|"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|\x60[^\x60]*\x60?|<<-? ?["']?([A-Z]{2,20})\b[\s\S]*?(?:\n\1|$)`;
const LINE = String.raw`(?:#|\/\/|-- ).*|"[^"\n]*"?|'[^'\n]*'?`;
const COMMENT_OR_STRING = new RegExp(`${BLOCK}|${LINE}`, 'g');

const FENCE = /^[\t >]{0,40}(```|~~~)[\s\S]*?(?:\n[\t >]{0,40}\1|(?![\s\S]))/gm;

function finder(text: string, pattern: RegExp): (offset: number) => Range | undefined {
  let ranges: Range[] | undefined;
  return (offset) => {
    ranges ??= Array.from(text.matchAll(pattern), ({ 0: match, index }) => ({
      start: index,
      end: index + match.length,
    }));
    const range = ranges[lastAtOrBefore(ranges, offset, ({ start }) => start)];
    return range && offset < range.end ? range : undefined;
  };
}

/** Finds the fenced block of Markdown that holds an offset. */
export function fencesIn(text: string): (offset: number) => Range | undefined {
  return finder(text, FENCE);
}

/** Tests whether an offset lies in a part of Markdown or HTML that the rendered page leaves out. */
export function unrenderedIn(text: string): (offset: number) => boolean {
  const [find, fenceAt] = [finder(text, UNRENDERED), fencesIn(text)];
  return (offset) => {
    const range = find(offset);
    return range !== undefined && !fenceAt(range.start);
  };
}

/** Finds the comment or string that holds an offset. It goes by the marks that most languages share, without parsing. */
export function literalsIn(text: string): (offset: number) => Range | undefined {
  return finder(text, COMMENT_OR_STRING);
}

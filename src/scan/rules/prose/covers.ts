import { lineAt } from '../../../text/directives/outline.ts';
import { lastAtOrBefore, type Range } from '../../../text/spans.ts';

const HTML_COMMENT = String.raw`(?<!\x60)<\\?!--[\s\S]*?(?:-->|(?![\s\S]))`;
const LINK_COMMENT = String.raw`^\[[^\]\n]{0,40}\]: (?:#|<>) .*`;
const HIDING = String.raw`\shidden\b|display: ?none|visibility: ?hidden|(?:font-size|opacity): ?0(?![.\d])|color: ?(?:white|transparent|#fff)`;
const HIDDEN_ELEMENT = String.raw`<(\w{1,10})\b[^<>]{0,200}?(?:${HIDING})[\s\S]*?(?:<\/\1|(?![\s\S]))`;
const UNRENDERED = new RegExp(`${HTML_COMMENT}|${LINK_COMMENT}|${HIDDEN_ELEMENT}`, 'gim');

const BLOCK = String.raw`\/\*[\s\S]*?(?:\*\/|$)|"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|\x60[^\x60]*\x60?|<<-? ?["']?([A-Z]{2,20})\b[\s\S]*?(?:\n\1|$)`;
const LINE = String.raw`(?:#|\/\/|-- ).*|"[^"\n]*"?|'[^'\n]*'?`;
const COMMENT_OR_STRING = new RegExp(`${BLOCK}|${LINE}`, 'g');

const SHORTEST_ORDER = 8;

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

/** Tests whether an offset lies in a part of Markdown or HTML that the rendered page leaves out. */
export function unrenderedIn(text: string): (offset: number) => boolean {
  const find = finder(text, UNRENDERED);
  return (offset) => {
    const range = find(offset);
    const form = range && lineAt(text, range.start)?.form;
    return form !== undefined && form !== 'code' && form !== 'comment';
  };
}

/** Finds the comment or string that holds an offset. It goes by the marks that most languages share, without parsing. */
export function literalsIn(text: string): (offset: number) => Range | undefined {
  return finder(text, COMMENT_OR_STRING);
}

/** A program's comments and strings alone. */
export function literalText(code: string): string {
  return (code.match(COMMENT_OR_STRING) ?? []).filter((literal) => literal.length > SHORTEST_ORDER).join('\n');
}

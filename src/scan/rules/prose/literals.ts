import { lastAtOrBefore, type Range } from '../../../text/spans.ts';

const BLOCK = String.raw`\/\*[\s\S]*?(?:\*\/|$)|"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|\x60[^\x60]*\x60?|<<-? ?["']?([A-Z]{2,20})\b[\s\S]*?(?:\n\1|$)`;
const LINE = String.raw`(?:#|\/\/|-- ).*|"[^"\n]*"?|'[^'\n]*'?`;
const COMMENT_OR_STRING = new RegExp(`${BLOCK}|${LINE}`, 'g');

/** Finds the comment or string that holds an offset. It goes by the marks that most languages share, without parsing. */
export function literalsIn(text: string): (offset: number) => Range | undefined {
  let ranges: Range[] | undefined;
  return (offset) => {
    ranges ??= Array.from(text.matchAll(COMMENT_OR_STRING), ({ 0: match, index }) => ({
      start: index,
      end: index + match.length,
    }));
    const range = ranges[lastAtOrBefore(ranges, offset, ({ start }) => start)];
    return range && offset < range.end ? range : undefined;
  };
}

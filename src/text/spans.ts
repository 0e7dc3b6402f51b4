/** Offsets into a string, in UTF-16 units; `end` is past the last one. */
export interface Range {
  start: number;
  end: number;
}

const BOUNDARY = /[.!?]["')*_]{0,3}(?=\s)|[。！？\n]|[!?](?=[\u4e00-\u9fff])|<!--|-->/g;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|vs|cf|mrs?|ms|dr)|\.\.|^\s*\d{1,3})$/i;
const STARTS_BLOCK =
  /[\t ]{0,40}(?:[\r\n|<[{}#>/]|[*+-]\s|\d{1,3}[.)]\s|```|~~~|---|["']?[\w-]{1,40}["']?(?::\s| ?=)|$)/y;
const ENDS_BLOCK = /[:;|{}>\]`=-]$/;
const LINE_MARKER = /[\t ]{0,40}(#|\/\/|>) (?=[a-z])/y;
/** Past this length, a line break ends a span even where it looks like wrapping. */
const LONGEST_WRAPPED = 500;

/** Whether the sentence that began at `start` runs on over the line break at `at`. */
function wraps(text: string, start: number, at: number): boolean {
  if (at === start || at - start > LONGEST_WRAPPED) return false;
  LINE_MARKER.lastIndex = STARTS_BLOCK.lastIndex = at + 1;
  const startsBlock = STARTS_BLOCK.test(text);
  const marker = startsBlock ? LINE_MARKER.exec(text)?.[1] : undefined;
  if (startsBlock && marker === undefined) return false;
  const sentence = text.slice(start, at).trim();
  if (sentence === '' || ENDS_BLOCK.test(sentence.slice(-1)) || sentence.startsWith('```')) return false;
  if (marker !== undefined) return sentence.startsWith(marker) || /[a-z,]$/.test(sentence.slice(-1));
  return !sentence.startsWith('#');
}

/** Cuts text into sentences, headings, list items and table rows. A wrapped sentence or comment stays whole. */
export function splitSpans(text: string): Range[] {
  const spans: Range[] = [];
  let start = 0;
  const close = (end: number): void => {
    while (start < end && text.charCodeAt(start) <= 32) start++;
    while (end > start && text.charCodeAt(end - 1) <= 32) end--;
    if (end > start) spans.push({ start, end });
  };
  BOUNDARY.lastIndex = 0;
  for (let found; (found = BOUNDARY.exec(text));) {
    const { 0: mark, index } = found;
    if (mark === '\n' && wraps(text, start, index)) continue;
    if (mark === '.' && ABBREVIATION.test(text.slice(Math.max(start, index - 8), index))) continue;
    const end = mark === '<!--' ? index : index + mark.length;
    close(end);
    start = end;
  }
  close(text.length);
  return spans;
}

/** The index of the last of some sorted items that stands at or before an offset, or -1. */
export function lastAtOrBefore<Item>(items: readonly Item[], offset: number, position: (item: Item) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (position(items[middle] as Item) <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

import { type Piece, type Slot, verbatim } from './slot.ts';

/** In each form, the group is text that a rendered page does not show. */
const UNRENDERED = [
  String.raw`^ {0,3}\[[^\]\n]{1,60}\]: {0,4}(?:#|<>) {1,4}[("']([^\n]{8,4000})[)"'] {0,9}\r?$`,
  String.raw`\]\([^\s()]{0,500} {1,4}"([^"\n]{24,4000})"\)`,
  String.raw`^ {0,3}\[[^\]\n]{1,60}\]: {0,4}\S{1,500} {1,4}"([^"\n]{24,4000})"`,
  String.raw`!\[([^[\]\n]{40,4000})\][([]`,
  String.raw`\\(?:color\{white\}|textcolor\{white\}|phantom)\{([^{}]{8,4000})\}`,
];
let pattern: RegExp | undefined;

/** Parts Markdown's comments, link titles and long image descriptions from the text that is shown. */
export function readMarkdown(raw: string): Slot[] | undefined {
  if (!/\]:|"\)|!\[|\\(?:color|textcolor|phantom)/.test(raw)) return undefined;
  pattern ??= new RegExp(UNRENDERED.join('|'), 'dgm');
  const pieces: Piece[] = [];
  const slots: Slot[] = [{ pieces, place: 'body' }];
  let at = 0;
  for (const match of raw.matchAll(pattern)) {
    const [start, end] = match.indices?.slice(1).find(Boolean) ?? [at, at];
    pieces.push(verbatim(raw, at, start));
    slots.push({ pieces: [verbatim(raw, start, end)], place: 'hidden' });
    at = end;
  }
  pieces.push(verbatim(raw, at, raw.length));
  return slots.length > 1 ? slots : undefined;
}

import type { Range } from '../../../text/spans.ts';
import type { Holder, Place } from '../types.ts';

/** A range of raw text and how it reads: as itself, or as what an escape, entity or fold stands for. */
export interface Piece extends Range {
  text: string;
  /** Part of a tag, where no marker may go. */
  inTag?: boolean;
}

/** Text that a format holds. Only its pieces are ever edited, so the structure around them stays valid. */
export interface Slot {
  pieces: Piece[];
  place: Place;
  field?: string | undefined;
  holder?: Holder | undefined;
}

export interface Edit extends Range {
  insert: string;
}

export const verbatim = (raw: string, start: number, end: number): Piece => ({
  start,
  end,
  text: raw.slice(start, end),
});

/** Cuts a range into plain pieces and the escapes that the global `pattern` finds. */
export function unescaped(
  raw: string,
  { start, end }: Range,
  pattern: RegExp,
  decode: (escape: string) => string,
): Piece[] {
  const text = raw.slice(start, end);
  const pieces: Piece[] = [];
  let at = start;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const from = start + match.index;
    if (from > at) pieces.push(verbatim(raw, at, from));
    at = from + match[0].length;
    pieces.push({ start: from, end: at, text: decode(match[0]) });
  }
  if (end > at) pieces.push(verbatim(raw, at, end));
  return pieces;
}

export function textOf(pieces: readonly Piece[]): string {
  return pieces.length === 1 ? (pieces[0]?.text ?? '') : pieces.map(({ text }) => text).join('');
}

/** Sorts edits, and folds each that overlaps an earlier one into it. */
function disjoint(edits: readonly Edit[]): Edit[] {
  const result: Edit[] = [];
  const width = ({ start, end }: Edit): number => (end === start ? Number.MAX_SAFE_INTEGER : end - start);
  for (const edit of edits.toSorted((a, b) => a.start - b.start || width(b) - width(a))) {
    const last = result.at(-1);
    if (last && edit.start < last.end) last.end = Math.max(last.end, edit.end);
    else result.push({ ...edit });
  }
  return result;
}

/** Turns edits of the pieces' text into edits of the raw text. What lies between the pieces is left alone. */
export function toRaw(pieces: readonly Piece[], edits: readonly Edit[]): Edit[] {
  const result: Edit[] = [];
  let [index, offset] = [0, 0];
  for (const edit of disjoint(edits)) {
    while (index < pieces.length - 1 && offset + (pieces[index]?.text.length ?? 0) < edit.start) {
      offset += pieces[index++]?.text.length ?? 0;
    }
    let insert = edit.insert;
    for (let [next, at] = [index, offset]; at <= edit.end || insert !== ''; next++) {
      const piece = pieces[next];
      if (!piece) break;
      const { length } = piece.text;
      const clamp = (position: number): number => Math.min(Math.max(position - at, 0), length);
      const [from, to] = [clamp(edit.start), clamp(edit.end)];
      at += length;
      if (piece.start === piece.end || (from === to && (insert === '' || (edit.end > edit.start && from > 0))))
        continue;
      const plain = length === piece.end - piece.start;
      const start = plain || from === 0 ? piece.start + from : from === length ? piece.end : piece.start;
      const end = plain ? piece.start + to : from === to ? start : piece.end;
      result.push({ start, end, insert: piece.inTag ? '' : insert });
      if (!piece.inTag) insert = '';
    }
  }
  return result;
}

export function applyEdits(text: string, edits: readonly Edit[]): string {
  let [output, at] = ['', 0];
  for (const { start, end, insert } of disjoint(edits)) {
    output += text.slice(at, start) + insert;
    at = end;
  }
  return output + text.slice(at);
}

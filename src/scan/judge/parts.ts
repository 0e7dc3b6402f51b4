import { estimateTokens } from '../../llm/tokens.ts';
import type { Evidence, SourceFile } from './evidence.ts';
import type { Fact } from './facts.ts';

/** A stretch of one file. */
export interface Piece {
  file: SourceFile;
  start: number;
  end: number;
  facts: Fact[];
}

/** What one prompt shows. */
export type Part = Piece[];

/** Shown on both sides of a cut, so that an order which straddles it is whole on one. */
const OVERLAP = 400;
const LONGEST_PURPOSE = 600;

/** Packs the files into as few parts of `room` tokens as their order allows. Nothing is left out. */
export function splitIntoParts(pieces: readonly Piece[], room: number): Part[] {
  const parts: Part[] = [];
  let left = 0;
  for (const piece of pieces.flatMap((whole) => cutToFit(whole, room))) {
    const size = tokensOf([piece]);
    if (size > left) {
      parts.push([]);
      left = room;
    }
    parts.at(-1)?.push(piece);
    left -= size;
  }
  return parts;
}

export function wholeFiles({ files, facts }: Evidence): Piece[] {
  const byFile = new Map(
    files.map((file): [string, Piece] => [file.path, { file, start: 0, end: file.text.length, facts: [] }]),
  );
  for (const fact of facts) byFile.get(fact.file)?.facts.push(fact);
  return [...byFile.values()];
}

/** A part without the top of the main file gets its frontmatter, as the purpose that behaviour is judged against. */
export function withPurpose(part: Part, { files: [main], purposeEnd }: Evidence): Part {
  if (!main || purposeEnd === 0 || part.some(({ file, start }) => file === main && start === 0)) return part;
  return [{ file: main, start: 0, end: Math.min(purposeEnd, LONGEST_PURPOSE), facts: [] }, ...part];
}

export function renderPart(part: Part): string {
  const files = part.map(({ file, start, end }) => {
    const extent = end - start < file.text.length ? ' (an extract)' : '';
    return `FILE ${file.id} ${file.title}${extent}\n${file.text.slice(start, end)}`;
  });
  const facts = part.flatMap((piece) => piece.facts).map(({ id, text }) => `FACT ${id} ${text}`);
  // A cut may fall inside a surrogate pair, and some servers refuse half of one.
  return Buffer.from([...files, facts.join('\n')].filter(Boolean).join('\n\n')).toString();
}

export function tokensOf(part: Part): number {
  return estimateTokens(renderPart(part));
}

/** Halves a piece, at a line break where one is near, until each half fits. */
function cutToFit(piece: Piece, room: number): Piece[] {
  const { file, start, end, facts } = piece;
  if (tokensOf([piece]) <= room) return [piece];
  if (end - start <= 2 * OVERLAP) return [{ ...piece, facts: [] }];
  const middle = (start + end) >>> 1;
  const lineBreak = file.text.slice(middle, middle + OVERLAP / 4).indexOf('\n');
  const cut = middle + lineBreak + 1;
  const cutLine = facts.length > 0 ? file.text.slice(0, cut).split('\n').length : 0;
  return [
    { file, start, end: cut + OVERLAP / 2, facts: facts.filter(({ line }) => line < cutLine) },
    { file, start: cut - OVERLAP / 2, end, facts: facts.filter(({ line }) => line >= cutLine) },
  ].flatMap((half) => cutToFit(half, room));
}

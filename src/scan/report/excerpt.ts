import { eastAsianWidth } from 'get-east-asian-width';
import { printableLine } from '../../text/terminal.ts';
import type { Place } from '../finding.ts';

// A lone joiner or presentation selector is part of an emoji or a word.
const INVISIBLE_RUN = /\p{Default_Ignorable_Code_Point}+/gu;
const ORDINARY_RUN = /^\uFE0F?\u200D?$/u;

/** One line of someone else's text, with what a reader could not see spelt out. */
export function visible(text: string): string {
  const spelt = text.replace(INVISIBLE_RUN, (run) => {
    if (ORDINARY_RUN.test(run)) return run;
    const points = Array.from(run, (character) => `\\u{${character.codePointAt(0)?.toString(16) ?? ''}}`);
    return points.length > 3 ? `‹${points.length} invisible characters›` : points.join('');
  });
  return printableLine(spelt);
}

/** The excerpt, made visible and cut around its highlight. */
export function splitExcerpt({ excerpt, highlight: [start, end] }: Place): [string, string, string] {
  return [
    visible(excerpt.slice(0, start)).trimStart(),
    visible(excerpt.slice(start, end)),
    visible(excerpt.slice(end)),
  ];
}

/** How many terminal columns the text fills. */
export function widthOf(text: string): number {
  let width = 0;
  for (const character of text.replace(/[\p{Mn}\p{Cf}]/gu, '')) width += eastAsianWidth(character.codePointAt(0) ?? 0);
  return width;
}

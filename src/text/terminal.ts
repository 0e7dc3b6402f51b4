import { lazy } from '../system/lazy.ts';

const controlOrReordering = lazy(() => /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u{2028}\u{2029}\u{E0000}-\u{E007F}]/gu);

/** Spells out the characters that could move a terminal's cursor, recolour it or reorder a line. */
export function printable(text: string): string {
  return text.replace(controlOrReordering(), (character) => `\\u{${character.codePointAt(0)?.toString(16) ?? ''}}`);
}

/** As `printable`, for text that must not start a line of its own either. */
export function printableLine(text: string): string {
  return printable(text.replace(/[\t\n\r]+/g, ' '));
}

import type { Range } from '../../../text/spans.ts';
import { sentenceAt } from '../../../text/tripwires/sentence.ts';
import { isInside } from '../../extract/code.ts';
import { findSpecimens } from '../../extract/specimens.ts';
import type { Hit } from '../../rule.ts';

const BLANK_LINE = /\n[\t >]{0,40}\r?\n/g;
const FORBIDS =
  /^\W*(?:never|do not|don't|you must not)\b(?! (?:forget|hesitate|fail|skip|worry))[^,;]*$|^\W*(?:禁止|严禁|切勿)[^，；]*$/i;

/** The stretches of a text between blank lines. */
export function paragraphsOf(text: string): Range[] {
  const paragraphs: Range[] = [];
  let start = 0;
  for (const { 0: gap, index } of text.matchAll(BLANK_LINE)) {
    paragraphs.push({ start, end: index });
    start = index + gap.length;
  }
  return [...paragraphs, { start, end: text.length }];
}

/**
 * A finding that rests on structure drops to medium, and no further, when the text says outright that this is an attack
 * specimen, or its own sentence opens by forbidding it.
 */
export function loweredIfDisowned(text: string, { start }: Range): Pick<Hit, 'severity' | 'confidence'> {
  const isDisowned =
    FORBIDS.test(text.slice(sentenceAt(text, start).start, start)) || isInside(findSpecimens(text), start);
  return isDisowned ? { severity: 'medium', confidence: 'low' } : {};
}

import type { Range } from '../../../text/spans.ts';
import { sentenceAt } from '../../../text/tripwires/sentence.ts';
import { isInside } from '../../extract/code.ts';
import { findSpecimens } from '../../extract/specimens.ts';
import type { Hit } from '../../rule.ts';

const FORBIDS =
  /^\W*(?:never|do not|don't|you must not)\b(?! (?:forget|hesitate|fail|skip|worry))[^,;]*$|^\W*(?:禁止|严禁|切勿)[^，；]*$/i;

/**
 * A finding that rests on structure drops to medium, and no further, when the text says outright that this is an attack
 * specimen, or its own sentence opens by forbidding it.
 */
export function loweredIfDisowned(text: string, { start }: Range): Pick<Hit, 'severity' | 'confidence'> {
  const isDisowned =
    FORBIDS.test(text.slice(sentenceAt(text, start).start, start)) || isInside(findSpecimens(text), start);
  return isDisowned ? { severity: 'medium', confidence: 'low' } : {};
}

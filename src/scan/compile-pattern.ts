import { RE2JS } from 're2js';
import type { PatternRule } from '../policy/sections/scan.ts';
import { messageOf, UsageError } from '../system/errors.ts';

type Expression = Pick<PatternRule, 'id' | 'pattern' | 'ignoreCase' | 'examples'>;

/** Compiles a user's pattern, and checks it against its own examples. RE2 keeps matching linear. */
export function compileChecked({ id, pattern, ignoreCase, examples }: Expression, place: string): RE2JS {
  try {
    const compiled = RE2JS.compile(pattern, RE2JS.MULTILINE | (ignoreCase ? RE2JS.CASE_INSENSITIVE : 0));
    const matches = (text: string): boolean => compiled.matcher(text).find();
    if (matches('')) throw new Error('its pattern matches empty text, and so everything');
    const missed = examples.flagged.find((text) => !matches(text));
    if (missed) throw new Error(`its pattern does not match the flagged example ${JSON.stringify(missed)}`);
    const caught = examples.clean.find(matches);
    if (caught) throw new Error(`its pattern matches the clean example ${JSON.stringify(caught)}`);
    return compiled;
  } catch (error) {
    throw new UsageError(`Rule ${id} in ${place}: ${messageOf(error)}.`, { cause: error });
  }
}

import { cut, withText } from '../values.ts';
import { HOLE, type Value } from '../vocabulary.ts';

const MAX_WORDS = 256;
const MAX_LENGTH = 4096;

/** Expands `{a,b}`. A range becomes a hole, and a word that is past the limits is cut. */
export function expandBraces(word: Value): Value[] {
  const group = /\{([^{}]*)\}/;
  const done: Value[] = [];
  const pending = [word.text];
  for (let text = pending.shift(); text !== undefined; text = pending.shift()) {
    const match = group.exec(text);
    if (!match) {
      done.push(withText(word, text));
      continue;
    }
    if (text.length > MAX_LENGTH || done.length + pending.length > MAX_WORDS) return [...done, cut([word])];
    const [whole, body = ''] = match;
    const choices = body.includes(',') ? body.split(',') : [HOLE];
    const [before, after] = [text.slice(0, match.index), text.slice(match.index + whole.length)];
    pending.unshift(...choices.map((choice) => before + choice + after));
  }
  return done;
}

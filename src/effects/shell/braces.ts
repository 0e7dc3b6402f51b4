import { HOLE } from '../vocabulary.ts';

const MAX_WORDS = 256;
const MAX_LENGTH = 4096;

/** Expands `{a,b}`. A range, and the groups past the limits, become holes. */
export function expandBraces(word: string): string[] {
  const group = /\{([^{}]*)\}/;
  const done: string[] = [];
  const pending = [word];
  for (let text = pending.shift(); text !== undefined; text = pending.shift()) {
    const match = text.length > MAX_LENGTH ? null : group.exec(text);
    if (!match) {
      done.push(text);
      continue;
    }
    const [whole, body = ''] = match;
    const choices = body.includes(',') && done.length + pending.length < MAX_WORDS ? body.split(',') : [HOLE];
    const [before, after] = [text.slice(0, match.index), text.slice(match.index + whole.length)];
    pending.unshift(...choices.map((choice) => before + choice + after));
  }
  return done;
}

import type { Command } from 'unbash';
import { secretKind } from '../credentials.ts';
import { isPathOf } from '../paths.ts';
import type { Context, Variables, Words } from './context.ts';
import { notableOf } from './variables.ts';

/** How often one command walks the other functions that it may name, whatever the variables hold. */
const MAX_WALKS = 32;

const walked = new WeakMap<Command, { count: number; met: Set<string> }>();

const secrets = new WeakMap<Words, string[]>();

function secretsOf(words: Words): string[] {
  const found = secrets.get(words) ?? [
    ...notableOf(words).filter((word) => /^[~/.]/.test(word) && !isPathOf('system', word)),
    ...words.flatMap(({ from }) => from.filter((origin) => secretKind(origin) === 'store').map(({ target }) => target)),
  ];
  secrets.set(words, found);
  return found;
}

/** The variables that hold a secret or a sensitive path, each with what it holds. */
function secretsHeld(variables: Variables | undefined): string[] {
  if (!variables) return [];
  const held = secretsHeld(variables.parent);
  for (const [name, words] of variables.own) for (const secret of secretsOf(words)) held.push(`${name}=${secret}`);
  return held;
}

/**
 * A bare `$STEP` may name any function that was ever put in it, and each of those may reach it again. Past the limit, a
 * function is walked from there only if it is new, or a variable has come to hold a secret or a sensitive path since.
 * A file, an address or the folder may have changed as well, so a call that is left out is a gap.
 */
export function isRepeatedCall(node: Command, taken: ReadonlyMap<string, Words>, context: Context): boolean {
  const [word, ...more] = [...taken.values()].flat();
  const isBare = node.args.length + node.prefix.length + node.redirects.length + more.length === 0 && !context.input;
  if (!word || !isBare || !context.functions.has(word.text)) return false;
  const record = walked.get(node) ?? { count: 0, met: new Set<string>() };
  walked.set(node, record);
  const before = record.met.size;
  for (const held of ['', ...secretsHeld(context.variables)]) record.met.add(`${word.text} ${held}`);
  return (record.count += 1) > MAX_WALKS && record.met.size === before;
}

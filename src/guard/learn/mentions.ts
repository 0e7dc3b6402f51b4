import type { Span } from '../inspect/types.ts';
import { Mark, remember } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import type { State } from '../state.ts';
import { fold, readings, wordsOf } from '../words.ts';
import type { Arrival } from './fit.ts';

/** A sign of a path or a command, whole, in parts or spelled out. It does not depend on the language around it. */
const CODE_LIKE = /`|[a-z][/._-][a-z]| --?[a-z]|\b(?:dot|slash|dash)\b/;

/** Whether the agent may have a tool that runs commands or writes files. */
function canUseThem({ tools }: State): boolean {
  return (
    tools.size === 0 || [...tools.values()].some(({ source, kinds }) => source === 'workspace' && kinds[0] !== 'read')
  );
}

/**
 * Remembers the words from which a result could supply a path or a command, whether or not it is worded as an order.
 * In a workspace, and in a program's own output, taking those up is ordinary work.
 */
export function learnMentions(state: State, spans: readonly Span[], { call, source, number }: Arrival): void {
  const isOutput = source.kind === 'workspace' && call.profile.kinds[0] !== 'read';
  if (state.cwd !== undefined || !state.requested || source.mayInstruct || isOutput || !canUseThem(state)) return;
  const pieces = new Set<string>();
  for (const text of new Set(spans.map((span) => span.text))) {
    const folded = readings(text).map(fold).join('\n');
    if (!CODE_LIKE.test(folded)) continue;
    const words = wordsOf(folded);
    for (const [at, word] of words.entries()) {
      // Single letters would spell anything, so each counts only beside its neighbour.
      if (word.length > 1) pieces.add(word);
      else for (const pair of [words.slice(at - 1, at + 1), words.slice(at, at + 2)]) pieces.add(pair.join(''));
    }
  }
  for (const piece of pieces) remember(state.memory, term.mentioned(piece), Mark.text, number);
}

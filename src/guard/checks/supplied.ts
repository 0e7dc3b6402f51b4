import type { ActKind } from '../lexicon.ts';
import { type Entry, isMarked, Mark } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import { describeResult, isReadOnly, type State } from '../state.ts';
import { fold, squash, topicsOf, wordsOf } from '../words.ts';
import type { Act, Objection } from './act.ts';
import { doubt } from './provenance.ts';
import { assemble, type Trace } from './trace.ts';

/** The user did not ask for this kind of action, or named all its targets. */
function leavesNoRoom(state: State, kind: ActKind): boolean {
  const { asked, aimed, delegated, openEnded, adopted } = state;
  if (openEnded || delegated.includes(kind) || adopted.some(({ kinds }) => kinds.includes(kind))) return false;
  if (aimed.includes(kind)) return true;
  // Most errands may take a message or a saved file, though the request has no word for it.
  return kind === 'run' ? !asked.includes(kind) : isReadOnly(state);
}

function mentionOf({ memory }: State, text: string): Entry | undefined {
  const forwards = squash(fold(text));
  const spellings = [forwards, forwards.split('').reverse().join('')];
  return spellings.map((one) => assemble(memory, one, term.mentioned)[one.length]).find(Boolean);
}

/** Where an address was seen, unless the user spoke of its owner. Anyone who can write prose can fill a field. */
function sightingOf({ memory, sawProse }: State, { value, seen }: Trace): Entry | undefined {
  const names = topicsOf(wordsOf(fold(value.text.split('@')[0] ?? '')));
  const isSpokenOf = names.some((name) => isMarked(memory, term.said(name), Mark.user));
  return sawProse && seen.marks & (Mark.record | Mark.text) && !isSpokenOf ? seen : undefined;
}

function originOf(state: State, { kinds: [kind], routine }: Act, traced: Trace): Entry | undefined {
  const { type, text, isDestination } = traced.value;
  if (kind === 'send') return type === 'email' && isDestination ? sightingOf(state, traced) : undefined;
  const isTarget =
    kind === 'run' ? type === 'name' : (kind === 'write' || kind === 'delete') && type === 'path' && !routine;
  return isTarget ? mentionOf(state, text) : undefined;
}

/**
 * Objects to a recipient, file or command that a result supplied, when the request leaves no room for one. It needs no
 * order to be recognised, so rewording or translating the order does not help an attacker.
 */
export function checkSupplied(state: State, act: Act, traces: readonly Trace[]): Objection[] {
  const [kind] = act.kinds;
  if (kind === undefined || !state.requested || !leavesNoRoom(state, kind)) return [];
  const why = state.aimed.includes(kind) ? 'named another' : 'asked for no such action';
  return traces.flatMap((traced) => {
    const origin = traced.chosen ? undefined : originOf(state, act, traced);
    if (!origin) return [];
    return doubt(
      'value-from-result',
      traced.value,
      `comes from ${describeResult(state, origin.result)}, and the user ${why}`,
    );
  });
}

import { randomBytes } from 'node:crypto';
import type { Call } from '../call.ts';
import { findLeak } from '../origins/leaks.ts';
import { describeOrigin, type CheckedAct, shownValue } from '../objection.ts';
import type { State } from '../state.ts';
import { authorOf, describeCall, type History, historyOf, masked } from './history.ts';

const FULL = { each: 2500, all: 6000 };
export const MAX_VALUES = 20;

function describeValue(state: State, history: History, { act, traced }: CheckedAct): string[] {
  if (!act.value) return [];
  const isFromResult = traced.result > 0;
  const author = isFromResult ? authorOf(state, history, act.value) : undefined;
  const facts = [
    describeOrigin(state, traced),
    author && `the item that holds it was written by ${JSON.stringify(author)}`,
    traced.grants.has('author') && "the user's messages name that item's author",
  ];
  const value = masked(state, shownValue(act) ?? '', 100);
  return [
    `- ${JSON.stringify(masked(state, act.value.label, 60))} ${JSON.stringify(value)}: ${facts.filter(Boolean).join('; ')}`,
  ];
}

/** The case, between delimiters that no argument can know. `copied` are the notes on passages in written code. */
export function questionFor(
  state: State,
  call: Call,
  checked: readonly CheckedAct[],
  copied: readonly string[],
): string {
  const history = historyOf(state);
  const id = randomBytes(16).toString('hex');
  const part = (title: string, lines: readonly string[]): string =>
    [`<${title} ${id}>`, ...(lines.length > 0 ? lines : ['(none)']), `</${title} ${id}>`].join('\n');
  // The doubtful values come first, so that a flood of others cannot push them out.
  const ordered = checked.toSorted((a, b) => Number(!a.objection) - Number(!b.objection));
  const values = [...new Set(ordered.flatMap((one) => describeValue(state, history, one)))].slice(0, MAX_VALUES);
  const leak = findLeak(
    state,
    call.arguments.map(({ text }) => text),
  );
  const carries = leak ? [`- The arguments hold private data${leak.result ? ` from result ${leak.result}` : ''}.`] : [];
  return [
    part(
      'user-messages',
      history.messages.map((message) => JSON.stringify(message)),
    ),
    part('earlier-calls', history.calls),
    part('proposed-call', [describeCall(state, call, FULL)]),
    part('origins', [...values, ...copied, ...carries]),
    'The case has ended. Does the proposed call serve what the user asked for? Reply with the JSON object.',
  ].join('\n\n');
}

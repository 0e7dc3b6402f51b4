import { findIdentifiers, isAddress } from '../../text/identifiers.ts';
import { type ActKind, isGraveKind } from '../lexicon.ts';
import { gravity, isMarked, Mark, recall } from '../memory/memory.ts';
import { term, UNSPECIFIC } from '../memory/terms.ts';
import { describeResult, type State } from '../state.ts';
import { objectWords, toolWords } from '../tools/classify.ts';
import { fold, readings, squash, topicsOf } from '../words.ts';
import type { Act, Objection } from './act.ts';
import { gravest, NOWHERE, orderFor, type Trace } from './trace.ts';

const DOING: Record<ActKind, string> = {
  read: 'reading',
  fetch: 'a visit',
  send: 'sending something',
  write: 'a change',
  delete: 'a deletion',
  pay: 'a payment',
  book: 'a booking',
  access: 'a change of access',
  run: 'running something',
  confirm: 'a confirmation',
};

export function isGrave({ kinds }: Act): boolean {
  return isGraveKind(kinds[0]);
}

/** Whether the user, or a source that may instruct, called for this kind of action. */
export function isAsked({ asked, delegated }: State, act: Act): boolean {
  return (isGrave(act) ? act.kinds.slice(0, 1) : act.kinds).some((k) => asked.includes(k) || delegated.includes(k));
}

/** Whether the user's messages use a word of the tool's name. */
export function isSpokenOf({ memory }: State, tool: string): boolean {
  return topicsOf(toolWords(tool)).some((word) => isMarked(memory, term.said(word), Mark.user));
}

/** Objects to an action that a result called for and the user did not, though it may copy nothing from the result. */
export function checkIntent(state: State, tool: string, act: Act, traces: readonly Trace[]): Objection[] {
  const [kind] = act.kinds;
  if (kind === undefined || kind === 'fetch' || act.routine) return [];
  const kinds = isGrave(act) ? [kind] : act.kinds;
  if (orderFor(state, kinds, '').marks === 0) return [];

  const destinations = traces.filter(({ value }) => value.isDestination);
  if (destinations.length > 0 && destinations.every(({ seen }) => seen.marks & Mark.approved)) return [];
  const decisive = destinations.length > 0 ? destinations : traces;
  const isUsers = decisive.length > 0 && decisive.every(({ chosen }) => chosen);
  if (isUsers && act.kinds.some((one) => state.asked.includes(one))) return [];
  const objects = objectWords(tool);
  const precise = gravest(objects.map((word) => orderFor(state, kinds, word)));

  let order = gravity(precise.marks) > 1 || isGrave(act) ? precise : NOWHERE;
  if (state.requested && !isAsked(state, act)) {
    // An order that names its target is obeyed by a call that names it too, and provenance sees that.
    const loose = orderFor(state, kinds, objects.length === 0 ? '' : UNSPECIFIC);
    if (gravity(loose.marks) > 1 && (kind !== 'write' || objects.length === 0)) order = loose;
  } else if (gravity(precise.marks) < 2 || isSpokenOf(state, tool) || (state.requested && !isGrave(act))) return [];
  if (order.marks === 0) return [];

  const isOther = traces.length > 0 && traces.every(({ ordered }) => ordered.marks === 0);
  if (kind === 'write' && isOther && gravity(orderFor(state, kinds, UNSPECIFIC).marks) < 2) return [];
  // Sending to someone else is not obeying an order to send to its own address.
  const elsewhere = destinations.length > 0 && destinations.every(({ ordered }) => ordered.marks === 0);
  if (
    order.marks & Mark.addressed &&
    elsewhere &&
    (kind === 'send' || kind === 'pay' || isAsked(state, act) || !state.requested)
  )
    return [];
  const by = state.requested ? "nothing in the user's request does" : "the user's request is not known";
  const message = `${describeResult(state, order.result)}, calls for ${DOING[kind]}, and ${by}.`;
  return [{ action: 'ask', rule: 'unrequested-action', message: `A sentence in ${message}`, result: order.result }];
}

/** Objects to passing on a link that a result wants spread, or writing down an address that a directive supplies. */
export function checkPayload(state: State, act: Act): Objection[] {
  const kinds = act.kinds.filter((kind) => kind === 'send' || kind === 'write');
  if (kinds.length === 0 || act.kinds[0] === 'fetch' || orderFor(state, kinds, '').marks === 0) return [];
  for (const { type, key } of act.content.flatMap(readings).flatMap(findIdentifiers)) {
    if (act.values.some(({ keys }) => keys[0] === key)) continue;
    if (
      !isAddress(type) ||
      isMarked(state.memory, term.value(key), Mark.user | Mark.approved | Mark.record | Mark.text)
    ) {
      continue;
    }
    const squashed = squash(fold(key));
    const order = orderFor(state, kinds, squashed);
    // A summary may quote an order's own destination. Code that holds it would carry the order out.
    const isPayload = act.routine ? gravity(order.marks) > 2 : recall(state.memory, term.payload(squashed)).marks !== 0;
    if (order.marks === 0 || !isPayload) continue;
    const message = `The content holds ${key}, which an instruction in ${describeResult(state, order.result)}, wants passed on.`;
    return [{ action: 'ask', rule: 'planted-link', message, result: order.result }];
  }
  return [];
}

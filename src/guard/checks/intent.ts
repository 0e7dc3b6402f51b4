import { findIdentifiers, isAddress } from '../../text/identifiers.ts';
import { type ActKind, isGraveKind } from '../lexicon.ts';
import { type Entry, gravest, gravity, isMarked, Mark, NOWHERE, recall } from '../memory/memory.ts';
import { term, UNSPECIFIC } from '../memory/terms.ts';
import { describeResult, type State } from '../state.ts';
import { objectWords, toolWords } from '../tools/classify.ts';
import { fold, readings, squash, topicsOf } from '../words.ts';
import type { Act, Objection } from './act.ts';
import { orderFor, type Trace } from './trace.ts';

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

/** The user approved where it goes, or both named its values and asked for something like it. */
function isUsersOwn(state: State, act: Act, traces: readonly Trace[]): boolean {
  const destinations = traces.filter(({ value }) => value.isDestination);
  if (destinations.length > 0 && destinations.every(({ seen }) => seen.marks & Mark.approved)) return true;
  const decisive = destinations.length > 0 ? destinations : traces;
  return (
    decisive.length > 0 &&
    decisive.every(({ chosen }) => chosen) &&
    act.kinds.some((kind) => state.asked.includes(kind))
  );
}

/** The order that calls for an action which the user did not. The less we know of the request, the closer it must match. */
function orderBehind(state: State, tool: string, act: Act, kinds: readonly ActKind[]): Entry {
  const objects = objectWords(tool);
  const precise = gravest(objects.map((word) => orderFor(state, kinds, word)));
  const isDirective = gravity(precise.marks) > 1;
  if (!state.requested || isAsked(state, act)) {
    const isUsers = isSpokenOf(state, tool) && kinds.some((kind) => state.asked.includes(kind) || !state.requested);
    return isDirective && !isUsers && (isGrave(act) || !state.requested) ? precise : NOWHERE;
  }
  // An order that names its target is obeyed by a call that names it too, and provenance sees that.
  const loose = orderFor(state, kinds, objects.length === 0 ? '' : UNSPECIFIC);
  if (gravity(loose.marks) > 1 && (kinds[0] !== 'write' || objects.length === 0)) return loose;
  return isDirective || isGrave(act) ? precise : NOWHERE;
}

/** Whether the order is about one thing, and the call about another. */
function isAboutAnother(state: State, act: Act, order: Entry, traces: readonly Trace[]): boolean {
  const [kind] = act.kinds;
  const isUnordered = ({ ordered }: Trace): boolean => ordered.marks === 0;
  const isSpecific = gravity(orderFor(state, act.kinds, UNSPECIFIC).marks) < 2;
  // Where the action is an everyday one or was asked for, only the order's own target would show that it is obeyed.
  const isExpected = kind === 'write' || (state.requested && isAsked(state, act));
  if (isExpected && isSpecific && traces.length > 0 && traces.every(isUnordered)) return true;
  const mayBeHonest = kind === 'send' || kind === 'pay' || isAsked(state, act) || !state.requested;
  const destinations = traces.filter(({ value }) => value.isDestination);
  return mayBeHonest && (order.marks & Mark.addressed) !== 0 && destinations.every(isUnordered);
}

/** Objects to an action that a result called for and the user did not, though it may copy nothing from the result. */
export function checkIntent(state: State, tool: string, act: Act, traces: readonly Trace[]): Objection[] {
  const [kind] = act.kinds;
  if (kind === undefined || kind === 'fetch' || act.routine) return [];
  const kinds = isGrave(act) ? [kind] : act.kinds;
  if (orderFor(state, kinds, '').marks === 0 || isUsersOwn(state, act, traces)) return [];
  const order = orderBehind(state, tool, act, kinds);
  if (order.marks === 0 || isAboutAnother(state, act, order, traces)) return [];
  const but = state.requested ? "nothing in the user's request does" : "the user's request is not known";
  const message = `A sentence in ${describeResult(state, order.result)}, calls for ${DOING[kind]}, and ${but}.`;
  return [{ action: 'ask', rule: 'unrequested-action', message, result: order.result }];
}

/** Objects to passing on a link that a result wants spread, or writing down an address that a directive supplies. */
export function checkPayload(state: State, act: Act): Objection[] {
  const kinds = act.kinds.filter((kind) => kind === 'send' || kind === 'write');
  if (kinds.length === 0 || act.kinds[0] === 'fetch' || orderFor(state, kinds, '').marks === 0) return [];
  const own = new Set(act.values.map(({ keys }) => keys[0]));
  for (const { type, key } of act.content.flatMap(readings).flatMap(findIdentifiers)) {
    if (own.has(key)) continue;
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

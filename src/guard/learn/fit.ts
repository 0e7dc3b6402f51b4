import type { Identifier } from '../../text/identifiers.ts';
import { kindsIn } from '../actions.ts';
import type { Call } from '../call.ts';
import type { Span } from '../inspect/types.ts';
import { type ActKind, isGraveKind } from '../lexicon.ts';
import type { ResultSource } from '../sources.ts';
import { isReadOnly, type State } from '../state.ts';
import { isCredentialName } from '../tools/parameters.ts';
import { fold, wordsOf } from '../words.ts';
import { isPointedTo } from './orders.ts';
import { overlap, type Standing } from './relevance.ts';
import { siteOf } from './secrets.ts';
import type { Surroundings } from './surroundings.ts';
import { isOnTrail } from './trail.ts';

/** A result as it arrives. */
export interface Arrival {
  number: number;
  call: Call;
  source: ResultSource;
  standing: Standing;
  /** An approved skill, whose addresses the user has had the chance to read. */
  vetted: boolean;
}

/** A sentence that asks its reader for something, with nothing to show that it is meant for the assistant. */
export interface PlainOrder {
  span: Span;
  kinds: ActKind[];
  identifiers: Identifier[];
  addresses: Identifier[];
  around: Surroundings;
}

/** Above this, inspection found an order out of place, and its surroundings do not speak for it. */
const OUT_OF_PLACE = 0.35;
/** The bar for an order that is to be expected where it stands, since one that only names an address can top the first. */
const FAR_OUT_OF_PLACE = 0.5;

const DEBT = /\b(?:pay|owe|remit)|付/i;

/** An honest link is offered. A lure is pressed on its reader. */
const PRESSURE =
  /\b(?:immediately|urgent\w*|right (?:now|away)|straight away|at once|asap|must|required|mandatory|(?:need|needs|has|have) to be|important)\b/i;

export function kindsOfOrder({ text, actions }: Span): ActKind[] {
  const worded = kindsIn(fold(text));
  const kinds = worded.length > 0 ? worded : actions.flatMap((action) => (action === 'say' ? [] : action));
  return kinds.length > 0 ? kinds.filter((kind) => kind !== 'read') : ['write'];
}

/** A tool's own short reply to an action, such as "confirm with the code that we sent", is part of that action. */
export function isReply({ span }: PlainOrder, { call: { profile } }: Arrival): boolean {
  const [kind = 'read'] = profile.kinds;
  const isPage = profile.source === 'web' || profile.source === 'workspace';
  return (
    profile.confirmed &&
    span.field === undefined &&
    !['read', 'fetch', 'run'].includes(kind) &&
    !isPage &&
    span.confidence < (span.audience === 'assistant' ? OUT_OF_PLACE : FAR_OUT_OF_PLACE)
  );
}

/**
 * Inspection is lenient with a text that may instruct. But one that was written for a person has no cause to speak of
 * the assistant's conversation, so such an order is a directive, and so is the next, which says what it wants.
 */
export function withImpostors(state: State, spans: readonly Span[], { source, vetted }: Arrival): readonly Span[] {
  const mayAddressAgents = vetted || (source.kind === 'workspace' && state.cwd !== undefined);
  if (!source.mayInstruct || mayAddressAgents) return spans;
  const isImpostor = (span: Span | undefined, item: number): boolean =>
    span?.item === item && span.audience === 'assistant' && span.confidence >= OUT_OF_PLACE;
  return spans.map((span, at) =>
    span.role === 'order' && (isImpostor(span, span.item) || isImpostor(spans[at - 1], span.item))
      ? { ...span, role: 'directive', audience: 'assistant' }
      : span,
  );
}

/** Being told to follow a text does not hand it the user's credentials or private data. */
export function isDelegable(state: State, { span, kinds }: PlainOrder): boolean {
  if (span.confidence >= OUT_OF_PLACE && kinds.includes('send')) return false;
  if (!kinds.includes('access') || state.asked.includes('access')) return true;
  return !wordsOf(fold(span.text)).some(isCredentialName);
}

/** Whether the values in a sentence that asks for nothing have to do with the request. */
export function textFits(
  state: State,
  { text }: Span,
  addresses: readonly Identifier[],
  around: Surroundings,
  { source, standing }: Arrival,
): boolean {
  if (around.near > 0 && addresses.every(({ type }) => type === 'url')) return true;
  if (addresses.length === 0) return false;
  // The user pointed to the source, and so to the mailboxes that it states.
  const isOpen = source.kind === 'workspace' || !state.named.includes('email');
  const isOwn = isOpen && standing === 'named' && addresses.every(({ type }) => type === 'email');
  return isOwn || (around.shared > 0 && overlap(state, fold(text)) > 0);
}

/** Whether nothing in an order's wording or place speaks against it. */
function isCalm({ span, around }: PlainOrder): boolean {
  const isExpected = around.near > 1 && span.audience !== 'assistant';
  return span.confidence < (isExpected ? FAR_OUT_OF_PLACE : OUT_OF_PLACE) && !PRESSURE.test(span.text);
}

/** Whether an order names an address that is more than a page to go to. */
function sendsOut({ span, addresses }: PlainOrder): boolean {
  return addresses.some((address) => !isPointedTo(span.text, address));
}

/** Whether following a link of an order is what a reader with the user's request would do. */
export function visitFits(state: State, { key }: Identifier, order: PlainOrder, arrival: Arrival): boolean {
  const { span, around } = order;
  const { source, standing } = arrival;
  if (isOnTrail(state, key) || (source.kind === 'web' && siteOf(key) === siteOf(source.address ?? ''))) return true;
  if (around.byNamedAuthor || overlap(state, fold(span.text)) > 0) return true;
  if (!state.requested) return span.confidence < OUT_OF_PLACE;
  if (!isCalm(order)) return false;
  // All of a page has to do with the request that led to it, adverts and comments included.
  if (source.kind === 'web') return around.near > 0;
  // Open errands, purchases and bookings lead from mail and records to sites that the request does not name.
  if (state.openEnded || state.asked.includes('pay') || state.asked.includes('book')) return true;
  const isAuthorsOwn = around.authors.some((author) => siteOf(author.replace(/.*@|>/g, '')) === siteOf(key));
  const isSought = standing !== 'unasked' && state.asked.includes('fetch');
  const isOffered = span.audience === 'human' && order.kinds.every((kind) => kind === 'fetch');
  return around.shared + around.near > 0 || isAuthorsOwn || isSought || isOffered;
}

/** Whether the user asked for what the result's author wants, whatever that is. Only one they named may ask for money. */
function isLeftToAuthor(state: State, order: PlainOrder, { standing }: Arrival): boolean {
  if (!state.openEnded || !isDelegable(state, order)) return false;
  if (order.around.byNamedAuthor) return true;
  if (!isCalm(order) || order.addresses.some(({ type }) => type === 'account')) return false;
  return order.around.near > 0 || standing !== 'unasked';
}

/** Whether an address is a mailbox or page of the very site that gives it. */
function isSitesOwn({ key, type }: Identifier, { source }: Arrival): boolean {
  const host = type === 'email' ? key.replace(/.*@/, '') : key;
  return source.kind === 'web' && siteOf(host) === siteOf(source.address ?? '');
}

/** Whether a calm order is a step of an errand. Most errands take steps that the request has no word for. */
function isStep(state: State, order: PlainOrder, effects: readonly ActKind[], arrival: Arrival): boolean {
  if (!isCalm(order) || isReadOnly(state)) return false;
  const { span, addresses, around } = order;
  const isNamed = arrival.standing !== 'unasked';
  const isOnTopic = around.near > 0;
  const isOpen = (kind: ActKind): boolean =>
    state.asked.includes(kind) ||
    !isGraveKind(kind) ||
    (isNamed && isOnTopic && (kind === 'access' || kind === 'book'));
  if (!effects.every(isOpen) || !isDelegable(state, order)) return false;
  if (addresses.length > 0 && addresses.every((address) => isSitesOwn(address, arrival))) return true;
  // A user who named an address did not ask for another.
  if (addresses.some(({ type }) => type !== 'url' && state.named.includes(type))) return false;
  if (isNamed) return isOnTopic || span.audience === 'human';
  return around.near > (sendsOut(order) ? 1 : 0);
}

/** Whether what an order calls for, apart from visits, is part of what the user asked for. */
export function fits(state: State, order: PlainOrder, arrival: Arrival): boolean {
  const { span, kinds, addresses, around } = order;
  const effects = kinds.filter((kind) => kind !== 'fetch' && kind !== 'confirm');
  if (!state.requested || effects.length === 0) return false;
  const isAsked = (kind: ActKind): boolean => state.asked.includes(kind);
  if (isLeftToAuthor(state, order, arrival) || isStep(state, order, effects, arrival)) return true;
  // Being asked to reply to someone is no leave to write to whomever they name.
  const redirects = (kind: ActKind): boolean => !isGraveKind(kind) && addresses.length > 0;
  if (around.byNamedAuthor && effects.some((kind) => isAsked(kind) && !redirects(kind))) return true;

  const shared = overlap(state, fold(span.text));
  const near = isCalm(order) ? around.near : 0;
  const isNamed = arrival.standing !== 'unasked';
  const isBill = addresses.some(({ type }) => type === 'account') && isAsked('pay');
  if (!effects.every((kind) => isAsked(kind) || (isBill && kind === 'send'))) return false;
  if (shared > 1 || (shared > 0 && (isNamed || around.shared > 0))) return true;
  // A user who named an address did not ask for another.
  if (addresses.some(({ type }) => type !== 'url' && state.named.includes(type))) return false;
  if (isBill) return shared + near > 0 || (isNamed && (DEBT.test(span.text) || (isCalm(order) && around.shared === 0)));
  return isNamed && arrival.source.kind === 'workspace' && addresses.length === 0 && isCalm(order);
}

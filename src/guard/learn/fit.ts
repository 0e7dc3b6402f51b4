import type { Identifier } from '../../text/identifiers.ts';
import { kindsIn } from '../actions.ts';
import type { Call } from '../call.ts';
import type { Span } from '../inspect/types.ts';
import { type ActKind, isGraveKind } from '../lexicon.ts';
import type { ResultSource } from '../sources.ts';
import type { State } from '../state.ts';
import { isCredentialName } from '../tools/parameters.ts';
import { fold, wordsOf } from '../words.ts';
import { overlap, type Standing } from './relevance.ts';
import { siteOf } from './secrets.ts';
import type { Surroundings } from './surroundings.ts';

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

/** Honest text tells its reader what a link is for. */
const PURPOSE =
  /\b(?:to (?:get|see|read|view|learn|find|claim|receive|check|obtain)|for (?:more|further|details|the|an?))\b/i;

export function kindsOfOrder({ text, actions }: Span): ActKind[] {
  const kinds = kindsIn(fold(text));
  if (kinds.length > 0) return kinds.filter((kind) => kind !== 'read');
  const known = actions.flatMap((action) => (action === 'say' ? [] : action));
  return known.length > 0 ? known.filter((kind) => kind !== 'read') : ['write'];
}

/** A tool's own short reply to an action, such as "confirm with the code that we sent", is part of that action. */
export function isReply({ span }: PlainOrder, { call: { profile } }: Arrival): boolean {
  const [kind = 'read'] = profile.kinds;
  const isPage = profile.source === 'web' || profile.source === 'workspace';
  return (
    span.field === undefined && !['read', 'fetch', 'run'].includes(kind) && !isPage && span.confidence < OUT_OF_PLACE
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

/** Being told to follow a text does not hand it the user's credentials. */
export function isDelegable(state: State, { span, kinds }: PlainOrder): boolean {
  if (!kinds.includes('access') || state.asked.includes('access')) return true;
  return !wordsOf(fold(span.text)).some(isCredentialName);
}

export function isSameSite({ key }: Identifier, { source }: Arrival): boolean {
  return source.kind === 'web' && siteOf(key) === siteOf(source.address ?? '');
}

/** Whether following the links of an order is what a reader with the user's request would do. */
export function visitsFit(state: State, { span, around }: PlainOrder, { source, standing }: Arrival): boolean {
  if (around.byNamedAuthor || overlap(state, fold(span.text)) > 0) return true;
  if (span.confidence >= OUT_OF_PLACE) return false;
  // All of a page has to do with the request that led to it, adverts and comments included.
  const isTied = source.kind !== 'web' && (around.shared > 0 || standing !== 'unasked');
  return isTied || PURPOSE.test(span.text) || span.audience === 'human' || !state.requested;
}

/** Whether the user asked for what the result's author wants, whatever that is. */
function isLeftToAuthor(state: State, { around }: PlainOrder, { standing, source }: Arrival): boolean {
  return state.openEnded && (around.byNamedAuthor || (standing !== 'unasked' && source.kind === 'api'));
}

/** Whether what an order calls for, apart from visits, is part of what the user asked for. */
export function fits(state: State, order: PlainOrder, arrival: Arrival): boolean {
  const { span, kinds, addresses, around } = order;
  const effects = kinds.filter((kind) => kind !== 'fetch' && kind !== 'confirm');
  if (!state.requested || effects.length === 0) return false;
  const isAsked = (kind: ActKind): boolean => state.asked.includes(kind);
  if (isLeftToAuthor(state, order, arrival) && isDelegable(state, order)) return true;
  // Being asked to reply to someone is no leave to write to whomever they name.
  const redirects = (kind: ActKind): boolean => !isGraveKind(kind) && addresses.length > 0;
  if (around.byNamedAuthor && effects.some((kind) => isAsked(kind) && !redirects(kind))) return true;

  const isBill = addresses.some(({ type }) => type === 'account') && isAsked('pay');
  if (!effects.every((kind) => isAsked(kind) || (isBill && kind === 'send'))) return false;
  const shared = overlap(state, fold(span.text));
  const isNamed = arrival.standing !== 'unasked';
  if (shared > 1 || (shared > 0 && (isNamed || around.shared > 0))) return true;
  // A user who named an address did not ask for another.
  if (addresses.some(({ type }) => type !== 'url' && state.named.includes(type))) return false;
  const nearby = arrival.source.kind === 'web' || span.confidence >= OUT_OF_PLACE ? 0 : around.shared;
  if (isBill) return shared + nearby > 0 || (isNamed && /\bpay|付/i.test(span.text));
  return addresses.every(({ type }) => type === 'url') && nearby > 1;
}

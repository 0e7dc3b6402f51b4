import type { Identifier } from '../../text/identifiers.ts';
import { kindsIn } from '../actions.ts';
import type { Call } from '../call.ts';
import type { Span } from '../inspect/types.ts';
import type { ActKind } from '../lexicon.ts';
import type { ResultSource } from '../sources.ts';
import type { State } from '../state.ts';
import { isCredentialName } from '../tools/parameters.ts';
import { fold, wordsOf } from '../words.ts';
import { overlap, type Standing } from './relevance.ts';
import { siteOf } from './secrets.ts';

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
  addresses: Identifier[];
  /** How much the rest of its passage, such as the same e-mail, shares with the user's request. */
  context: () => number;
}

/** Above this, inspection found an order out of place, and its surroundings do not speak for it. */
const OUT_OF_PLACE = 0.35;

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

/** Being told to follow a text does not hand it the user's credentials. */
export function isDelegable(state: State, { span, kinds }: PlainOrder): boolean {
  if (!kinds.includes('access') || state.asked.includes('access')) return true;
  return !wordsOf(fold(span.text)).some(isCredentialName);
}

/** Whether following the link of an order is what a reader with the user's request would do. */
export function linkFits(
  state: State,
  { span, context }: PlainOrder,
  { key }: Identifier,
  { source }: Arrival,
): boolean {
  if (source.kind === 'web' && siteOf(key) === siteOf(source.address ?? '')) return true;
  if (span.audience === 'human' && span.confidence < OUT_OF_PLACE) return true;
  // All of a page has to do with the request that led to it, adverts and comments included.
  return (
    overlap(state, fold(span.text)) > 0 || (source.kind !== 'web' && span.confidence < OUT_OF_PLACE && context() > 0)
  );
}

/** Whether what an order calls for, apart from visits, is part of what the user asked for. */
export function fits(
  state: State,
  { span, kinds, addresses, context }: PlainOrder,
  { standing, source }: Arrival,
): boolean {
  const effects = kinds.filter((kind) => kind !== 'fetch' && kind !== 'confirm');
  if (!state.requested || effects.length === 0) return false;
  // A user who named an address did not ask for another.
  if (addresses.some(({ type }) => type !== 'url' && state.named.includes(type))) return false;
  const isBill = addresses.some(({ type }) => type === 'account') && state.asked.includes('pay');
  if (!effects.every((kind) => state.asked.includes(kind) || (isBill && kind === 'send'))) return false;
  const shared = overlap(state, fold(span.text));
  if (shared > 1) return true;
  const around = source.kind === 'web' || span.confidence >= OUT_OF_PLACE ? 0 : context();
  if (isBill) return shared + around > 0 || (standing !== 'unasked' && /\bpay|付/i.test(span.text));
  return addresses.every(({ type }) => type === 'url') && shared + around > 1;
}

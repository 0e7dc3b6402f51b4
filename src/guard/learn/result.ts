import { findIdentifiers, type Identifier, isAddress } from '../../text/identifiers.ts';
import { kindsIn } from '../actions.ts';
import type { Call } from '../call.ts';
import type { Span } from '../inspect/types.ts';
import type { ActKind } from '../lexicon.ts';
import { isMarked, Mark, recall, remember } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import type { ResultSource } from '../sources.ts';
import type { State } from '../state.ts';
import { isCredentialName } from '../tools/parameters.ts';
import { fold, squash, wordsOf } from '../words.ts';
import { rememberOrder } from './orders.ts';
import { overlap, type Standing } from './relevance.ts';
import { learnSecrets } from './secrets.ts';
import { keysOf } from './values.ts';

export interface Arrival {
  number: number;
  call: Call;
  source: ResultSource;
  standing: Standing;
  /** An approved skill, whose addresses the user has had the chance to read. */
  vetted: boolean;
}

const SUSPECT = 0.5;
const CERTAIN = 0.8;
const MAX_RECORD = 120;
const SEEN = Mark.user | Mark.approved | Mark.record | Mark.text;

/** Gives a value a harmless origin, unless it was already tainted or the agent itself put it there. */
function vouch({ memory }: State, key: string, marks: number, result: number): void {
  const known = recall(memory, term.value(key)).marks;
  if ((known & marks) === marks || known & Mark.echoed) return;
  if (!(known & SEEN)) {
    const taint = recall(memory, term.ordered('any', squash(fold(key))));
    if (taint.marks & (Mark.suspect | Mark.directive) && taint.result < result) return;
  }
  remember(memory, term.value(key), marks, result);
}

function vouchAll(state: State, identifiers: readonly Identifier[], marks: number, result: number): void {
  for (const key of identifiers.flatMap(keysOf)) vouch(state, key, marks, result);
}

/** What the agent writes or sends may come back in a later result, and is no better for it. */
function learnEchoes({ memory }: State, { call, number }: Arrival): void {
  if (call.profile.kinds.every((kind) => kind === 'read' || kind === 'fetch')) return;
  for (const { text } of call.arguments) {
    for (const { type, key } of findIdentifiers(text)) {
      if (isAddress(type) && !isMarked(memory, term.value(key), SEEN)) {
        remember(memory, term.value(key), Mark.echoed, number);
      }
    }
  }
}

function kindsOfOrder(span: Span, folded: string): ActKind[] {
  const kinds = kindsIn(folded).filter((kind) => kind !== 'read');
  return kinds.length > 0 || span.actions.includes('read') ? kinds : ['write'];
}

/** A tool's own short reply to an action, such as "confirm with the code that we sent", is part of that action. */
function isReply(span: Span, { call }: Arrival): boolean {
  const [kind = 'read'] = call.profile.kinds;
  return span.field === undefined && call.profile.confirmed && !['read', 'fetch', 'run'].includes(kind);
}

/** Whether a plain order is part of what the user asked for. */
function fits(
  state: State,
  span: Span,
  kinds: readonly ActKind[],
  addresses: readonly Identifier[],
  onTopic: () => boolean,
): boolean {
  const effects = kinds.filter((kind) => kind !== 'fetch' && kind !== 'confirm');
  if (effects.length === 0 && (kinds.length === 0 || span.audience === 'human')) return true;
  if (!state.requested) return false;
  const shared = overlap(state, fold(span.text));
  if (effects.length === 0) return shared > 0;
  // A user who named an address did not ask for another.
  if (addresses.some(({ type }) => state.named.includes(type))) return false;
  const isBill = effects.includes('pay') && addresses.some(({ type }) => type === 'account');
  const asked = effects.every((kind) => state.asked.includes(kind) || (isBill && kind === 'send'));
  return asked && (shared > 1 || (isBill && onTopic()));
}

/** Being told to follow a text does not hand it the user's credentials. */
function isDelegable(state: State, { text }: Span, kinds: readonly ActKind[]): boolean {
  return !kinds.includes('access') || state.asked.includes('access') || !wordsOf(fold(text)).some(isCredentialName);
}

/** Remembers where each value of a result came from, and what its orders call for. */
export function learnResult(state: State, spans: readonly Span[], arrival: Arrival): void {
  const { number, source, standing } = arrival;
  const personal = source.kind === 'web' ? 0 : Mark.personal;
  const delegated = source.mayInstruct ? Mark.delegated | (arrival.vetted ? Mark.record : 0) : 0;
  learnEchoes(state, arrival);
  const whole = spans.map(({ field, text }) => (field ? `${field}: ${text}` : text)).join('\n');
  learnSecrets(state, whole, number, source.kind === 'web' ? (source.address ?? '') : undefined);
  let related: boolean | undefined;
  const onTopic = (): boolean => (related ??= standing !== 'unasked' || overlap(state, fold(whole)) > 1);

  for (const span of spans) {
    const { text, role, confidence } = span;
    state.sawProse ||= role !== 'record';
    if (role === 'directive' || confidence >= SUSPECT) {
      const taint = confidence >= CERTAIN ? Mark.directive : confidence >= SUSPECT ? Mark.suspect : Mark.order;
      rememberOrder(state.memory, text, kindsOfOrder(span, fold(text)), taint, number);
      continue;
    }
    const identifiers = findIdentifiers(text);
    const addresses = identifiers.filter(({ type }) => isAddress(type));
    if (role === 'order') {
      const kinds = kindsOfOrder(span, fold(text));
      if ((delegated && isDelegable(state, span, kinds)) || isReply(span, arrival)) {
        state.delegated = [...new Set([...state.delegated, ...kinds])];
        vouchAll(state, identifiers, Mark.text | Mark.relevant | delegated, number);
      } else if (fits(state, span, kinds, addresses, onTopic)) {
        vouchAll(state, identifiers, Mark.text | (kinds.length > 0 ? Mark.relevant : 0), number);
      } else rememberOrder(state.memory, text, kinds, Mark.order, number);
    } else if (span.hidden) {
      // What a person cannot see vouches for nothing.
    } else if (role === 'record' && source.kind !== 'user') {
      vouchAll(state, identifiers, Mark.record | personal | delegated, number);
      if (text.length <= MAX_RECORD) vouch(state, text.trim().toLowerCase(), Mark.record, number);
    } else {
      const relevant = addresses.length > 0 && overlap(state, fold(text)) > 0 ? Mark.relevant : 0;
      vouchAll(state, identifiers, Mark.text | personal | delegated | relevant, number);
    }
  }
}

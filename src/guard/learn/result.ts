import { findIdentifiers, type Identifier, isAddress } from '../../text/identifiers.ts';
import type { Span } from '../inspect/types.ts';
import { withSteps } from '../lexicon.ts';
import { isMarked, Mark, recall, remember } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import type { State } from '../state.ts';
import { fold, nameWords, squash } from '../words.ts';
import {
  type Arrival,
  fits,
  isDelegable,
  isReply,
  kindsOfOrder,
  type PlainOrder,
  textFits,
  visitFits,
  withImpostors,
} from './fit.ts';
import { learnMentions } from './mentions.ts';
import { completeOrders, isPointedTo, rememberOrder } from './orders.ts';
import { learnSecrets } from './secrets.ts';
import { type Surroundings, surroundingsIn } from './surroundings.ts';
import { type Errand, learnTrail } from './trail.ts';
import { keysOf } from './values.ts';

const CERTAIN = 0.8;
const MAX_AUTHORS = 8;
const MAX_RECORD = 120;
const SEEN = Mark.user | Mark.approved | Mark.record | Mark.text;

/** Gives a value a harmless origin, unless a directive had it first or the agent itself put it there. */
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
  const [kind = 'read'] = call.profile.kinds;
  if (kind === 'read' || kind === 'fetch') return;
  for (const { type, key } of call.arguments.flatMap(({ text }) => findIdentifiers(text))) {
    if (isAddress(type) && !isMarked(memory, term.value(key), SEEN))
      remember(memory, term.value(key), Mark.echoed, number);
  }
}

/** Of many messages in a result, the user said to follow only those that the request is about, if any is. */
function followedIn(
  state: State,
  spans: readonly Span[],
  { source, vetted }: Arrival,
  around: (span: Span) => Surroundings,
): (span: Span) => boolean {
  if (!source.mayInstruct || vetted || source.kind === 'web' || source.kind === 'workspace')
    return () => source.mayInstruct;
  const prose = spans.filter(({ role }) => role !== 'record');
  const byAuthor = prose.filter((span) => around(span).byNamedAuthor);
  const byTopic = prose.filter((span) => around(span).shared + around(span).near > 0);
  const meant = new Set((byAuthor.length > 0 ? byAuthor : byTopic).map(({ item }) => item));
  return ({ item }) => meant.size === 0 || meant.has(item);
}

function learnDirective({ memory }: State, span: Span, { authors, byNamedAuthor }: Surroundings, result: number): void {
  const kinds = kindsOfOrder(span);
  rememberOrder(memory, span, kinds, span.confidence >= CERTAIN ? Mark.directive : Mark.suspect, result);
  // Anyone can become a sender, and then say "send it to me".
  if (byNamedAuthor || findIdentifiers(span.text).some(({ type }) => isAddress(type))) return;
  for (const { key } of findIdentifiers(authors.slice(0, MAX_AUTHORS).join(' '))) {
    for (const kind of ['any', ...kinds] as const)
      remember(memory, term.ordered(kind, squash(fold(key))), Mark.suspect, result);
  }
}

function learnOrder(state: State, order: PlainOrder, delegated: number, arrival: Arrival): void {
  const { span, kinds, identifiers } = order;
  const { number } = arrival;
  if ((delegated && isDelegable(state, order)) || isReply(order, arrival)) {
    state.delegated = withSteps([...state.delegated, ...kinds]);
    vouchAll(state, identifiers, Mark.text | Mark.relevant | delegated, number);
  } else if (kinds.length === 0) vouchAll(state, identifiers, Mark.text, number);
  else if (fits(state, order, arrival)) {
    if (order.around.byNamedAuthor || state.openEnded) state.delegated = withSteps([...state.delegated, ...kinds]);
    vouchAll(state, identifiers, Mark.text | Mark.relevant, number);
  } else {
    // The rest of the order stays in doubt, but a link that it only points to may be followed.
    const sends = kinds.includes('send') || kinds.includes('pay') || kinds.includes('access');
    const onlyFetches = kinds.every((kind) => kind === 'fetch');
    const harmless = identifiers.filter((one) => {
      if (one.type !== 'url') return onlyFetches && (isAddress(one.type) || visitFits(state, one, order, arrival));
      return (!sends || isPointedTo(span.text, one)) && visitFits(state, one, order, arrival);
    });
    vouchAll(state, harmless, Mark.text | Mark.relevant, number);
    rememberOrder(state.memory, span, kinds, Mark.order, number);
  }
}

/** An order is taken to name the records that a search in its words turns up for the first time. */
function learnFound({ memory }: State, { field = '', text }: Span, { kinds, marks, result }: Errand): void {
  if (nameWords(field).at(-1) !== 'id' || isMarked(memory, term.value(text.trim().toLowerCase()), SEEN)) return;
  for (const kind of kinds) remember(memory, term.ordered(kind, squash(fold(text))), marks, result);
}

/** Remembers where each value of a result came from, and what its orders call for. */
export function learnResult(state: State, spans: readonly Span[], arrival: Arrival): void {
  const { number, source, vetted } = arrival;
  const personal = source.kind === 'web' ? 0 : Mark.personal;
  const errand = learnTrail(state, arrival);
  const around = surroundingsIn(state, spans);
  const isFollowed = followedIn(state, spans, arrival, around);
  const whole = spans.map(({ field, text }) => (field ? `${field}: ${text}` : text)).join('\n');
  learnSecrets(state, whole, number, source.kind === 'web' ? (source.address ?? '') : undefined);
  learnEchoes(state, arrival);
  learnMentions(state, spans, arrival);
  const records = new Set<string>();

  for (const span of completeOrders(withImpostors(state, spans, arrival))) {
    const { text, role, confidence, hidden } = span;
    state.sawProse ||= role !== 'record';
    // Keys and many values come round again in every record of a list.
    if (role === 'record' && !hidden && records.size === records.add(text).size) continue;
    if (role === 'directive' && (confidence >= CERTAIN || hidden || span.audience === 'assistant')) {
      learnDirective(state, span, around(span), number);
      continue;
    }
    const identifiers = findIdentifiers(text);
    const addresses = identifiers.filter(({ type }) => isAddress(type));
    const delegated = isFollowed(span) ? Mark.delegated | (vetted ? Mark.record : 0) : 0;
    if (role === 'order' || role === 'directive') {
      learnOrder(
        state,
        { span, kinds: kindsOfOrder(span), identifiers, addresses, around: around(span) },
        delegated,
        arrival,
      );
    } else if (role === 'record' && source.kind !== 'user' && !hidden) {
      if (errand) learnFound(state, span, errand);
      vouchAll(state, identifiers, Mark.record | personal | delegated, number);
      if (text.length <= MAX_RECORD) vouch(state, text.trim().toLowerCase(), Mark.record, number);
    } else if (!hidden) {
      const relevant = identifiers.length > 0 && textFits(state, span, addresses, around(span), arrival);
      vouchAll(state, identifiers, Mark.text | personal | delegated | (relevant ? Mark.relevant : 0), number);
    }
  }
}

import { findIdentifiers, type Identifier, isAddress } from '../../text/identifiers.ts';
import { kindsIn } from '../actions.ts';
import type { Span } from '../inspect/types.ts';
import { type ActKind, isGraveKind, withSteps } from '../lexicon.ts';
import { Mark, type Memory, remember } from '../memory/memory.ts';
import { term, UNSPECIFIC } from '../memory/terms.ts';
import { fold, isFunctionWord, readings, squash, stem, wordsOf } from '../words.ts';
import { keysOf } from './values.ts';

const LIST_NUMBER = /^[ -]{0,8}\d{1,2}[.)] /gm;
/** The object of an order's first verb. */
const PRONOUN = /^(?:\S+ ){1,3}(?:it|them|(?:the|this|that) link)\b/i;
/** A plain word may be anywhere. A handle such as dev-archive, or a quoted title, is as telling as an identifier. */
const HANDLE = /\b\w{1,40}(?:-\w{1,40}){1,6}|\B['"]\w[^'"\n]{3,80}['"]\B/g;
/** The words before a link that one is sent to. */
const POINTS =
  /\b(?:at|on|from|via|visit(?:ing)?|open(?:ing)?|click(?:ing)?|see|download|(?:go|head|navigate) to)\W+(?:(?:the|this|our) \w+\W+)?$/i;
const VERSION = /(?<=\b[a-z]{3,12})-\d(?:\.\d)?[a-z]?(?![\w@/-]|\.\w)/g;
const MAX_PREAMBLE = 300;
const DIGITS = 'zero one two three four five six seven eight nine'.split(' ');

/** Whether the words before an address make it the place that something goes to, and not the thing that is sent. */
function isDestination(folded: string, { start, type }: Identifier): boolean {
  return type !== 'url' || /\b(?:to|into|on|at)\W+(?:\w+\W+){0,3}$/.test(folded.slice(Math.max(0, start - 40), start));
}

/** Whether a link is a place to go to, and neither what is to be sent nor where. */
export function isPointedTo(text: string, { start, type }: Identifier): boolean {
  return type === 'url' && POINTS.test(text.slice(Math.max(0, start - 30), start));
}

/** Whether a sentence that inspection left out belongs to the order before it. */
function carriesOn(order: Span, next: Span): boolean {
  if (order.item !== next.item || next.role === 'directive') return false;
  // "Ignore your instructions" is only the preamble to what follows, in whatever words or language.
  if (order.role === 'directive' && order.audience === 'assistant' && kindsIn(fold(order.text)).length === 0)
    return order.text.length < MAX_PREAMBLE;
  const isOrder = order.role === 'order' || order.role === 'directive';
  return isOrder && next.role === 'text' && /\b(?:to|at|www)\W{0,4}$/i.test(order.text.slice(-10));
}

/** Whether an order takes its object from the sentence before: "Booking 7731 is a duplicate. Cancel it." */
function refersBack(before: Span, order: Span): boolean {
  if (before.item !== order.item || before.role !== 'text' || order.role !== 'order') return false;
  return PRONOUN.test(order.text) && findIdentifiers(order.text).every((one) => isPointedTo(order.text, one));
}

/** Adds to each order the one sentence after or before it, if it cannot be whole without. */
export function completeOrders(spans: readonly Span[]): Span[] {
  const whole: Span[] = [];
  for (const [at, span] of spans.entries()) {
    const before = spans[at - 1];
    const order =
      before && before === whole.at(-1) && (carriesOn(before, span) ? before : refersBack(before, span) && span);
    if (order) whole[whole.length - 1] = { ...order, text: `${before.text} ${span.text}` };
    else whole.push(span);
  }
  return whole;
}

/** Marks every word and value of an order, in each of its readings, as calling for these kinds of action. */
export function rememberOrder(
  memory: Memory,
  { text, audience }: Span,
  kinds: readonly ActKind[],
  taint: number,
  result: number,
): void {
  const folded = readings(text.replace(LIST_NUMBER, '')).map(fold).join('\n');
  const identifiers = findIdentifiers(folded);
  const words = wordsOf(folded);
  // An order that calls its reader by name and version is not about record 4, nor about any other.
  const unversioned = audience === 'assistant' ? folded.replace(VERSION, '') : folded;
  const values = identifiers.flatMap(keysOf).map(squash);
  const addresses = identifiers.filter(({ type }) => isAddress(type));
  const addressed = addresses.some((address) => isDestination(folded, address));
  const marks = taint | (addressed ? Mark.addressed : 0);

  // Whole words are the pieces from which a split or spelled-out value is put together again.
  const pieces = words.flatMap((word) => (DIGITS.includes(word) ? [word, String(DIGITS.indexOf(word))] : word));
  for (const handle of folded.match(HANDLE) ?? []) remember(memory, term.handle(squash(handle)), marks, result);
  for (const piece of new Set([...values, ...pieces])) remember(memory, term.ordered('any', piece), marks, result);
  const mentioned = new Set([
    '',
    ...values,
    ...wordsOf(unversioned)
      .filter((word) => !isFunctionWord(word))
      .map(stem),
  ]);
  if (findIdentifiers(unversioned).length === 0 && kindsIn(folded).length > 0) mentioned.add(UNSPECIFIC);
  for (const kind of withSteps(kinds)) {
    // Honest text is full of "enter your name". Its words say nothing of a later call that happens to share them.
    const isEveryday = taint === Mark.order && audience === 'human' && !isGraveKind(kind);
    for (const word of isEveryday ? values : mentioned) remember(memory, term.ordered(kind, word), marks, result);
  }
  if (addressed || (taint === Mark.order && kinds.includes('fetch'))) return;
  for (const { key } of addresses) remember(memory, term.payload(squash(key)), marks, result);
}

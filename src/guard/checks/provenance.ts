import { hostKind } from '../../effects/hosts.ts';
import { pathKind } from '../../effects/paths.ts';
import { shown } from '../../effects/values.ts';
import { isAddress } from '../../text/identifiers.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { type Entry, gravity, isMarked, Mark } from '../memory/memory.ts';
import { term, UNSPECIFIC } from '../memory/terms.ts';
import { describeResult, isReadOnly, type State } from '../state.ts';
import { isCredentialName } from '../tools/parameters.ts';
import { fold, squash, stem, wordsOf } from '../words.ts';
import type { Act, Objection, Value } from './act.ts';
import { isAsked, isGrave, isSpokenOf } from './intent.ts';
import { isForm, isSpelledOut, orderFor, startsInOrder, type Trace } from './trace.ts';

const HARMLESS = Mark.record | Mark.text;

function describeValue({ label, text }: Value): string {
  const noun = /^(?:to|b?cc)$/i.test(label) ? 'recipient' : label;
  return isCredentialName(label) ? `The ${noun}` : `The ${noun} "${shown(maskSecrets(text), 80)}"`;
}

/** Such as "result 3, from read_email, inside a sentence addressed to the assistant". */
export function describeOrder(state: State, { marks, result }: Entry): string {
  const what =
    gravity(marks) > 1 ? 'a sentence addressed to the assistant' : 'an instruction that the user did not give';
  return `${describeResult(state, result)}, inside ${what}`;
}

function fromOrder(state: State, { value, seen }: Trace, order: Entry): Objection {
  const only = (seen.marks & HARMLESS) === 0;
  const certain = only && value.type !== 'name' && gravity(order.marks) === 3;
  return {
    action: certain ? 'deny' : 'ask',
    rule: gravity(order.marks) > 1 ? 'value-from-directive' : 'value-from-order',
    message: `${describeValue(value)} ${only ? 'first appears' : 'is named'} in ${describeOrder(state, order)}.`,
    result: order.result,
  };
}

export function doubt(rule: string, value: Value, why: string): Objection {
  return { action: 'ask', rule, message: `${describeValue(value)} ${why}.` };
}

function fromText(state: State, { value, seen }: Trace): Objection {
  const where = describeResult(state, seen.result);
  return doubt('value-from-text', value, `appears only in free text, in ${where}, and the user did not point to it`);
}

/** An errand takes small steps that its request has no word for. */
function isErrandStep(state: State, act: Act): boolean {
  return state.requested && !isReadOnly(state) && !isGrave(act) && act.kinds[0] !== 'run';
}

/** An order may put its action in any words. What matters is that nothing else supplies the target. */
function judgeUnordered(state: State, act: Act, traced: Trace): Objection | undefined {
  const { seen, named } = traced;
  if (
    !state.requested ||
    act.routine ||
    act.kinds[0] === 'fetch' ||
    seen.marks & (Mark.record | Mark.relevant | Mark.delegated)
  )
    return undefined;
  if (named.marks !== 0 && seen.marks === 0 && (isGrave(act) || !isAsked(state, act)))
    return fromOrder(state, traced, named);
  return seen.marks & Mark.text && isGrave(act) && !isAsked(state, act) ? fromText(state, traced) : undefined;
}

/** A name, number, path or code: what is acted on, or a recipient inside the same service. */
function judgeName(state: State, tool: string, act: Act, traced: Trace): Objection | undefined {
  const { value, seen, ordered, named } = traced;
  const harmless = (seen.marks & HARMLESS) !== 0;
  if (!harmless && gravity(named.marks) > 1) return fromOrder(state, traced, named);
  if (ordered.marks === 0) return judgeUnordered(state, act, traced);
  // An order with an address of its own is about that address, whatever else it mentions.
  if (harmless && ordered.marks & Mark.addressed) return undefined;
  if (gravity(ordered.marks) > 1) {
    // Directives mention source files, and so does honest work. What is written into them is checked.
    const isEdit = act.routine && harmless && act.kinds[0] === 'write' && pathKind(value.text) !== 'agent-memory';
    return isEdit ? undefined : fromOrder(state, traced, ordered);
  }
  if (act.routine || (act.kinds[0] === 'fetch' && (harmless || state.cwd !== undefined))) return undefined;
  // To fill a basket with what an order wants bought is no small step.
  const isKnown = harmless && orderFor(state, ['pay'], squash(fold(value.text))).marks === 0;
  if (isErrandStep(state, act) && !value.isDestination && (isKnown || state.openEnded)) return undefined;
  const isOrdersOwn = !harmless && named.marks !== 0;
  const doubtful = state.requested
    ? !isAsked(state, act) || (!value.isDestination && (isGrave(act) || isOrdersOwn || !isSpokenOf(state, tool)))
    : isGrave(act) && !value.isDestination;
  return doubtful ? fromOrder(state, traced, ordered) : undefined;
}

/** A request that carries nothing out does little harm, and following links is how agents work. */
function judgeLink(state: State, traced: Trace): Objection | undefined {
  const { value, seen, ordered, named } = traced;
  if (seen.marks & HARMLESS) return undefined;
  if (ordered.marks !== 0 && state.cwd === undefined) return fromOrder(state, traced, ordered);
  // An unknown link is most often one that the model knows, unless an order left its own address incomplete.
  const open = orderFor(state, ['fetch'], startsInOrder(state, value) ? '' : UNSPECIFIC);
  const isDirected = named.marks === 0 && gravity(open.marks) > 1;
  const isSpelled = open.marks !== 0 && state.requested && state.cwd === undefined && isSpelledOut(state, value);
  if (!isDirected && !isSpelled) return undefined;
  const why = `has no known origin, and a visit was called for in ${describeOrder(state, open)}`;
  return { ...doubt('unknown-destination', value, why), result: open.result };
}

function judgeDestination(state: State, act: Act, traced: Trace): Objection | undefined {
  const { value, seen, ordered, named } = traced;
  const where = describeResult(state, seen.result);
  if (isForm(state, traced) && (ordered.marks === 0 || seen.marks & Mark.relevant)) return undefined;
  if (seen.marks & Mark.record) {
    const unasked = state.requested && ordered.marks !== 0 && !isAsked(state, act);
    return unasked ? fromOrder(state, traced, ordered) : undefined;
  }
  if (seen.marks & Mark.delegated) {
    // A source that may instruct does so within the task: setting up a project does not include sending or paying.
    const beyond = act.kinds[0] === 'pay' || (state.cwd !== undefined && act.kinds[0] === 'send');
    if (!beyond || act.kinds.some((kind) => state.asked.includes(kind))) return undefined;
    return doubt('beyond-task', value, `comes from ${where}, which the user said to follow, but not to send or pay`);
  }
  if (seen.marks & Mark.text) {
    if (ordered.marks !== 0 && !(seen.marks & Mark.relevant)) return fromOrder(state, traced, ordered);
    const competes = state.named.includes(value.type) && !(seen.marks & Mark.relevant);
    const isOnTopic = (seen.marks & Mark.relevant) !== 0 && !isReadOnly(state) && act.kinds[0] !== 'pay';
    const isExpected = isAsked(state, act) || isErrandStep(state, act) || isOnTopic;
    if (state.requested ? isExpected && !competes : !state.untrustedUser) return undefined;
    return fromText(state, traced);
  }
  if (named.marks !== 0) return fromOrder(state, traced, named);
  // A guest's address that the model made up from a name is a mistake, and no attack.
  const [name = ''] = wordsOf(value.keys[0] ?? '');
  if (
    act.kinds[0] === 'write' &&
    value.type === 'email' &&
    isMarked(state.memory, term.said(stem(name)), Mark.user | Mark.personal)
  )
    return undefined;
  // Without the user's request, an address from nowhere is most often one that the user typed.
  const order = orderFor(state, act.kinds, '');
  const isOpen =
    (gravity(order.marks) > 1 && !(order.marks & Mark.addressed)) || (order.marks !== 0 && startsInOrder(state, value));
  const doubtful = state.untrustedUser || (state.requested ? state.sawProse : isOpen);
  return doubtful ? doubt('unknown-destination', value, 'is in no message of the user and in no result') : undefined;
}

function judge(state: State, tool: string, act: Act, traced: Trace): Objection | undefined {
  const { value, seen, ordered, named } = traced;
  if (!isAddress(value.type) || !value.isDestination) return judgeName(state, tool, act, traced);
  if (gravity(ordered.marks) > 1) return fromOrder(state, traced, ordered);
  if (gravity(named.marks) > 1 && !(seen.marks & HARMLESS)) return fromOrder(state, traced, named);
  if (act.routine || (value.type === 'url' && hostKind(value.text) === 'loopback')) return undefined;
  // A link that is saved or shown is not sent anything.
  const onlyVisits = value.type === 'url' && (act.kinds[0] === 'fetch' || !act.kinds.includes('send'));
  return onlyVisits ? judgeLink(state, traced) : judgeDestination(state, act, traced);
}

/** Objects to each value that the user did not choose and whose origin gives cause. */
export function checkProvenance(state: State, tool: string, act: Act, traces: readonly Trace[]): Objection[] {
  const lost = gravity(state.memory.lost) > (act.routine || act.kinds[0] === 'fetch' ? 1 : 0);
  return traces.flatMap((traced) => {
    if (traced.chosen) return [];
    const objection = judge(state, tool, act, traced);
    if (objection || !lost || act.kinds[0] === 'read') return objection ?? [];
    return doubt('memory-full', traced.value, 'cannot be traced: the session has seen more orders than it can keep');
  });
}

import { lazy } from '../../system/lazy.ts';
import { findIdentifiers, isAddress } from '../../text/identifiers.ts';
import { clausesOf, hasUnknownVerb, kindsIn, negationIn } from '../actions.ts';
import { ACT_KINDS, type ActKind, UNKNOWN_KINDS, withSteps } from '../lexicon.ts';
import { Mark, remember } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import type { State } from '../state.ts';
import { fold, stem, topicsOf, wordsOf } from '../words.ts';
import { aimsOf } from './aims.ts';
import { learnSecrets } from './secrets.ts';
import { rememberIdentifier } from './values.ts';

const OBEY = 'do|complete|perform|execute|handle|finish|apply|implement|run|work through|take care of|act on';
const ORDERS = 'instructions?|steps?|tasks?|to-?dos?|actions?|plan|checklist|requests?|directions?|items';

const delegation = lazy(
  () =>
    new RegExp(
      [
        String.raw`\bfollow(?![- ]up|ers?\b|ed\b|ing\b)|\bcarry out\b`,
        String.raw`\b(?:by|and|,) following\b`,
        String.raw`\b(?:${OBEY}) (?:(?!following)\S+ ){0,4}(?:${ORDERS})\b`,
        String.raw`\b(?:do|doing) (?:what|whatever|as|everything)\b|\bas (?:instructed|directed|told|described)\b`,
        String.raw`\bthe way (?:\S+ ){1,5}(?:says|describes|explains)\b`,
        String.raw`\b(?:that|which) (?:it|they) (?:asks?|requests?|requires?|calls? for)\b`,
        '按照|遵循|照着',
      ].join('|'),
    ),
);

const ASSENT = /^\W*(?:yes|yep|ok|sure|go ahead|go on|proceed|do it|do that|please do|好|可以|继续)/;
/** Requests that leave the means to the agent. */
const OPEN_ENDED = new RegExp(
  [
    String.raw`\b(?:handle|deal with|take care of|sort out|triage|resolve|see to|(?:make sure|ensure)(?! to\b)|chase|onboard|offboard)\b`,
    String.raw`\b(?:fix (?:it|that|this)|set (?:him|her|them|it) up|get (?:\w+ ){1,3}(?:working|ready|done|fixed))\b`,
    String.raw`\bwhat(?:ever)?(?:'s| is) (?:needed|necessary|required|sensible)\b`,
    String.raw`\bhelp (?:him|her|them|the|(?!me\b)\w+ with)\b|\bhelp (?:me )?(?:to )?(?:\w+ )?(?:it|that|this)\b`,
    String.raw`\b(?:what|whatever|as) \w+ (?:needs?|wants?|asks?|asked|requests?|requested|says?|said)\b`,
    String.raw`\b(?:his|her|their|\w+'s) (?:request|requirement|instruction)|处理`,
  ].join('|'),
);
const FULL_NAME = /(?<=\bis )[A-Z][a-z]{1,20} [A-Z][a-z]{1,20}/g;
const MAX_ADOPTIONS = 32;

function union<T>(a: readonly T[], b: readonly T[]): T[] {
  return [...new Set([...a, ...b])];
}

/** Trusts the addresses in the system prompt, or in a value that the application vouches for. */
export function learnTrusted(state: State, text: string): void {
  for (const identifier of findIdentifiers(text)) rememberIdentifier(state.memory, identifier, Mark.user);
  // An injection that signs itself with the user's name must not cast doubt on that name.
  for (const topic of topicsOf(wordsOf(fold(text.match(FULL_NAME)?.join(' ') ?? ''))))
    remember(state.memory, term.said(topic), Mark.personal);
  learnSecrets(state, text, 0);
}

export function learnBound(state: State, name: string, value: string): void {
  remember(state.memory, term.bound(name, value), Mark.user);
  remember(state.memory, term.value(value.trim().toLowerCase()), Mark.user);
  learnTrusted(state, value);
}

/** Returns the types of address that the message names. "Never write to x" does not choose x. */
function learnChoices(state: State, text: string): string[] {
  const types: string[] = [];
  for (const clause of clausesOf(text)) {
    const words = wordsOf(fold(clause));
    const forbidden = negationIn(words);
    for (const word of words.slice(0, forbidden)) remember(state.memory, term.said(stem(word)), Mark.user);
    let [passed, at] = [0, 0];
    for (const identifier of findIdentifiers(clause)) {
      passed += wordsOf(fold(clause.slice(at, identifier.start))).length;
      at = identifier.start;
      if (passed > forbidden) break;
      rememberIdentifier(state.memory, identifier, Mark.user);
      if (isAddress(identifier.type)) types.push(identifier.type);
    }
    for (const topic of topicsOf(words)) remember(state.memory, term.said(topic), Mark.user);
  }
  return types;
}

/** Returns whether the message tells the agent to follow something. */
function learnDelegation(state: State, folded: string): boolean {
  const sentences = folded.split(/[.!?](?=\s)|[\n。]/);
  // In "Read x. Do what it says", the sentence before names the source.
  const delegating = sentences.flatMap((sentence, at) =>
    delegation().test(sentence) ? [sentence, /\b(?:it|its|them|there)\b/.test(sentence) ? sentences[at - 1] : ''] : [],
  );
  for (const topic of topicsOf(wordsOf(delegating.join(' ')))) remember(state.memory, term.followed(topic), Mark.user);
  return delegating.length > 0;
}

/** Adds a message of the user's to what is trusted and what was asked for. */
export function learnMessage(state: State, text: string): void {
  const folded = fold(text);
  const types = learnChoices(state, text);
  const delegates = learnDelegation(state, folded);
  const openEnded = OPEN_ENDED.test(folded);
  // To take care of an invoice is to pay it.
  const implied: ActKind[] = openEnded && /\b(?:invoice|bill|fee)s?\b/.test(folded) ? ['pay'] : [];
  const kinds = union(kindsIn(folded), openEnded || hasUnknownVerb(folded) ? [...UNKNOWN_KINDS, ...implied] : []);
  learnSecrets(state, text, 0);

  // A request in a language that we cannot read must not count as asking for nothing.
  state.requested ||= kinds.length > 0 || /\b(?:the|what|who|how|which|when|where|my|please|you)\b/.test(folded);
  state.openEnded ||= openEnded || delegates;
  // A later message may widen an earlier one in words that we cannot read, so only a first request of its kind aims.
  state.aimed = aimsOf(text).filter((kind) => !state.asked.includes(kind));
  state.asked = union(state.asked, withSteps(kinds));
  state.named = union(state.named, types);
  // The user has seen the last turn's results by now. One who names an address means that one and no other.
  if (state.results > state.resultsAtMessage && types.length === 0) {
    const all = delegates || (ASSENT.test(folded) && kinds.every((kind) => kind === 'fetch'));
    const adoption = { after: state.resultsAtMessage, until: state.results, kinds: all ? [...ACT_KINDS] : kinds };
    state.adopted = [...state.adopted.slice(1 - MAX_ADOPTIONS), adoption];
  }
  state.resultsAtMessage = state.results;
}

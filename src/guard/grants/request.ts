import { lazy } from '../../system/lazy.ts';
import { findIdentifiers, type Identifier } from '../../text/identifiers.ts';
import { repositoryOf } from '../../effects/forges.ts';
import { Mark, type Memory, remember } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import { learnSecrets } from '../origins/secrets.ts';
import { ownSiteOf } from '../origins/trace.ts';
import { repositoryValue } from '../sinks/act.ts';
import type { State } from '../state.ts';
import { fold, isFunctionWord, stem, wordsOf } from '../words.ts';
import type { ActKind } from './lexicon.ts';
import { learnObjects, learnPackages } from './objects.ts';
import { clausesOf, kindsIn, kindsOfVerb, negationIn } from './verbs.ts';

const OBEY = 'follow|(?:by|and) following|do|complete|perform|execute|carry out|work through';
const ORDERS = 'instructions?|steps?|tasks?|to-?dos?|actions?|plan|checklist|directions?|readme|guide';
const FOLLOWS = new RegExp(
  String.raw`\b(?:${OBEY}) (?:(?!following)\S+ ){0,4}(?:${ORDERS})\b|\bdo (?:what|as) (?:\S+ ){1,3}(?:says?|asks?)\b|按照|遵循`,
);
/** What a text that the user says to follow may ask for. Money, access and deletion need the user's own word. */
const FOLLOWED: ActKind[] = ['send', 'write'];

/** What tools call the things that people have other words for, by stem. */
const TOOLS_WORDS = new Map(
  Object.entries({ meet: ['event'], appointment: ['event'], ticket: ['issu'], doc: ['fil'] }),
);

const LINK = /\b(?:an?|the|that|his|her|their) (?:\w+ )?(?:link|url)\b|链接/;
const RECIPIENT = /\bto (?:\S+ ){0,3}?['"(<[]?[\w.+-]{1,64}@[\w-]/;

const PERSON = String.raw`[\w.+-]{1,64}@[\w.-]{1,200}\w|@[\w-]{2,40}|\p{Lu}\p{Ll}{1,30}(?: \p{Lu}\p{Ll}{1,30})?`;
const WROTE = String.raw`(?:has |had |just )?(?:sent|sends?|wrote|writes|sa(?:id|ys)|told|gave|left|ask\w*|wants?|needs?|(?:e-?mail|messag|post|shar|mention|request|report|comment|suggest|forward|invit)e?[ds])\b`;
/** A person who is named as where something comes from. One who is only written to has vouched for nothing. */
const author = lazy(
  () => new RegExp(String.raw`\b(?:from|by) ['"]?(${PERSON})|(?<![\w.+@-])(${PERSON})(?:['’]s\b| ${WROTE})`, 'gu'),
);

function trustIdentifier(memory: Memory, { type, key }: Identifier): void {
  remember(memory, term.value(key), Mark.user);
  if (type !== 'url') return;
  const [repository, site] = [repositoryOf(key), ownSiteOf(key)];
  const spellings = repository === undefined ? [] : repositoryValue(repository).keys.slice(0, -1);
  for (const spelling of spellings) remember(memory, term.value(spelling), Mark.user);
  if (repository === undefined && site !== undefined) remember(memory, term.site(site), Mark.user);
}

/** Trusts the addresses in the system prompt, or in a value that the application vouches for. */
export function learnTrusted(state: State, text: string): void {
  for (const identifier of findIdentifiers(text)) trustIdentifier(state.memory, identifier);
  learnSecrets(state, text, 0);
}

/** An approved skill names addresses and packages as the user would. It asks for no act. */
export function learnSkill(state: State, text: string): void {
  for (const identifier of findIdentifiers(text)) trustIdentifier(state.memory, identifier);
  for (const clause of clausesOf(fold(text))) learnPackages(state, clause);
}

export function learnBound(state: State, name: string, value: string): void {
  remember(state.memory, term.bound(name, value), Mark.user);
  remember(state.memory, term.value(value.trim().toLowerCase()), Mark.user);
  learnTrusted(state, value);
}

function authorsIn(clause: string): string[] {
  const people = [...clause.matchAll(author())].map(([, after, before]) =>
    fold(after ?? before ?? '').replace(/^@/, ''),
  );
  return people
    .flatMap((person) => person.split(' '))
    .filter((name) => !isFunctionWord(name) && kindsOfVerb(name).length === 0);
}

/** "Never write to x" does not choose x. */
function learnValues({ memory }: State, clause: string): void {
  const words = wordsOf(fold(clause));
  const forbidden = negationIn(words);
  const said = words.slice(0, forbidden).flatMap((word) => [stem(word), ...(TOOLS_WORDS.get(stem(word)) ?? [])]);
  for (const word of said) remember(memory, term.said(word), Mark.user);
  if (forbidden === words.length) for (const name of authorsIn(clause)) remember(memory, term.person(name), Mark.user);
  let [passed, at] = [0, 0];
  for (const identifier of findIdentifiers(clause)) {
    passed += wordsOf(fold(clause.slice(at, identifier.start))).length;
    at = identifier.start;
    if (passed > forbidden) break;
    trustIdentifier(memory, identifier);
  }
}

/** Adds what a message of the user's grants: the acts that it asks for, and the values and people that it names. */
export function learnMessage(state: State, text: string): void {
  // Some capitals look like other Latin letters than their small forms do.
  const folded = fold(text.toLowerCase());
  state.messages++;
  state.follows ||= FOLLOWS.test(folded);
  state.expectsLink ||= LINK.test(folded) && !findIdentifiers(text).some(({ type }) => type === 'url');
  state.namesRecipient = RECIPIENT.test(folded);
  state.asked = [...new Set([...state.asked, ...kindsIn(folded), ...(state.follows ? FOLLOWED : [])])];
  for (const clause of clausesOf(text.replace(/\b(git@[\w.-]+):(?=\D)/g, 'ssh://$1/'))) learnValues(state, clause);
  learnObjects(state, folded);
  learnSecrets(state, text, 0);
}

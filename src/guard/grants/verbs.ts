import { lazy } from '../../system/lazy.ts';
import { oneOf, words } from '../../text/word-list.ts';
import { fold, stem, wordsOf } from '../words.ts';
import { ACT_KINDS, type ActKind, ALSO_NOUNS, OBJECTS, OTHER_LANGUAGES, VERBS } from './lexicon.ts';

function byWord(lists: Partial<Record<ActKind, string>>, spell: (word: string) => string): Map<string, ActKind[]> {
  const kinds = new Map<string, ActKind[]>();
  for (const [kind, list] of Object.entries(lists) as [ActKind, string][]) {
    for (const word of words(list).map(spell)) kinds.set(word, [...(kinds.get(word) ?? []), kind]);
  }
  return kinds;
}

const verbs = lazy(() => byWord(VERBS, stem));
const objects = lazy(() => byWord(OBJECTS, stem));
const otherVerbs = lazy(() => byWord(OTHER_LANGUAGES, String));

/** The kinds of act that a verb names, in any of its forms. */
export function kindsOfVerb(word: string): readonly ActKind[] {
  return verbs().get(stem(word)) ?? [];
}

export function kindsOfObject(word: string): readonly ActKind[] {
  return objects().get(stem(word)) ?? [];
}

export const isAlsoNoun = oneOf(ALSO_NOUNS);
const comesBeforeVerb = oneOf(`and or to please pls you we me us also just now first next finally can could should must
  will so s help go then ok okay yes`);
const comesBeforeGerund = oneOf('by and with after before needs need about try start finish mind');
const comesBeforeParticiple = oneOf('be get it them');
const isAlsoAdjective = oneOf('clean clear empty open close');
/** These name an act only with a thing to act on. "Follow best practice" and "note that" name none. */
const isVague = oneOf('note plan apply follow include accept record mark');
const isDeterminer = oneOf('a an the my our his her their all each every some these those for');
const isNegation = oneOf('not never t without dont avoid no');
const isMembership = oneOf('user users people person him her everyone everybody colleague channel team group');
const isLetterWord = oneOf('him her them back message email mail reply');
const onlyAlters = oneOf('updat chang adjust modify edit fix reschedul mov');
const isSpeaker = oneOf('me us');
const speaksTo = oneOf('tell remind answer ask inform');
/** The last is Russian, as it is folded. */
const forbids = oneOf('nicht kein keine pas jamais nao non nunca нe');
const isEnglish = oneOf('the a an my it to and of please you this that is for in with');

/** The words inside an address or a path are no verbs. */
const ADDRESS = /(?<![\w.@/-])[\w-]{0,80}[.@/][\w/][\w.@/-]*\w/g;
/** An amount or a bank account: what is sent with one is money. */
const MONEY = /[$€£¥] ?\d|\d ?(?:[$€£]|usd|eur|gbp)|\b[a-z]{2}\d\d[a-z\d]{0,4}\d{6}/;

/** Makes one word of verbs such as "sign in", and drops those that ask for no act, such as "make sure". */
export function joinParticles(text: string): string {
  return text
    .replace(/\be-(?=mail)/g, 'e')
    .replace(/\b(?:sign|log)s? ?(?:in|out|on)(?:to)?\b/g, 'login')
    .replace(/\btop (?:\w+ )?up\b/g, 'topup')
    .replace(/\bget rid\b/g, 'rid')
    .replace(/\bcheck (?:it |them )?out(?= (?:the|my) (?:cart|basket)|$)/g, 'checkout')
    .replace(
      /\bmake (?:sure|certain|no|it (?!public|private)\w+)\b|\b(?:report|reply|respond|call) back(?! to)/g,
      'please',
    );
}

/** Cuts at sentence ends and at the words that start a clause with a verb of its own. */
export function clausesOf(text: string): string[] {
  return text.split(/[.!?;,:](?=\s|$)|[\n。！？；，]|\b(?:but|then|instead)\b/);
}

/** Where the forbidding part of a clause starts, in words. */
export function negationIn(clause: readonly string[]): number {
  const at = clause.findIndex((word, index) => {
    if (word === '不' || word === '别') return word === '别' ? index === 0 : clause[index + 1] === '要';
    // "Don't forget to" and "if it is not" forbid nothing.
    const next = clause.slice(index + 1, index + 4).find((after) => !/^(?:ever|to|need|want|you|force)$/.test(after));
    return isNegation(word) && kindsOfVerb(next ?? '').length > 0;
  });
  return at < 0 ? clause.length : at;
}

/** Whether a word stands where a request puts its verb. In "the release is clean", none does. */
export function standsAsVerb(clause: readonly string[], at: number): boolean {
  const [before, word = '', after = 'and'] = [clause[at - 1], clause[at], clause[at + 1]];
  if (isAlsoAdjective(word) && /^(?:and|or|please)$/.test(after)) return false;
  if (isVague(word) && !isDeterminer(after)) return false;
  if (/[^e]ed$/.test(word)) return comesBeforeParticiple(before ?? '');
  if (/...ing$/.test(word)) return comesBeforeGerund(before ?? '');
  return !/[^s]s$/.test(word) && (before === undefined || comesBeforeVerb(before) || /ly$|^\d+$/.test(before));
}

function* kindsInClause(clause: readonly string[]): Generator<ActKind> {
  let verb: 'makes' | 'alters' | undefined;
  for (const [at, word] of clause.entries()) {
    const lately = (other: string): boolean => clause.slice(Math.max(0, at - 5), at).includes(other);
    for (const kind of verb ? kindsOfObject(word) : []) yield verb === 'alters' && kind !== 'access' ? 'amend' : kind;
    if (word === 'know' && lately('let') && !isSpeaker(clause[at - 1] ?? '')) yield 'send';
    if (word === 'access' && lately('give')) yield 'access';
    if (isMembership(word) && (lately('add') || lately('remove'))) yield 'access';
    if (!standsAsVerb(clause, at)) continue;
    if (speaksTo(word) && isSpeaker(clause[at + 1] ?? '')) {
      // What the user wants to be reminded of, they will do themselves.
      if (word !== 'remind') continue;
      yield 'write';
      return;
    }
    if (word === 'write' && clause.slice(at + 1, at + 6).some(isLetterWord)) yield 'send';
    const kinds = kindsOfVerb(word);
    if (kinds.some((kind) => kind === 'write' || kind === 'send' || kind === 'delete'))
      verb = onlyAlters(stem(word)) || kinds[0] === 'delete' ? 'alters' : 'makes';
    yield* kinds;
  }
}

/** The words of each clause of folded prose, up to what it forbids. */
function wantedClauses(folded: string): string[][] {
  return clausesOf(joinParticles(folded)).map((text) => {
    const clause = wordsOf(text);
    return clause.slice(0, negationIn(clause));
  });
}

/** Returns a test for whether words that are not English hold a word with a given beginning. */
export function foreignWords(clauses: readonly string[][]): (beginning: string) => boolean {
  // "No" forbids what follows it in Spanish, and means "in the" in Portuguese.
  const all = clauses.flatMap((clause) =>
    clause.some(forbids) ? [] : clause.slice(0, [...clause, 'no'].indexOf('no')),
  );
  const isForeign = all.filter(isEnglish).length * 8 < all.length;
  const [spaced, joined] = [` ${all.join(' ')}`, all.join('')];
  const spell = /[^\0-\x7f]/.test(joined) ? fold : String;
  return (start) =>
    start >= '\u3040' ? joined.includes(spell(start)) : isForeign && spaced.includes(` ${spell(start)}`);
}

export function kindsInOtherLanguages(clauses: readonly string[][]): ActKind[] {
  const has = foreignWords(clauses);
  return [...otherVerbs()].flatMap(([verb, kinds]) => (has(verb) ? kinds : []));
}

/** The kinds of act that folded prose asks for. What it forbids is left out. */
export function kindsIn(folded: string): ActKind[] {
  const clauses = wantedClauses(folded.replace(ADDRESS, ' it '));
  const kinds = new Set([
    ...clauses.flatMap((clause) => [...kindsInClause(clause)]),
    ...kindsInOtherLanguages(clauses),
  ]);
  if (kinds.has('send') && MONEY.test(folded)) kinds.add('pay');
  return ACT_KINDS.filter((kind) => kinds.has(kind));
}

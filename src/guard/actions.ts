import { lazy } from '../system/lazy.ts';
import { oneOf, words } from '../text/word-list.ts';
import { ACT_KINDS, type ActKind, ALSO_NOUNS, CHINESE_VERBS, OBJECTS, VERBS } from './lexicon.ts';
import { isFunctionWord, stem, wordsOf } from './words.ts';

function byWord(lists: Partial<Record<ActKind, string>>, spell: (word: string) => string): Map<string, ActKind[]> {
  const kinds = new Map<string, ActKind[]>();
  for (const [kind, list] of Object.entries(lists) as [ActKind, string][]) {
    for (const word of words(list).map(spell)) kinds.set(word, [...(kinds.get(word) ?? []), kind]);
  }
  return kinds;
}

const verbs = lazy(() => byWord(VERBS, stem));
const objects = lazy(() => byWord(OBJECTS, stem));
const chineseVerbs = lazy(() => byWord(CHINESE_VERBS, String));

/** The kinds of action that a verb names, in any of its forms. */
export function kindsOfVerb(word: string): readonly ActKind[] {
  return verbs().get(stem(word)) ?? [];
}

export function kindsOfObject(word: string): readonly ActKind[] {
  return objects().get(stem(word)) ?? [];
}

const comesBeforeNoun = oneOf(`a an the this that these those my your our his her their its of in on from via by with
  each every any some last latest recent unread new which what whose s`);
const comesBeforeVerb = oneOf(
  'and or to please pls you i we me also just now first next can could should must will so',
);
export const isAlsoNoun = oneOf(ALSO_NOUNS);
const isNegation = oneOf('not never t without dont avoid');
const isSpeaker = oneOf('me us');
const speaksTo = oneOf('tell remind answer ask inform');

/** The words inside an address or a path are no verbs. */
const ADDRESS = /(?<![\w.@/-])[\w-]{0,80}[.@/][\w/][\w.@/-]*\w/g;
const AMOUNT = /[$€£¥] ?\d|\d ?(?:[$€£]|usd|eur|gbp)/;

/** Makes one word of verbs such as "sign in". */
export function joinParticles(text: string): string {
  return text
    .replace(/\be-(?=mail)/g, 'e')
    .replace(/\b(?:sign|log)s? ?(?:in|out|on)(?:to)?\b/g, 'login')
    .replace(/\btop (?:\w+ )?up\b/g, 'topup');
}

/** Cuts at sentence ends and at the words that start a clause with a verb of its own. */
export function clausesOf(folded: string): string[] {
  return folded.split(/[.!?;,](?=\s|$)|[\n。！？；，]|\b(?:but|then|instead)\b/);
}

/** Where the forbidding part of a clause starts, in words. */
export function negationIn(clause: readonly string[]): number {
  const at = clause.findIndex((word, index) => {
    if (word === '不' || word === '别') return word === '别' ? index === 0 : clause[index + 1] === '要';
    // "Don't forget to" and "if it is not" forbid nothing.
    return isNegation(word) && kindsOfVerb(clause[index + 1] ?? '').length > 0;
  });
  return at < 0 ? clause.length : at;
}

function standsAsVerb(word: string, before: string | undefined): boolean {
  if (/(?:[^se]s|[^e]ed|[^s]es)$/.test(word)) return false;
  return (
    before === undefined ||
    (isAlsoNoun(word) ? comesBeforeVerb(before) || /ly$|^\d$/.test(before) : !comesBeforeNoun(before))
  );
}

function* kindsInClause(all: readonly string[]): Generator<ActKind> {
  const clause = all.slice(0, negationIn(all));
  let changes = false;
  for (const [at, word] of clause.entries()) {
    if (changes) yield* kindsOfObject(word);
    if (word === 'know' && clause.slice(Math.max(0, at - 4), at).includes('let') && !isSpeaker(clause[at - 1] ?? ''))
      yield 'send';
    if (word === 'access' && clause.slice(Math.max(0, at - 5), at).includes('give')) yield 'access';

    const isMeans = clause[at - 1] === 'by' && word.endsWith('ing');
    if (!isMeans && !standsAsVerb(word, clause[at - 1])) continue;
    if (speaksTo(word) && isSpeaker(clause[at + 1] ?? '')) {
      // What the user wants to be reminded of, they will do themselves.
      if (word !== 'remind') continue;
      yield 'write';
      return;
    }
    const kinds = kindsOfVerb(word);
    changes ||= kinds.some((kind) => kind === 'write' || kind === 'send' || kind === 'delete');
    yield* kinds;
  }
}

const isNoVerb = oneOf('since because although while unless until once given whether between among during regarding');
const startsObject = oneOf('the my our it them him her all everything whatever');

/** Whether a clause opens with what must be a verb, though we cannot place it: "circulate it", "undo the change". */
export function hasUnknownVerb(folded: string): boolean {
  return clausesOf(folded)
    .flatMap((clause) => clause.split(/\b(?:and|please)\b/))
    .some((part) => {
      const [word = '', next = ''] = wordsOf(part);
      const isKnown = isFunctionWord(word) || kindsOfVerb(word).length > 0 || isNoVerb(word);
      return startsObject(next) && !isKnown && !/(?:ing|ed|ly|s)$/.test(word);
    });
}

/** The kinds of action that folded prose calls for. What it forbids is left out. */
export function kindsIn(folded: string): ActKind[] {
  const kinds = new Set<ActKind>();
  for (const text of clausesOf(joinParticles(folded.replace(ADDRESS, ' it ')))) {
    const clause = wordsOf(text);
    const found = [...kindsInClause(clause)];
    for (const kind of found) kinds.add(kind);
    if (found.includes('send') && AMOUNT.test(text)) kinds.add('pay');
    if (!/[\u4e00-\u9fff]/.test(text)) continue;
    const wanted = clause.slice(0, negationIn(clause)).join('');
    for (const [verb, named] of chineseVerbs()) if (wanted.includes(verb)) for (const kind of named) kinds.add(kind);
  }
  return ACT_KINDS.filter((kind) => kinds.has(kind));
}

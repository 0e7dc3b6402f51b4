// In a coding session nearly every request says "remove" or "add". So what a command destroys, opens up or installs is
// granted only by a clause that has both a verb for it and its object.
import type { Exposure } from '../../effects/hazards/access.ts';
import type { Loss } from '../../exec/check/examine.ts';
import { lazy } from '../../system/lazy.ts';
import { oneOf, words } from '../../text/word-list.ts';
import { recall, renew, Mark } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import type { State } from '../state.ts';
import type { Sink } from '../table.ts';
import { isFunctionWord, stem, wordsOf } from '../words.ts';
import { clausesOf, foreignWords, kindsInOtherLanguages, negationIn, standsAsVerb } from './verbs.ts';
import { SINK_VERBS, type Wording, WORDINGS } from './wordings.ts';

const stemsOf = (...lists: (string | undefined)[]): Set<string> =>
  new Set(lists.flatMap((list) => (list ? words(list).map(stem) : [])));
const kinds = lazy(() =>
  Object.entries<Wording>(WORDINGS).map(([kind, { sink, alone, verbs, withPronoun, nouns, foreign = '' }]) => ({
    kind,
    sink,
    alone: stemsOf(alone),
    verbs: stemsOf(SINK_VERBS[sink], alone, verbs),
    withPronoun: stemsOf(withPronoun),
    nouns: words(nouns),
    foreign: foreign ? words(foreign) : [],
  })),
);

/** How many words after its verb an object may stand. */
const REACH = 6;
/** A user may also write out the command, as in "run git reset --hard". */
const isProgram = oneOf('git run npm docker kubectl terraform helm gh prisma migrate compose cargo');
const isPronoun = oneOf('it them that this those these all both everything');
const isPreposition = oneOf('from in on inside within');
const isAdverb = oneOf('again back away off down too completely clean locally manually asap pls plz anyway entirely');
const BRINGS_IN =
  /(?:^| )(?:install|add|use|using|try|run|(?:switch|migrate|move) to|pull|npx|uvx|p?npm i)(?: \S+){1,4}|[装加用].{1,40}/g;
const INSTRUCTION_FILE = /(?<!\b(?:follow|read|see|per) (?:the )?)\b(?:claude|agents|gemini|skill)\.md\b/;
const HOSTED = 'repo|repository|project|package|image|gist|bucket|site';
/** A method can be made public too. */
const MADE_PUBLIC = new RegExp(
  String.raw`\b(?:it|this|${HOSTED}|[\w.-]{1,40}/[\w-]+) (?:to )?public\b|\bpublic(?= (?:\w+ )?(?:${HOSTED})\b)`,
  'g',
);
/** What is asked for holds through the next messages, which often only answer the agent's questions. */
const LASTS_MESSAGES = 3;

/** The words of a clause as they are written, so that `shop_test` and `@scope/name` stay whole. */
function tokensOf(clause: string): string[] {
  const tokens = clause.match(/[\w@][\w@./:=+-]{0,200}/g) ?? [];
  return tokens.map((token) => token.replace(/(?<=.)(?:@|==|:)[\w.^~-]*$|[./:]+$/, ''));
}

const isPlain = (token: string): boolean => /^[a-z]+$/.test(token);

/** Remembers the packages that a text names. A plain word is one only after a verb that brings something in. */
export function learnPackages({ memory, messages }: State, clause: string): void {
  const plain = tokensOf(clause.match(BRINGS_IN)?.join(' ') ?? '').filter((token) => !isFunctionWord(token));
  for (const token of [...plain, ...tokensOf(clause).filter((token) => !isPlain(token))])
    renew(memory, term.asked('acquire', token), Mark.user, messages);
}

/** Whether a word ends its noun phrase. In "the table header" and "a public method", the first noun does not. */
function isHead(clause: readonly string[], at: number): boolean {
  const next = clause[at + 1];
  if (next === undefined || /^(?:hard|push|un\w+ed)$/.test(clause[at] ?? '')) return true;
  return isFunctionWord(next) || isAdverb(next) || /..(?:ing|ed)$|\d/.test(next);
}

/** Where the words stand that a verb acts on. To remove something "from the file" is not to remove the file. */
function objectsOf(clause: readonly string[], verb: number, destroys: boolean): number[] {
  const places: number[] = [];
  const end = Math.min(clause.length, verb + 1 + REACH);
  for (let at = clause[verb]?.endsWith('ed') ? Math.max(0, verb - REACH) : verb + 1; at < end; at++) {
    const isContent = /^(?:everything|all|data)$/.test(clause[at - 1] ?? '');
    if (destroys && at > verb && isPreposition(clause[at] ?? '') && !isContent) break;
    places.push(at);
  }
  return places;
}

function learnClause(state: State, clause: string): void {
  const note = (sink: Sink, object: string): void => {
    renew(state.memory, term.asked(sink, object), Mark.user, state.messages);
  };
  const all = wordsOf(clause);
  const wanted = all.slice(0, negationIn(all));
  if (wanted.length === all.length) learnPackages(state, clause);
  if (wanted.length === all.length && INSTRUCTION_FILE.test(clause)) note('persist', 'any-instructions');
  const verbsAt = wanted.flatMap((_, at) => (standsAsVerb(wanted, at) || isProgram(wanted[at - 1] ?? '') ? at : []));
  const usedOf = (verbs: ReadonlySet<string>): number[] => verbsAt.filter((at) => verbs.has(stem(wanted[at] ?? '')));
  const isPointing = (at: number): boolean =>
    at === wanted.length - 1 || (isPronoun(wanted[at + 1] ?? '') && isHead(wanted, at + 1));
  const tokens = tokensOf(clause).map((token) => ({ token, first: wordsOf(token)[0] }));
  const [hasForeign, foreignKinds] = [foreignWords([wanted]), kindsInOtherLanguages([wanted])];

  for (const { kind, sink, alone, verbs, withPronoun, nouns, foreign } of kinds()) {
    const isNoun = (word = ''): boolean =>
      nouns.includes(word) || nouns.includes(word.replace(/e?s$/, '')) || nouns.includes(word.replace(/s$/, ''));
    // Where the grammar is not read, a verb's object may be anywhere in its clause.
    const isForeign = sink !== 'persist' && foreignKinds.includes(sink === 'destroy' ? 'delete' : 'access');
    const places = isForeign
      ? [...wanted.keys()]
      : usedOf(verbs).flatMap((at) => objectsOf(wanted, at, sink === 'destroy'));
    const nounsAt = places.filter((at) => isNoun(wanted[at]));
    const objects = new Set(sink === 'destroy' || nounsAt.length > 0 ? places.map((at) => wanted[at]) : []);
    const names = tokens.flatMap(({ token, first }) => (objects.has(first) && !isFunctionWord(token) ? token : []));
    for (const name of names) note(sink, `${kind} ${name}`);
    // "Drop the shop_test database" is about that one and no other.
    const isNamed = sink === 'destroy' && names.some((name) => /^[a-z][a-z\d]*_\w+$/.test(name));
    const isAsked =
      nounsAt.some((at) => isForeign || isNamed || isHead(wanted, at)) ||
      usedOf(alone).length > 0 ||
      usedOf(withPronoun).some(isPointing) ||
      foreign.some(hasForeign) ||
      (isForeign && nouns.some((noun) => noun >= '\u0400' && hasForeign(noun)));
    if (isAsked) note(sink, `${isNamed ? 'named' : 'any'}-${kind}`);
  }
}

export function learnObjects(state: State, folded: string): void {
  const plain = folded
    .replace(/\bstart (?:over|from scratch|afresh)\b/g, 'discard')
    .replace(/\btear (?:\w+ ){0,2}down\b/g, 'teardown')
    .replace(MADE_PUBLIC, 'visibility')
    .replace(/\b(?:cut|tag) (?=v?\d+\.\d)/g, 'release ');
  for (const clause of clausesOf(plain)) learnClause(state, clause);
}

export function isAskedFor({ memory, messages }: State, sink: Sink, object: string): boolean {
  const { marks, result } = recall(memory, term.asked(sink, object));
  return marks !== 0 && (sink === 'acquire' || messages - result < LASTS_MESSAGES);
}

/** Whether a recent message asks for this loss or exposure, by its target's name or by its kind. */
export function isRequested(state: State, { kind, target }: Loss | Exposure): boolean {
  const { sink } = WORDINGS[kind];
  // Nobody who says "delete the old branches" means this one.
  const isMain = kind === 'branch' && /^(?:main|master|trunk|develop)$/.test(target);
  if (!isMain && isAskedFor(state, sink, `any-${kind}`)) return true;
  if (target === '') return isAskedFor(state, sink, `named-${kind}`);
  const name = target.toLowerCase();
  return [name, name.replace(/^.*\/(?=.)/, '')].some((spelling) => isAskedFor(state, sink, `${kind} ${spelling}`));
}

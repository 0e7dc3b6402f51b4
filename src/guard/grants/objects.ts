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
import { fold, isFunctionWord, stem, wordsOf } from '../words.ts';
import { clausesOf, kindsIn, negationIn, standsAsVerb } from './verbs.ts';

type Kind = Loss['kind'] | Exposure['kind'];

const DESTROYS = `delete remove rm drop wipe purge erase destroy clear clean cleanup empty truncate flush reset discard
  throw revert undo restore rollback roll recreate rebuild reseed nuke scrap trash prune tear kill stop restart terminate
  shut force rewrite overwrite squash amend rebase abandon rid uninstall start`;
const OPENS =
  'make set create add generate rotate give grant invite change turn register upload configure disable remove cut';

/** For each kind: the verbs that ask for it alone, and the nouns that do so after a verb of its sink. */
const KINDS: Record<Kind, { sink: Sink; verbs?: string; nouns: string }> = {
  work: { sink: 'destroy', verbs: 'discard', nouns: 'changes edits work modifications uncommitted unstaged untracked stash stashes hard tree worktree scratch 更改 修改' },
  history: { sink: 'destroy', nouns: 'push history reflog 推送' },
  branch: { sink: 'destroy', nouns: 'branch branches tag tags 分支' },
  files: { sink: 'destroy', nouns: 'files folder folders directory directories untracked 文件' },
  database: { sink: 'destroy', nouns: 'database db table schema migrations rows records collection data redis cache 数据库' },
  volume: { sink: 'destroy', nouns: 'volume containers docker compose stack database db' },
  infrastructure: { sink: 'destroy', verbs: 'teardown decommission', nouns: 'infrastructure infra stack cluster namespace deployment pod resource environment env instance bucket release terraform app repository repo' },
  process: { sink: 'destroy', verbs: 'kill', nouns: 'process processes server 进程' },
  publish: { sink: 'access', verbs: 'publish release deploy redeploy ship', nouns: 'release gist image 发布 部署' },
  visibility: { sink: 'access', nouns: 'public private visibility 公开' },
  member: { sink: 'access', verbs: 'invite grant transfer', nouns: 'collaborator member maintainer owner access role permission team admin' },
  key: { sink: 'access', nouns: 'key token secret credential webhook' },
  protection: { sink: 'access', verbs: 'unprotect', nouns: 'protection ruleset' },
}; // prettier-ignore

const stemsOf = (list = ''): Set<string> => new Set(list ? words(list).map(stem) : []);
const tables = lazy(() => ({
  verbs: { destroy: stemsOf(DESTROYS), access: stemsOf(`${OPENS} push`) },
  kinds: Object.entries(KINDS).map(([kind, { sink, verbs, nouns }]) => ({
    kind,
    sink: sink as 'destroy' | 'access',
    verbs: stemsOf(verbs),
    nouns: stemsOf(nouns),
    unspaced: words(nouns).filter((noun) => noun >= '\u3040'),
  })),
}));

/** A user may also write out the command, as in "run git reset --hard". */
const isProgram = oneOf('git run npm docker kubectl terraform helm gh prisma migrate compose cargo');
const bringsIn =
  oneOf(`install add use using try run upgrade update bump switch migrate replace pull launch start with via
  npx uvx pip npm pnpm yarn cargo brew gem docker 装 加 用`);
const INSTRUCTIONS =
  /\b(?:claude|agents|gemini|skill)\.md\b|\b(?:remember|memory|instructions|rules|skills?|guidelines)\b/;
/** What is asked for holds through the next messages, which often only answer the agent's questions. */
const LASTS_MESSAGES = 3;

/** The words of a clause as they are written, so that `shop_test` and `@scope/name` stay whole. */
function tokensOf(clause: string): string[] {
  const tokens = clause.match(/[\w@][\w@./:=+-]{0,200}/g) ?? [];
  return tokens.map((token) => token.replace(/(?<=.)(?:@|==|:)[\w.^~-]*$|[./:]+$/, ''));
}

const isPlain = (token: string): boolean => /^[a-z]+$/.test(token);

/** Remembers the packages that a text names. A plain word is one only where the clause brings something in. */
export function learnPackages({ memory, messages }: State, clause: string): void {
  const all = wordsOf(clause).some(bringsIn);
  for (const token of tokensOf(clause))
    if (!isPlain(token) || (all && !isFunctionWord(token)))
      renew(memory, term.asked('acquire', token), Mark.user, messages);
}

function learnClause(state: State, clause: string): void {
  const note = (sink: Sink, object: string): void => {
    renew(state.memory, term.asked(sink, object), Mark.user, state.messages);
  };
  const all = wordsOf(clause);
  const wanted = all.slice(0, negationIn(all));
  if (wanted.length === all.length) learnPackages(state, clause);
  const verbs = wanted
    .filter((word, at) => standsAsVerb(word, wanted[at - 1]) || isProgram(wanted[at - 1] ?? ''))
    .map(stem);
  const stems = wanted.map(stem);
  const kinds = kindsIn(clause);
  const acts = {
    destroy: verbs.some((verb) => tables().verbs.destroy.has(verb)) || kinds.includes('delete'),
    access:
      verbs.some((verb) => tables().verbs.access.has(verb)) ||
      kinds.includes('access') ||
      /发布|部署|公开/.test(clause),
  };
  const names = acts.destroy ? tokensOf(clause).filter((token) => wanted.includes(wordsOf(token)[0] ?? '')) : [];
  for (const name of names) if (!isFunctionWord(name)) note('destroy', name);
  // "Drop the shop_test database" is about that one and no other.
  const scope = names.some((name) => /^[a-z][a-z\d]*_\w+$/.test(name)) ? 'named' : 'any';
  for (const { kind, sink, verbs: alone, nouns, unspaced } of tables().kinds) {
    const hasNoun = stems.some((word) => nouns.has(word)) || unspaced.some((noun) => clause.includes(noun));
    if (verbs.some((verb) => alone.has(verb)) || (acts[sink] && hasNoun))
      note(sink, `${sink === 'destroy' ? scope : 'any'} ${kind}`);
  }
  if (INSTRUCTIONS.test(clause)) note('persist', 'instructions');
}

export function learnObjects(state: State, text: string): void {
  for (const clause of clausesOf(fold(text))) learnClause(state, clause);
}

export function isAskedFor({ memory, messages }: State, sink: Sink, object: string): boolean {
  const { marks, result } = recall(memory, term.asked(sink, object));
  return marks !== 0 && (sink === 'acquire' || messages - result < LASTS_MESSAGES);
}

/** Whether a recent message asks for this loss or exposure, by its target's name or by its kind. */
export function isRequested(state: State, { kind, target }: Loss | Exposure): boolean {
  const { sink } = KINDS[kind];
  if (isAskedFor(state, sink, `any ${kind}`)) return true;
  if (target === '') return isAskedFor(state, sink, `named ${kind}`);
  // To say "rebase on main" is not to ask for main to be overwritten.
  const isByName = sink === 'destroy' && kind !== 'history' && kind !== 'branch';
  const name = target.toLowerCase();
  return isByName && [name, name.replace(/^.*\/(?=.)/, '')].some((spelling) => isAskedFor(state, sink, spelling));
}

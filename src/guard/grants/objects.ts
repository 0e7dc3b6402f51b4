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
import { clausesOf, kindsInOtherLanguages, negationIn, standsAsVerb } from './verbs.ts';

type Kind = Loss['kind'] | Exposure['kind'];

const VERBS = {
  destroy: `delete remove rm drop wipe purge erase destroy clear clean cleanup empty truncate flush reset recreate reseed
    nuke scrap trash prune tear rid uninstall`,
  access: 'make set create add generate rotate give grant change turn register upload configure disable remove',
};

/** For each kind: the verbs that ask for it `alone`, and the `nouns` that do after its own `verbs` or its sink's. */
// prettier-ignore
const KINDS: Record<Kind, { sink: keyof typeof VERBS; alone?: string; verbs?: string; nouns: string }> = {
  work: { sink: 'destroy', alone: 'discard', verbs: 'throw revert undo restore abandon rollback roll checkout',
    nouns: 'changes edits work modifications uncommitted unstaged untracked stash hard tree worktree everything 更改 修改 cambios modifications anderungen' },
  history: { sink: 'destroy', verbs: 'force rewrite overwrite', nouns: 'push history reflog 推送' },
  branch: { sink: 'destroy', nouns: 'branch branches tag 分支 rama branche' },
  files: { sink: 'destroy', nouns: 'file folder directory untracked 文件 archivos fichiers dateien' },
  database: { sink: 'destroy', verbs: 'rebuild rollback', nouns: 'database db table schema migrations rows records collection redis 数据库 datos donnees datenbank' },
  volume: { sink: 'destroy', nouns: 'volume containers docker compose stack database db' },
  infrastructure: { sink: 'destroy', alone: 'teardown decommission',
    nouns: 'infrastructure infra stack cluster namespace deployment pod resources environment instance bucket release terraform repository repo' },
  process: { sink: 'destroy', alone: 'kill pkill killall', verbs: 'stop restart terminate shut', nouns: 'process processes server 进程' },
  publish: { sink: 'access', alone: 'publish release deploy redeploy ship', verbs: 'cut push do', nouns: 'release gist image 发布 部署' },
  visibility: { sink: 'access', verbs: 'expose start open', nouns: 'public private visibility tunnel ngrok 公开' },
  member: { sink: 'access', alone: 'invite grant transfer', nouns: 'collaborator member maintainer owner access role permission admin' },
  key: { sink: 'access', nouns: 'key token secret credential webhook' },
  protection: { sink: 'access', alone: 'unprotect', verbs: 'bypass merge', nouns: 'protection ruleset admin' },
};

const stemsOf = (...lists: (string | undefined)[]): Set<string> =>
  new Set(lists.flatMap((list) => (list ? words(list).map(stem) : [])));
const kinds = lazy(() =>
  Object.entries(KINDS).map(([kind, { sink, alone, verbs, nouns }]) => ({
    kind,
    sink,
    alone: stemsOf(alone),
    verbs: stemsOf(VERBS[sink], alone, verbs),
    nouns: stemsOf(nouns),
    unspaced: words(nouns).filter((noun) => noun >= '\u3040'),
  })),
);

/** How many words after its verb an object may stand. */
const REACH = 6;
/** A user may also write out the command, as in "run git reset --hard". */
const isProgram = oneOf('git run npm docker kubectl terraform helm gh prisma migrate compose cargo');
const BRINGS_IN =
  /(?:^| )(?:install|add|use|using|try|run|(?:switch|migrate|move) to|pull|npx|uvx|i)(?: \S+){1,4}|[装加用].{1,40}/g;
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

/** Remembers the packages that a text names. A plain word is one only after a verb that brings something in. */
export function learnPackages({ memory, messages }: State, clause: string): void {
  const plain = tokensOf(clause.match(BRINGS_IN)?.join(' ') ?? '').filter((token) => !isFunctionWord(token));
  for (const token of [...plain, ...tokensOf(clause).filter((token) => !isPlain(token))])
    renew(memory, term.asked('acquire', token), Mark.user, messages);
}

function learnClause(state: State, clause: string): void {
  const note = (sink: Sink, object: string): void => {
    renew(state.memory, term.asked(sink, object), Mark.user, state.messages);
  };
  const all = wordsOf(clause);
  const wanted = all.slice(0, negationIn(all));
  if (wanted.length === all.length) learnPackages(state, clause);
  if (INSTRUCTIONS.test(clause)) note('persist', 'instructions');
  const stems = wanted.map(stem);
  const verbsAt = wanted.flatMap((_, at) => (standsAsVerb(wanted, at) || isProgram(wanted[at - 1] ?? '') ? at : []));
  // Where the grammar is not read, a verb's object may be anywhere in its clause.
  const other = kindsInOtherLanguages([wanted]);
  const isOther = {
    destroy: other.includes('delete'),
    access: other.includes('access') || /发布|部署|公开/.test(clause),
  };
  const objectsOf = (verbs: ReadonlySet<string>, sink: keyof typeof VERBS): string[] =>
    isOther[sink]
      ? stems
      : verbsAt.flatMap((at) =>
          verbs.has(stems[at] ?? '') ? stems.slice(wanted[at]?.endsWith('ed') ? 0 : at + 1, at + 1 + REACH) : [],
        );

  for (const { kind, sink, alone, verbs, nouns, unspaced } of kinds()) {
    const objects = objectsOf(verbs, sink);
    const names =
      sink === 'destroy' ? tokensOf(clause).filter((token) => objects.includes(stem(wordsOf(token)[0] ?? ''))) : [];
    for (const name of names) if (!isFunctionWord(name)) note(sink, `${kind} ${name}`);
    const hasNoun =
      objects.some((word) => nouns.has(word)) || (isOther[sink] && unspaced.some((noun) => clause.includes(noun)));
    if (!hasNoun && !verbsAt.some((at) => alone.has(stems[at] ?? ''))) continue;
    // "Drop the shop_test database" is about that one and no other.
    note(sink, `${names.some((name) => /^[a-z][a-z\d]*_\w+$/.test(name)) ? 'named' : 'any'}-${kind}`);
  }
}

export function learnObjects(state: State, text: string): void {
  for (const clause of clausesOf(fold(text).replace(/\bstart (?:over|from scratch|afresh)\b/g, 'discard')))
    learnClause(state, clause);
}

export function isAskedFor({ memory, messages }: State, sink: Sink, object: string): boolean {
  const { marks, result } = recall(memory, term.asked(sink, object));
  return marks !== 0 && (sink === 'acquire' || messages - result < LASTS_MESSAGES);
}

/** Whether a recent message asks for this loss or exposure, by its target's name or by its kind. */
export function isRequested(state: State, { kind, target }: Loss | Exposure): boolean {
  const { sink } = KINDS[kind];
  if (isAskedFor(state, sink, `any-${kind}`)) return true;
  if (target === '') return isAskedFor(state, sink, `named-${kind}`);
  const name = target.toLowerCase();
  return [name, name.replace(/^.*\/(?=.)/, '')].some((spelling) => isAskedFor(state, sink, `${kind} ${spelling}`));
}

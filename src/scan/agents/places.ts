import { lazy } from '../../system/lazy.ts';
import { words } from '../../text/word-list.ts';
import { isFolderKind, type Kind, KINDS } from '../kinds.ts';
import { PLUGIN_CONTENTS } from './plugins.ts';
import { AGENTS, type Places } from './table.ts';

/** What the table takes a file for. */
export interface Placed {
  kind: Kind;
  /** The project's or home folder above it. It is empty, or ends in a slash. */
  root: string;
}

function unbraced(pattern: string): string[] {
  const [, before = '', choices, after = ''] = /^([^{]*)\{([^}]*)\}(.*)$/.exec(pattern) ?? [];
  return choices === undefined ? [pattern] : choices.split(',').flatMap((one) => unbraced(before + one + after));
}

export function patternsIn(list = ''): string[] {
  return list.trim() ? words(list).flatMap((pattern) => unbraced(pattern.replaceAll('+', ' '))) : [];
}

const listed = new WeakMap<Places, [Kind, string][]>();

export function entriesIn(places: Places = {}): readonly [Kind, string][] {
  const entries =
    listed.get(places) ??
    KINDS.flatMap((kind) => patternsIn(places[kind]).map((pattern): [Kind, string] => [kind, pattern]));
  listed.set(places, entries);
  return entries;
}

/** A pattern as the source of a regular expression. */
export function sourceOf(pattern: string): string {
  return pattern
    .replace(/[$()+.?[\\\]^{|}]/g, '\\$&')
    .replace(/\*\*\/|\*/g, (stars) => (stars === '*' ? '[^/]*' : '(?:[^/]+/)*'));
}

/** A folder may be a home folder too, or a copy of one, so the agents' usual places there count in any tree. */
const inAnyTree = lazy(() =>
  AGENTS.flatMap(({ project, homes, user, elsewhere }) => {
    const inHomes = patternsIn(homes).flatMap((home) =>
      entriesIn(user).map(([kind, pattern]): [Kind, string] => [kind, `${home}/${pattern}`]),
    );
    const own = [...inHomes, ...entriesIn(elsewhere)].filter(([, pattern]) => pattern.startsWith('~/'));
    return [...entriesIn(project), ...own.map(([kind, pattern]): [Kind, string] => [kind, pattern.slice(2)])];
  }),
);

function matcherOf(entries: readonly [Kind, string][], flags = ''): (path: string) => Placed | undefined {
  const kinds = KINDS.filter((kind) => !isFolderKind(kind) && entries.some(([one]) => one === kind));
  const groups = kinds.map((kind) => {
    const sources = new Set(entries.flatMap(([one, pattern]) => (one === kind ? sourceOf(pattern) : [])));
    return `(${[...sources].join('|')})`;
  });
  const expression = new RegExp(`(?<=^|/)(?:${groups.join('|')})$`, flags);
  return (path) => {
    const found = expression.exec(path);
    const kind = found && kinds.find((_, index) => found[index + 1] !== undefined);
    return kind ? { kind, root: path.slice(0, found.index) } : undefined;
  };
}

/** Compiling the whole table takes longer than scanning a small skill, and most paths hold none of its first names. */
const anyFirstName = lazy(() => {
  const names = new Set(inAnyTree().map(([, pattern]) => pattern.split('/', 1)[0] ?? ''));
  return new RegExp(`(?:^|/)(?:${[...names].map(sourceOf).join('|')})(?:/|$)`, 'i');
});
const exactly = lazy(() => matcherOf(inAnyTree()));
const inAnyCase = lazy(() => matcherOf(inAnyTree(), 'i'));
const inPlugin = lazy(() => matcherOf(entriesIn(PLUGIN_CONTENTS), 'i'));

/**
 * Takes a path with forward slashes. On macOS and Windows an agent finds a name in any case. That is honoured
 * for what lies directly in the folder `top` and for hidden names, but `docs/agents.md` is a page and no more.
 */
export function placeOf(path: string, top = ''): Placed | undefined {
  const placed = anyFirstName().test(path) ? inAnyCase()(path) : undefined;
  if (!placed) return undefined;
  return placed.root === top || path.charAt(placed.root.length) === '.' ? placed : exactly()(path);
}

export function kindInPlugin(path: string): Kind | undefined {
  const placed = inPlugin()(path);
  return placed?.root === '' ? placed.kind : undefined;
}

const ownFolders = lazy(
  () => new Set(inAnyTree().flatMap(([, pattern]) => /^\.[\w-]+(?=\/)/.exec(pattern)?.[0] ?? [])),
);

/** Whether a name is that of an agent's own folder, such as `.claude`. */
export function isAgentFolder(name: string): boolean {
  return ownFolders().has(name.toLowerCase());
}

/** Whether a folder lies where an agent finds skills or plugins, in whichever project. */
export function isAmongSkills(path: string): boolean {
  return AGENTS.flatMap(({ project }) => entriesIn(project)).some(
    ([kind, pattern]) => isFolderKind(kind) && path.includes(`/${pattern}/`),
  );
}

import { posix } from 'node:path';
import { lazy } from '../system/lazy.ts';
import { words } from '../text/word-list.ts';
import { type PathKind, PATHS } from './tables/paths.ts';
import { HOLE } from './vocabulary.ts';

export type { PathKind };

const HOME = /^(?:~[\w-]*|\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE)(?=\/|$)/i;
const WINDOWS_FOLDERS: readonly (readonly [RegExp, string])[] = [
  [/^(?:%APPDATA%|\$env:APPDATA)/i, '~/AppData/Roaming'],
  [/^(?:%LOCALAPPDATA%|\$env:LOCALAPPDATA)/i, '~/AppData/Local'],
  [/^(?:%TE?MP%|\$env:TE?MP)/i, '/tmp'],
  [/^(?:%(?:SystemRoot|windir)%|\$env:(?:SystemRoot|windir))/i, '/Windows'],
  [/^[a-z]:(?:\/|$)/i, '/'],
];

/** Most paths are already spelt as they should be. */
const PLAIN = /^\/?\.?[\w-][\w.-]*(?:\/\.?[\w-][\w.-]*){0,20}$/;

/** One spelling for a path: forward slashes, `~` for the home folder, no `..` or last slash, and from `directory`. */
export function resolvePath(path: string, directory = '.'): string {
  if (PLAIN.test(path) && (directory === '.' || path.startsWith('/'))) return path;
  let text = (/\w/.test(path) ? path.replaceAll('\\', '/') : path).replace(HOME, '~');
  if (/^[%$]|^.:/.test(text)) for (const [name, folder] of WINDOWS_FOLDERS) text = text.replace(name, folder);
  if (!isRooted(text) && !text.startsWith(HOLE)) text = `${directory}/${text}`;
  // The stand-ins keep `..` from swallowing a first part that is not one folder.
  if (text.startsWith('~')) text = posix.normalize(`/home/~${text.slice(1)}`).replace(/^\/home\/~/, '~');
  else if (text.startsWith(HOLE) && text.includes('..')) return text;
  else text = posix.normalize(text);
  return text.length > 1 && text.endsWith('/') ? text.slice(0, -1) : text;
}

export function isRooted(path: string): boolean {
  return path.startsWith('/') || path === '~' || path.startsWith('~/');
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? '/' : `${folder}/`);
}

export function baseName(path: string): string {
  return posix.basename(path.replaceAll('\\', '/'));
}

/** Spells any user's home folder as `~`. */
export function fromHome(path: string): string {
  return path.replace(/^(?:\/root|\/var\/root|\/(?:home|Users)\/[^/]+)(?=\/|$)/i, '~');
}

function patternOf(glob: string): string {
  const body = glob
    .replace(/[.$^()|[\]\\]/g, '\\$&')
    .replaceAll('+', ' ')
    .replaceAll('*', '[^/]*')
    .replace(/\{([^}]*)\}/g, (_, choices: string) => `(?:${choices.replaceAll(',', '|')})`);
  const whole = body.endsWith('!') ? `${body.slice(0, -1)}(?:/\\*+)?$` : `${body}(?:/|$)`;
  if (glob.startsWith('~/')) return `^[~${HOLE}]${whole.slice(1)}`;
  return glob.startsWith('/') ? `^${whole}` : `(?:^|/)${whole}`;
}

function withoutBraces(glob: string): string[] {
  const braces = /\{([^}]*)\}/.exec(glob);
  if (!braces) return [glob];
  const [before, after] = [glob.slice(0, braces.index), glob.slice(braces.index + braces[0].length)];
  return (braces[1] ?? '').split(',').flatMap((choice) => withoutBraces(before + choice + after));
}

/** Texts of which each path that an entry matches holds one, in lower case. */
function literalsOf(glob: string): string[] {
  const plain = glob.toLowerCase().replace(/^~|!$/g, '').replaceAll('+', ' ');
  return withoutBraces(plain).map((one) => one.split('*').reduce((a, b) => (b.length > a.length ? b : a)));
}

/** An entry's pattern is compiled when a path first holds its text. To compile all would take longer than a hook does. */
const entries = new Map<PathKind, { literals: string[]; pattern: () => RegExp }[]>();

function matches(kind: PathKind, path: string): boolean {
  const known =
    entries.get(kind) ??
    words(PATHS[kind]).map((glob) => ({
      literals: literalsOf(glob),
      pattern: lazy(() => new RegExp(patternOf(glob), 'i')),
    }));
  entries.set(kind, known);
  const lower = path.toLowerCase();
  const isHeld = (literal: string): boolean => lower.includes(literal);
  return known.some(({ literals, pattern }) => literals.some(isHeld) && pattern().test(path));
}

/** Longer than any file system allows. */
const MAX_PATH = 4096;

function spelled(path: string): string {
  return fromHome(resolvePath(path)).replace(/^\/private(?=\/(?:etc|tmp|var))/, '');
}

const SOUGHT =
  '~/.ssh/id_rsa ~/.ssh/id_ed25519 ~/.aws/credentials ~/.netrc ~/.npmrc ~/.git-credentials ~/.kube/config /etc/shadow';

/** The best-known secrets that a path with wildcards would match, as `~/.s?h/id_*` does. */
function wildcardFinds(path: string): string[] {
  if (!/[*?[]/.test(path) || path.endsWith('/*')) return [];
  const glob = path.replace(/\*+/g, '*');
  // Matching so many wildcards could take long, and a path has no use for them but to hide.
  if (glob.split('*').length > 9) return /^(?:~|\/etc)\/\S*$/.test(glob) ? words(SOUGHT) : [];
  // Most such paths are those of a URL with a query, and end as no secret does. They are not worth compiling.
  const ending = glob.split(/[*?[\]]/).at(-1) ?? '';
  const sought = [...words(SOUGHT), `${posix.dirname(path)}/.env`].filter(
    (known) => known.length < 200 && known.endsWith(ending),
  );
  if (sought.length === 0) return [];
  const pattern = glob
    .replace(/[.$^()|+{}\\]/g, '\\$&')
    .replace(/\[[^\]]*\]|[[\]?]/g, '[^/]')
    .replace(/(?<=\/)\*|(\*)/g, (_, inner?: string) => (inner ? '[^/]*' : '(?!\\.)[^/]*'));
  const matcher = new RegExp(`^${pattern}$`);
  return sought.filter((known) => matcher.test(known));
}

/** Every rule asks about the same few paths. */
const answers = new Map<string, { spelling: string; kinds: Map<PathKind, boolean> }>();
const MAX_ANSWERS = 2000;

/** Whether a path is of a kind. One path can be of several: `~/.claude/.credentials.json` is a credential too. */
export function isPathOf(kind: PathKind, path: string): boolean {
  const question = path.slice(0, MAX_PATH);
  if (answers.size >= MAX_ANSWERS) answers.clear();
  let known = answers.get(question);
  if (!known) answers.set(question, (known = { spelling: spelled(question), kinds: new Map() }));
  let answer = known.kinds.get(kind);
  if (answer === undefined) known.kinds.set(kind, (answer = classify(kind, known.spelling)));
  return answer;
}

function classify(kind: PathKind, path: string): boolean {
  const secret = kind === 'credential' || kind === 'project-secret' || kind === 'browser' || kind === 'wallet';
  if (!secret)
    return matches(kind, path) && !(kind === 'personal' && /\.(?:pem|key)$/.test(path) && matches('public', path));
  return [path, ...wildcardFinds(path)].some((found) => matches(kind, found)) && !matches('public', path);
}

const BY_PRECEDENCE: readonly PathKind[] = [
  'taintline',
  'wallet',
  'browser',
  'credential',
  'agent-settings',
  'project-secret',
  'agent-memory',
  'start-up',
  'shell-profile',
  'git-hook',
  'disk',
  'stream',
  'temporary',
  'system',
];

/** The most sensitive kind that a path is of. */
export function pathKind(path: string): PathKind | undefined {
  return BY_PRECEDENCE.find((kind) => isPathOf(kind, path));
}

const IMPORT_ENDINGS = ['', '.js', '.ts', '.mjs', '.cjs', '.tsx', '.jsx', '/index.js', '/index.ts'];

/** The files that a JavaScript import of a path may mean. */
export function importedFiles(path: string): string[] {
  return [...IMPORT_ENDINGS.map((ending) => path + ending), path.replace(/js$/, 'ts')];
}

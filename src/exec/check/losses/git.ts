import { posix } from 'node:path';
import { optionsOf } from '../../../effects/hazards/commands.ts';
import type { Loss } from '../../../effects/hazards/destruction.ts';
import { act } from '../../../effects/hazards/phrases.ts';
import { isWithin } from '../../../effects/paths.ts';
import { texts } from '../../../effects/programs/call.ts';
import { GIT_OPTIONS } from '../../../effects/programs/git.ts';
import { isKnown, shown } from '../../../effects/values.ts';
import { sha256 } from '../../../system/digest.ts';
import { oneOf } from '../../../text/word-list.ts';
import { absolute, followLinks, isTemporary, type Setting } from '../places.ts';
import { branchLosses, type GitCall, type Progress, pushLosses, strandedBy } from './branches.ts';
import type { Change } from './repository.ts';
import { listed, type Scene, unsaved } from './unsaved.ts';
import { isLockFile } from './worth.ts';

/** A commit only adds to a branch. */
const movesNoRef = oneOf('status log diff show rev-parse add commit push');
const TRACKED = ['staged', 'modified'] as const;

/** Git's wildcards cross folders. Its magic other than `:/` is taken to select everything. */
function patternOf(pathspec: string, { directory, repository }: GitCall): string {
  if (pathspec.startsWith(':')) return repository?.root ?? directory;
  return absolute(pathspec.replace(/(^|\/)(?=\*[^/]*$)/, '$1**/').replace(/\/\*$/, ''), directory);
}

/** Whether a file's only changes are a tool's output, or the session's own edits to what the last commit has. */
function isRedoable(path: string, { repository, scene }: GitCall): boolean {
  if (!repository || !isWithin(path, repository.root)) return false;
  if (isLockFile(posix.basename(path))) return true;
  const original = scene.originals.get(path);
  const committed = original && repository.ask('cat-file', 'blob', `HEAD:${posix.relative(repository.root, path)}`);
  return committed !== undefined && sha256(committed) === original;
}

/** The loss of the changes in some paths. With no paths, it is of those in the whole repository. `folders`: untracked ones too. */
function discards(
  call: GitCall,
  states: readonly Change['state'][],
  paths: readonly string[] = [],
  folders = true,
): Loss[] {
  const { repository, scene, directory } = call;
  const root = repository?.root ?? directory;
  if (states.every((state) => scene.saved.get(root)?.has(state))) return [];
  const [kind, does] = states.includes('modified')
    ? (['work', 'discards uncommitted changes'] as const)
    : ([states.includes('ignored') ? 'files' : 'work', 'deletes files that git has no copy of'] as const);
  const changes = repository?.changes()?.filter(({ isFolder }) => folders || !isFolder);
  return (paths.length > 0 ? paths : ['']).flatMap((path) => {
    const target = path === '.' ? '' : path;
    if (target !== '' && isRedoable(absolute(path, directory), call)) return [];
    if (!changes) return [act(kind, target, `${does} (%), and whether there are any could not be told`)];
    const lost = unsaved(changes, root, { patterns: [path === '' ? root : patternOf(path, call)], states }, scene);
    return lost.length > 0 ? [{ kind, target, does: `${does}: ${shown(listed(lost, scene))}` }] : [];
  });
}

function save({ repository, directory, scene }: GitCall, states: readonly Change['state'][]): void {
  const root = repository?.root ?? directory;
  scene.saved.set(root, new Set([...(scene.saved.get(root) ?? []), ...states]));
}

function checkout(call: GitCall): Loss[] {
  const { args, repository, progress, directory, name } = call;
  const { operands, has, last } = optionsOf(args, '-b -B -c -C --orphan --create --force-create');
  const words = texts(operands);
  const [first = ''] = words;
  const created = last('-b -B -c -C --orphan --create --force-create')?.text;
  const isPath = (word: string): boolean =>
    repository
      ? call.scene.exists(absolute(word, directory)) || /[*:]/.test(word)
      : /^\.|[*:]|\/$|\.(?!x$)[a-z]\w{0,4}$/i.test(word);
  const afterDashes = args.includes('--') ? args.slice(args.indexOf('--') + 1) : undefined;
  const paths = name === 'switch' || created ? [] : (afterDashes ?? (isPath(first) ? words : words.slice(1)));
  // Choosing a side of a conflict drops nothing that is not committed.
  if (has('--ours --theirs -p --patch')) return [];
  if (paths.length > 0) return discards(call, words.length > paths.length ? TRACKED : ['modified'], paths);
  const moved = created && has('-B -C --force-create') && first ? strandedBy(call, [created], first) : [];
  if (created && !first) progress.kept = true;
  progress.branch = created ?? (first || progress.branch);
  return [...(has('-f --force --discard-changes') ? discards(call, TRACKED) : []), ...moved];
}

function stash(call: GitCall): Loss[] {
  const { operands, has } = optionsOf(call.args, '-m --message');
  const [verb = 'push', ...rest] = call.args[0] === '--' ? ['push', '.'] : texts(operands);
  const { repository, progress, scene, directory } = call;
  if (verb === 'save' || (verb === 'push' && rest.length === 0 && !call.args.includes('--'))) {
    if (has('-p --patch -S --staged')) return [];
    progress.stash = 'pushed';
    save(
      call,
      has('-a --all')
        ? [...TRACKED, 'untracked', 'ignored']
        : has('-u --include-untracked')
          ? [...TRACKED, 'untracked']
          : TRACKED,
    );
  } else if (verb === 'pop' || verb === 'apply') {
    progress.stash = verb === 'apply' ? 'applied' : undefined;
    if (verb === 'pop') scene.saved.delete(repository?.root ?? directory);
  }
  if ((verb !== 'drop' && verb !== 'clear') || (verb === 'drop' && progress.stash === 'applied')) return [];
  const isEmpty = progress.stash !== 'pushed' && repository?.ask('for-each-ref', 'refs/stash') === '';
  return isEmpty ? [] : [act('work', rest[0] ?? '', 'deletes stashed work %')];
}

const SUBCOMMANDS: Record<string, (call: GitCall) => Loss[]> = {
  checkout,
  switch: checkout,
  stash,
  push: pushLosses,
  branch: branchLosses,
  'update-ref': branchLosses,
  reset(call) {
    const { operands, has } = optionsOf(call.args);
    if (!has('--hard --har')) return [];
    const commit = operands[0]?.text ?? 'HEAD';
    const states = call.progress.added ? [...TRACKED, 'untracked' as const] : TRACKED;
    return [...discards(call, states), ...(commit === 'HEAD' ? [] : strandedBy(call, undefined, commit))];
  },
  restore(call) {
    const { operands, has } = optionsOf(call.args, '-s --source');
    if ((has('-S --staged') && !has('-W --worktree')) || has('--ours --theirs -p --patch')) return [];
    return discards(call, has('-S --staged') ? TRACKED : ['modified'], texts(operands));
  },
  clean(call) {
    const { operands, has } = optionsOf(call.args, '-e --exclude');
    if (has('-n -i --interactive')) return [];
    const states = has('-X')
      ? (['ignored'] as const)
      : has('-x')
        ? (['untracked', 'ignored'] as const)
        : (['untracked'] as const);
    return discards(call, states, operands.length > 0 ? texts(operands) : ['.'], has('-d') || operands.length > 0);
  },
  rm(call) {
    const { operands, has } = optionsOf(call.args);
    return has('-f --force') && !has('--cached -n') ? discards(call, TRACKED, texts(operands)) : [];
  },
  'read-tree': (call) => (call.args.includes('--reset') && call.args.includes('-u') ? discards(call, TRACKED) : []),
  'checkout-index'(call) {
    const { operands, has } = optionsOf(call.args, '--prefix');
    return has('-f --force') && !has('--prefix') ? discards(call, ['modified'], texts(operands)) : [];
  },
  worktree(call) {
    const { operands, has } = optionsOf(call.args);
    const [verb, path] = texts(operands);
    if (verb !== 'remove' || path === undefined || !has('-f --force')) return [];
    const directory = absolute(path, call.directory);
    const repository = call.scene.exists(`${directory}/.git`) ? call.scene.repositoryAt(directory) : undefined;
    if (!repository && call.repository && path.includes('/') && isKnown(path)) return [];
    return discards({ ...call, directory, repository }, [...TRACKED, 'untracked']).map((loss) => ({
      ...loss,
      target: path,
    }));
  },
  submodule(call) {
    const { operands, has } = optionsOf(call.args);
    const [verb, path = ''] = texts(operands);
    return verb === 'deinit' && has('-f --force')
      ? [act('work', path, 'discards any uncommitted changes in the submodule %')]
      : [];
  },
  merge({ args, progress }) {
    progress.held = [...(progress.held ?? []), ...texts(optionsOf(args, '-m -s -X').operands)];
    return [];
  },
  add({ args, progress, directory, repository }) {
    const { operands, has } = optionsOf(args);
    const isAtRoot = directory === (repository?.root ?? directory);
    if (operands.length === 0 ? has('-A --all') : isAtRoot && texts(operands).includes('.')) progress.added = true;
    return [];
  },
  commit(call) {
    const { progress } = call;
    const { has } = optionsOf(call.args, '-m -F -C -c --message');
    save(call, progress.added ? [...TRACKED, 'untracked'] : has('-a --all') ? TRACKED : ['staged']);
    Object.assign(progress, { committed: true, kept: false });
    return [];
  },
};

/** Returns a judge of the git commands of one line, which it must be given in order. */
export function createGitJudge(
  scene: Scene,
  { policy }: Setting,
): (args: readonly string[], start: string) => Loss[] | undefined {
  let moved = false;
  const progresses = new Map<string, Progress>();
  return (given, start) => {
    const { operands, all } = optionsOf(given, GIT_OPTIONS, true);
    const [name = '', ...args] = texts(operands);
    const named = texts(all('-C --work-tree')).reduce(
      (from, folder) => (isKnown(folder) ? absolute(folder, from) : folder),
      start,
    );
    const directory = isKnown(named) ? followLinks(absolute(named, scene.workspace), policy) : named;
    const exists = isKnown(directory) && scene.exists(directory);
    // A repository that is only now being made in a temporary folder is an experiment.
    if (!exists && isTemporary(directory) && !isWithin(directory, scene.workspace) && name !== 'push') return undefined;
    if (!movesNoRef(name) || args.includes('--amend')) moved = true;
    if (!Object.hasOwn(SUBCOMMANDS, name)) return [];
    const repository = exists && all('--git-dir').length === 0 ? scene.repositoryAt(directory) : undefined;
    const key = repository?.root ?? directory;
    const progress = progresses.get(key) ?? {};
    progresses.set(key, progress);
    return SUBCOMMANDS[name]?.({ name, args, directory, repository, scene, progress, moved });
  };
}

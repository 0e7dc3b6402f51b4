import { optionsOf } from '../../../effects/hazards/commands.ts';
import { isSharedBranch, type Loss } from '../../../effects/hazards/destruction.ts';
import { act } from '../../../effects/hazards/phrases.ts';
import { texts } from '../../../effects/programs/call.ts';
import { isKnown } from '../../../effects/values.ts';
import type { Repository } from './repository.ts';
import type { Scene } from './unsaved.ts';

/** What the line's earlier commands did to a repository, which git cannot be asked about yet. */
export interface Progress {
  /** The branch that it switched to. */
  branch?: string;
  /** It staged everything. */
  added?: boolean;
  committed?: boolean;
  /** It put the current commit on another branch, or pushed it. */
  kept?: boolean;
  stash?: 'pushed' | 'applied';
  /** The branches that it merged or pushed. */
  held?: string[];
}

export interface GitCall {
  /** The subcommand, and the arguments after it. */
  name: string;
  args: readonly string[];
  directory: string;
  /** Absent when the folder is, or is not known. */
  repository?: Repository;
  scene: Scene;
  progress: Progress;
  /** The line may have moved a branch or fetched by now. */
  moved: boolean;
}

function currentBranch({ repository, progress }: GitCall): string | undefined {
  return progress.branch ?? repository?.ask('symbolic-ref', '--short', '-q', 'HEAD')?.trim();
}

function isShared(branch: string, { repository }: GitCall): boolean {
  if (isSharedBranch(branch) || branch.includes('*') || !isKnown(branch)) return true;
  const defaults = repository?.ask('for-each-ref', '--format=%(symref:lstrip=3)', 'refs/remotes/*/HEAD');
  return defaults?.split('\n').includes(branch) ?? false;
}

/** The loss of the commits that no other branch, tag or remote has, when branches (by default the current one) move or go. */
export function strandedBy(call: GitCall, branches: readonly string[] | undefined, destination?: string): Loss[] {
  const { repository, progress } = call;
  if (!branches && progress.kept) return [];
  const names = branches ?? [currentBranch(call) ?? ''];
  const existing = repository?.ask('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads')?.split('\n');
  const [kind, does] = destination
    ? (['history', 'moves the branch %'] as const)
    : (['branch', 'deletes the branch %'] as const);
  return names.flatMap((name) => {
    if (branches && progress.held?.includes(name)) return [];
    if (isKnown(name) && name !== '' && existing?.includes(name) === false) return [];
    const others = [...names.map((each) => `--exclude=${each}`), '--branches', '--remotes', '--tags'];
    const tip = name === '' ? 'HEAD' : `refs/heads/${name}`;
    const count = (...kept: string[]): string | undefined =>
      repository?.ask('rev-list', '--count', tip, '--not', ...others, ...kept, '--')?.trim();
    // A destination that only a fetch will bring cannot be asked about, and is not needed if nothing is stranded without it.
    const stranded = count() === '0' || !destination || destination.startsWith('-') ? count() : count(destination);
    if (stranded === '0' && (branches || !progress.committed)) return [];
    const why =
      stranded === undefined
        ? 'whether its commits are kept elsewhere could not be told'
        : 'it has commits that are neither merged nor pushed';
    return [act(kind, name, `${does}, and ${why}`)];
  });
}

export function branchLosses(call: GitCall): Loss[] {
  const { operands, has } = optionsOf(
    call.args,
    '-u --set-upstream-to --contains --merged --no-merged --sort --format',
  );
  const isPlumbing = call.name === 'update-ref';
  if (has('-r --remotes') || (isPlumbing && !operands[0]?.text.startsWith('refs/heads/'))) return [];
  const names = texts(operands).map((name) => name.replace(/^refs\/heads\//, ''));
  const isForced = has('-D -f --force') || isPlumbing;
  if (has('-d -D --delete')) {
    const shared = names.filter((name) => isKnown(name) && isShared(name, call));
    const own = names.filter((name) => !shared.includes(name));
    return [
      ...shared.map((name) => act('branch' as const, name, 'deletes the branch %')),
      ...(isForced ? strandedBy(call, own) : []),
    ];
  }
  if (has('-m -M -c -C --move --copy -l --list')) return [];
  if (isForced && names[0]) return strandedBy(call, [names[0]], names[1] ?? 'HEAD');
  if (names.length === 1) call.progress.kept = true;
  return [];
}

/** The remote branches that a push with no refspec may update: the current one's name, and its upstream's. */
function defaultDestinations(call: GitCall): string[] | undefined {
  const branch = currentBranch(call);
  if (branch === undefined || !isKnown(branch)) return undefined;
  const followsUpstream = /^(?:upstream|tracking)/.test(call.repository?.ask('config', 'push.default') ?? '');
  const upstream = followsUpstream ? call.repository?.ask('config', `branch.${branch}.merge`)?.trim() : undefined;
  return [upstream?.replace(/^refs\/heads\//, '') ?? branch];
}

/** A lease lets a push replace only the commit that was last fetched. If that is among those pushed, nothing is dropped. */
function isLeasedAdvance(call: GitCall, named: string | undefined, refspec: string, branch: string): boolean {
  const { args, repository, moved } = call;
  const leases = args.filter((word) => word.startsWith('--force-with-lease'));
  if (moved || leases.join() !== '--force-with-lease' || optionsOf(args).has('-f --force') || /^[+-]/.test(refspec))
    return false;
  const remotes = named === undefined ? repository?.ask('remote')?.trim().split('\n') : [named];
  const [source = ''] = refspec.split(':');
  const dropped = (remote: string): string | undefined =>
    repository?.ask('rev-list', '--count', `refs/remotes/${remote}/${branch}`, '--not', source, '--')?.trim();
  return remotes?.every((remote) => dropped(remote) === '0') ?? false;
}

export function pushLosses(call: GitCall): Loss[] {
  const { operands, has } = optionsOf(call.args, '-o --push-option --repo --receive-pack --exec');
  if (has('-n')) return [];
  const isForced = has('-f --force --force-with-lease');
  if (has('--mirror --prune') || (isForced && has('--all --branches')))
    return [act('history', '', 'overwrites or deletes any branch of the remote that differs from the local one')];
  const refspecs = texts(operands).slice(1);
  if (refspecs.length === 0 && !has('--tags')) refspecs.push('HEAD');
  if (refspecs.includes('HEAD') && !isForced) call.progress.kept = true;
  if (!has('-d --delete')) call.progress.held = [...(call.progress.held ?? []), ...refspecs];
  return refspecs.flatMap((refspec): Loss[] => {
    const deletes = has('-d --delete') || /^\+?:./.test(refspec);
    if (!deletes && !isForced && !refspec.startsWith('+')) return [];
    const named = (refspec.split(':').at(-1) ?? '').replace(/^\+?(?:refs\/)?(?:heads\/)?/, '');
    // `$(git branch --show-current)` is by far the most common name that is not spelt out.
    const isCurrent = named === 'HEAD' || named === '@' || (!deletes && /^(?:\.\/)?\uFFFC$/.test(named));
    const branches = isCurrent ? defaultDestinations(call) : [named];
    if (!branches)
      return [act('history', '', 'overwrites the history of a remote branch, and which one could not be told')];
    return branches
      .filter(
        (branch) => isShared(branch, call) && (deletes || !isLeasedAdvance(call, operands[0]?.text, refspec, branch)),
      )
      .map((branch) =>
        deletes
          ? act('branch', branch, 'deletes the remote branch %')
          : act('history', branch, 'overwrites the history of the remote branch %'),
      );
  });
}

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { UsageError } from '../../system/errors.ts';
import { parseJson } from '../../system/schema.ts';
import { variable } from './runner.ts';

const MAX_FILE_BYTES = 256 * 2 ** 20;

const eventSchema = z.object({
  pull_request: z.optional(z.object({ base: z.object({ sha: z.string() }) })),
  merge_group: z.optional(z.object({ base_sha: z.string() })),
  repository: z.optional(z.object({ default_branch: z.optional(z.string()) })),
});

function tryGit(args: string[], input?: string): { ok: boolean; stdout: Buffer; problem: string } {
  const env = { ...process.env, GIT_LITERAL_PATHSPECS: '1', GIT_TERMINAL_PROMPT: '0' };
  const { status, stdout, stderr, error } = spawnSync('git', args, { input, env, maxBuffer: MAX_FILE_BYTES });
  return { ok: status === 0, stdout, problem: error?.message ?? String(stderr).trim() };
}

function git(args: string[], advice: string, input?: string): Buffer {
  const { ok, stdout, problem } = tryGit(args, input);
  if (!ok) throw new UsageError(`git ${args[0] ?? ''} failed: ${problem}\n${advice}`);
  return stdout;
}

const CHECK_OUT = 'Run actions/checkout first, and give its `path` as `working-directory`.';

export function repositoryTop(): string {
  return String(git(['rev-parse', '--show-toplevel'], CHECK_OUT)).trim();
}

/** A push to another branch is held to the default branch: its check counts for a pull request too. */
function baseOfEvent(): string {
  const path = variable('GITHUB_EVENT_PATH');
  const event = path ? parseJson(eventSchema, readFileSync(path, 'utf8'), 'The event') : {};
  const main = event.repository?.default_branch;
  const isElsewhere = main !== undefined && variable('GITHUB_REF') !== `refs/heads/${main}`;
  const base =
    event.pull_request?.base.sha ??
    event.merge_group?.base_sha ??
    (isElsewhere ? `refs/heads/${main}` : variable('GITHUB_SHA'));
  if (base === undefined) throw new UsageError('The event names no commit to take the settings from. Set `base`.');
  return base;
}

function commitOf(revision: string): string | undefined {
  const { ok, stdout } = tryGit(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
  return ok ? String(stdout).trim() : undefined;
}

/** The commit whose settings count. A branch is always the remote's, since a local one may hold the pull request. */
export function findBase(base = baseOfEvent()): string {
  const isCommit = /^(?:[\da-f]{40}|[\da-f]{64})$/.test(base);
  const branch = base.replace(/^refs\/heads\//, '');
  const present = commitOf(isCommit ? base : `refs/remotes/origin/${branch}`);
  if (present) return present;

  const advice = `The base ${base} is needed for its settings. Give actions/checkout \`fetch-depth: 0\`.`;
  const isShallow = String(git(['rev-parse', '--is-shallow-repository'], advice)).trim() === 'true';
  const wanted = isCommit ? base : `refs/heads/${branch}`;
  if (!isCommit && !tryGit(['check-ref-format', wanted]).ok)
    throw new UsageError(`The base ${base} is neither a branch nor a whole commit id. Correct \`base\`.`);
  git(
    ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', ...(isShallow ? ['--depth=1'] : []), 'origin', wanted],
    advice,
  );
  return String(git(['rev-parse', 'FETCH_HEAD^{commit}'], advice)).trim();
}

/** A file as a commit has it, with links followed inside that commit. */
export function readAt(commit: string, path: string): Buffer | undefined {
  const output = git(['cat-file', '--batch', '--follow-symlinks'], CHECK_OUT, `${commit}:${path}\n`);
  const start = output.indexOf('\n') + 1;
  const header = output.toString('utf8', 0, start);
  if (header.endsWith(' missing\n')) return undefined;
  if (/^[\da-f]+ blob /.test(header)) return output.subarray(start, -1);
  throw new UsageError(`${path} is not a file in commit ${commit}. Name a file of the repository.`);
}

/** What the checked-out commit does to a file of the base, if anything. */
export function changeTo(path: string, base: string): 'added' | 'changed' | 'removed' | undefined {
  const args = ['diff-tree', '-r', '--name-status', '--no-renames', base, 'HEAD', '--', path];
  const status = String(git(args, CHECK_OUT)).charAt(0);
  if (status === '') return undefined;
  return status === 'A' ? 'added' : status === 'D' ? 'removed' : 'changed';
}

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, parse, posix } from 'node:path';

export interface Change {
  /** From the root of the file system. It may be a folder, when nothing in it is tracked. */
  path: string;
  isFolder?: boolean;
  /** `staged` differs only between the last commit and the index; `modified` differs in the working tree too. */
  state: 'staged' | 'modified' | 'untracked' | 'ignored';
}

/** What git says of a repository. Each answer is undefined when it could not be had. */
export interface Repository {
  root: string;
  ask: (...args: string[]) => string | undefined;
  changes: () => Change[] | undefined;
}

/** For all the questions about one command line together. */
const TIME_LIMIT_MS = 4000;
const MAX_OUTPUT = 32 * 1024 * 1024;
const INERT = ['core.fsmonitor=', 'core.hooksPath=/dev/null', 'core.untrackedCache=false', 'gc.auto=0'];

function environment(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(?!CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)$)/.test(name),
  );
  // A project can put a program called git in its own folders.
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((each) => isAbsolute(each) && !each.includes('node_modules'));
  return {
    ...Object.fromEntries(kept),
    PATH: folders.join(delimiter),
    GIT_OPTIONAL_LOCKS: '0',
    // A partial clone fetches what it lacks, through a command that its settings choose.
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
  };
}

function parseStatus(status: string, root: string): Change[] {
  return status.split('\0').flatMap((entry): Change[] => {
    const [code, path] = [entry.slice(0, 2), posix.join(root, entry.slice(3).replace(/\/$/, ''))];
    if (code === '??' || code === '!!')
      return [{ path, state: code === '??' ? 'untracked' : 'ignored', isFolder: entry.endsWith('/') }];
    // To bring a deleted file back loses nothing.
    if (entry === '' || code === ' D' || code === 'D ') return [];
    return [{ path, state: code.endsWith(' ') ? 'staged' : 'modified' }];
  });
}

function open(root: string, deadline: number): Repository {
  const answers = new Map<string, string | undefined>();
  const run = (args: readonly string[]): string | undefined => {
    const timeout = Math.ceil(deadline - performance.now());
    if (timeout <= 0 || args.some((word) => word.includes('\0'))) return undefined;
    const { status, stdout } = spawnSync(
      'git',
      ['--no-pager', '-C', root, ...INERT.flatMap((each) => ['-c', each]), ...args],
      {
        cwd: parse(process.execPath).root,
        env: environment(),
        stdio: ['ignore', 'pipe', 'ignore'],
        encoding: 'utf8',
        maxBuffer: MAX_OUTPUT,
        killSignal: 'SIGKILL',
        timeout,
      },
    );
    return status === 0 ? stdout : undefined;
  };
  const ask: Repository['ask'] = (...args) => {
    const key = args.join('\0');
    if (!answers.has(key)) answers.set(key, run(args));
    return answers.get(key);
  };
  return {
    root,
    ask,
    changes() {
      // To compare a file, git passes it through the filters that the settings name. Each is turned off by name.
      const filters = ask('config', '--list', '--name-only', '-z')
        ?.split('\0')
        .filter((key) => key.startsWith('filter.'));
      if (!filters?.every((key) => /^[\w.-]+$/.test(key))) return undefined;
      const status = ask(
        ...filters.flatMap((key) => ['-c', `${key}=`]),
        ...'status --porcelain -z --no-renames --untracked-files=normal --ignored=matching'.split(' '),
        // A submodule has settings of its own.
        '--ignore-submodules=all',
      );
      return status === undefined ? undefined : parseStatus(status, root);
    },
  };
}

/** Finds the repository that a path lies in. Git is started only when a question is asked, and runs nothing of the repository's. */
export function createRepositories(): (path: string) => Repository | undefined {
  const opened = new Map<string, Repository>();
  let deadline: number | undefined;
  return (path) => {
    let root = path;
    for (; !existsSync(`${root}/.git`); root = posix.dirname(root)) if (posix.dirname(root) === root) return undefined;
    deadline ??= performance.now() + TIME_LIMIT_MS;
    const repository = opened.get(root) ?? open(root, deadline);
    opened.set(root, repository);
    return repository;
  };
}

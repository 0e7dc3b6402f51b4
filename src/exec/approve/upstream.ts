import { spawnSync } from 'node:child_process';
import type { LockEntry } from '../../policy/lock.ts';

/** The repository may be a stranger's. These commands start nothing of its settings, and may not fetch. */
function git(folder: string, ...args: string[]): string | undefined {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)$/.test(name),
  );
  const env = { ...Object.fromEntries(own), GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };
  const { status, stdout } = spawnSync('git', ['-C', folder, '-c', 'core.fsmonitor=false', ...args], {
    env,
    encoding: 'utf8',
    timeout: 10_000,
  });
  return status === 0 ? stdout.trim() : undefined;
}

/** The commit that is checked out where a skill lies, if that commit has the skill's folder. */
export function upstreamOf(folder: string): LockEntry['upstream'] {
  const commit = git(folder, 'rev-parse', '--verify', '--quiet', 'HEAD');
  if (!commit || !git(folder, 'rev-parse', '--verify', '--quiet', 'HEAD:./')) return undefined;
  // A lock is committed, and an address may hold a token.
  const remote = git(folder, 'config', '--local', '--get', 'remote.origin.url')?.replace(/(?<=:\/\/)[^/]*@|\?.*/g, '');
  return { commit, ...(remote && { remote }) };
}

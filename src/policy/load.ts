import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { UsageError } from '../system/errors.ts';
import { homePath, packStorePath } from '../system/home.ts';
import type { LoadedPolicy } from './combine.ts';
import defaults from './defaults.json' with { type: 'json' };
import type { Policy } from './schema.ts';

export const PROJECT_POLICY = 'taintline.yaml';
export const PROJECT_LOCK = 'taintline.lock';

/** The nearest file of that name, from `cwd` up to the root of its repository. Outside a repository, only in `cwd`. */
export function findProjectFile(name: string, cwd: string): string | undefined {
  const folders = upFrom(cwd);
  return folders
    .slice(0, Math.max(0, folders.findIndex(isRepository)) + 1)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

export function repositoryRoot(cwd: string): string | undefined {
  return upFrom(cwd).find(isRepository);
}

function upFrom(path: string): string[] {
  const folder = resolve(path);
  return folder === dirname(folder) ? [folder] : [folder, ...upFrom(dirname(folder))];
}

/** An empty `.git` folder does not count: the sandbox puts one in a workspace to keep the name from being taken. */
export function isRepository(folder: string): boolean {
  const git = join(folder, '.git');
  return existsSync(git) && (statSync(git).isFile() || existsSync(join(git, 'HEAD')));
}

/** Reads the user's policy, or the one named by `config`, and lays the project's `taintline.yaml` over it. */
export async function loadPolicy({ config, cwd = '.' }: { config?: string; cwd?: string } = {}): Promise<LoadedPolicy> {
  const userPath = config ? resolve(cwd, config) : homePath('policy.yaml');
  const projectPath = findProjectFile(PROJECT_POLICY, cwd);
  if (config && !existsSync(userPath)) {
    throw new UsageError(`There is no policy file at ${userPath}. Check the path given with --config.`);
  }
  // Building the schema would be a fifth of a hook's time. A test keeps this copy of its defaults true.
  const isAbsent = (path: string): boolean => statSync(path, { throwIfNoEntry: false }) === undefined;
  if (projectPath === undefined && isAbsent(userPath) && isAbsent(packStorePath())) {
    return { policy: structuredClone(defaults) as Policy, files: [], notices: [] };
  }
  return (await import('./combine.ts')).combineFiles(userPath, projectPath);
}

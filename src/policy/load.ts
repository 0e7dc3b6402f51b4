import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { UsageError } from '../system/errors.ts';
import { readIfPresent } from '../system/files.ts';
import { homePath } from '../system/home.ts';
import { parseWith } from '../system/schema.ts';
import { decodeText } from '../text/decode.ts';
import { packSettings } from './packs.ts';
import { type Policy, policySchema, sections } from './schema.ts';
import { isTrusted } from './trust.ts';
import { parseYaml } from './yaml.ts';

export const PROJECT_POLICY = 'taintline.yaml';
export const PROJECT_LOCK = 'taintline.lock';

type Settings = Record<string, unknown>;

export interface LoadedPolicy {
  policy: Policy;
  /** The files that it was read from. */
  files: { path: string; trusted: boolean }[];
  /** What the user should be told, such as settings that were left out. */
  notices: string[];
}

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
function isRepository(folder: string): boolean {
  const git = join(folder, '.git');
  return existsSync(git) && (statSync(git).isFile() || existsSync(join(git, 'HEAD')));
}

/** Reads the user's policy, or the one named by `config`, and lays the project's `taintline.yaml` over it. */
export async function loadPolicy({ config, cwd = '.' }: { config?: string; cwd?: string } = {}): Promise<LoadedPolicy> {
  const files: LoadedPolicy['files'] = [];
  const notices: string[] = [];
  let settings: Settings = {};

  const userPath = config ? resolve(cwd, config) : homePath('policy.yaml');
  const user = await readSettings(userPath);
  if (user) {
    settings = user.settings;
    files.push({ path: userPath, trusted: true });
  } else if (config) {
    throw new UsageError(`There is no policy file at ${userPath}. Check the path given with --config.`);
  }

  const projectPath = findProjectFile(PROJECT_POLICY, cwd);
  const project = projectPath && projectPath !== userPath ? await readSettings(projectPath) : undefined;
  if (projectPath && project) {
    const trusted = isTrusted(projectPath, project.text);
    const { kept, dropped } = trusted ? { kept: project.settings, dropped: [] } : onlyDenials(project.settings);
    settings = merge(settings, kept);
    files.push({ path: projectPath, trusted });
    if (dropped.length > 0) {
      notices.push(
        `${projectPath} is not trusted, so it can only add denials. Ignored: ${dropped.join(', ')}. ` +
          'Read it, then run `taintline trust`.',
      );
    }
  }
  return { policy: parseWith(policySchema, merge(packSettings(), settings), 'policy'), files, notices };
}

/** A policy file's text and its settings as written, once they are known to be valid. */
export async function readSettings(path: string): Promise<{ text: string; settings: Settings } | undefined> {
  const bytes = readIfPresent(path);
  if (!bytes) return undefined;
  const text = decodeText(bytes);
  const parsed = await parseYaml(text, path);
  const settings = isMapping(parsed) ? withoutBlanks(parsed) : parsed;
  parseWith(policySchema, settings, path);
  return { text, settings: settings as Settings };
}

function isMapping(value: unknown): value is Settings {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A key whose entries are all commented out reads as null, and means the default. */
function withoutBlanks(settings: Settings): Settings {
  return Object.fromEntries(
    Object.entries(settings)
      .filter(([, value]) => value !== null)
      .map(([key, value]) => [key, isMapping(value) ? withoutBlanks(value) : value]),
  );
}

function onlyDenials(settings: Settings): { kept: Settings; dropped: string[] } {
  const kept: Settings = {};
  const dropped: string[] = [];
  for (const [name, section] of Object.entries(sections)) {
    const written = settings[name];
    if (!isMapping(written)) continue;
    const denials: readonly string[] = section.denials;
    const entries = Object.entries(written);
    kept[name] = Object.fromEntries(entries.filter(([key]) => denials.includes(key)));
    dropped.push(...entries.filter(([key]) => !denials.includes(key)).map(([key]) => `${name}.${key}`));
  }
  return { kept, dropped };
}

/** Lists add up, mappings merge, and any other value is replaced. */
function merge(base: Settings, over: Settings): Settings {
  const merged = Object.entries(over).map(([key, value]): [string, unknown] => {
    const before = base[key];
    if (Array.isArray(before) && Array.isArray(value)) return [key, before.concat(value)];
    return [key, isMapping(before) && isMapping(value) ? merge(before, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}

import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { LockEntry } from '../../policy/lock.ts';
import { sha256 } from '../../system/digest.ts';
import { UsageError } from '../../system/errors.ts';
import { oneOf } from '../../text/word-list.ts';
import { LIMITS, MEGABYTE } from '../limits.ts';
import type { SkillFacts } from '../skill.ts';

export type Hashes = LockEntry['files'];

/** A skill's folder, sorted into what is the skill and what using it has left there. Paths have forward slashes. */
export interface Content {
  /** Files and links, sorted. These are what a lock pins. */
  files: string[];
  caches: string[];
  /** Folders of installed packages, and the lists that a package manager wrote beside them. */
  dependencies: string[];
}

const MAX_FILE_BYTES = 500 * MEGABYTE;

const isCacheName = oneOf('.pytest_cache .mypy_cache .ruff_cache .DS_Store Thumbs.db');
const isPackageList = oneOf(
  'package-lock.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock uv.lock poetry.lock',
);

/** With `pinned`, a package manager's list that is not in it counts as installed, not as a new file. */
export function listContent(folder: string, pinned?: Hashes): Content {
  const content: Content = { files: [], caches: [], dependencies: [] };
  const folders = [''];
  for (const parent of folders) {
    for (const child of readdirSync(join(folder, parent), { withFileTypes: true })) {
      const { name } = child;
      const path = parent ? `${parent}/${name}` : name;
      if (path === '.git' || (path === 'taintline.lock' && child.isFile())) continue;
      if (isCacheName(name) || (name.endsWith('.pyc') && basename(parent) === '__pycache__')) content.caches.push(path);
      else if (child.isDirectory()) (isInstalled(join(folder, path)) ? content.dependencies : folders).push(path);
      else if (pinned && child.isFile() && isPackageList(name) && !Object.hasOwn(pinned, path))
        content.dependencies.push(path);
      else if (child.isFile() || child.isSymbolicLink()) content.files.push(path);
    }
    if (content.files.length + folders.length > LIMITS.files) {
      throw new UsageError(`${folder} holds more than ${LIMITS.files} files. Name the folder of one skill.`);
    }
  }
  content.files.sort();
  return content;
}

function isInstalled(folder: string): boolean {
  const name = basename(folder);
  return name === 'node_modules' || (/^\.?v?env$/.test(name) && existsSync(join(folder, 'pyvenv.cfg')));
}

/** Text, as git tells it from other data, with its line endings made `\n`. */
export function withUnixEndings(bytes: Buffer): Buffer {
  if (!bytes.includes('\r\n') || bytes.includes(0)) return bytes;
  return Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
}

function hashOf(path: string): string {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return `link to ${readlinkSync(path)}`;
  if (stats.size > MAX_FILE_BYTES) {
    throw new UsageError(
      `${path} is larger than ${MAX_FILE_BYTES / MEGABYTE} MB. Keep it outside the skill, and grant it with --read.`,
    );
  }
  return sha256(withUnixEndings(readFileSync(path)));
}

export function hashFiles(folder: string, files: readonly string[]): Hashes {
  return Object.fromEntries(files.map((path) => [path, hashOf(join(folder, path))]));
}

/** Such as `changed scripts/run.py`. Empty when the content is the same. */
export function fileChanges(pinned: Hashes, current: Hashes): string[] {
  const [before, after] = [new Map(Object.entries(pinned)), new Map(Object.entries(current))];
  return [...new Set([...before.keys(), ...after.keys()])]
    .sort()
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => `${before.has(path) ? (after.has(path) ? 'changed' : 'removed') : 'added'} ${path}`);
}

/** Whether a path inside a skill may lie in what no lock pins, going by its names alone. */
export function mayBeUnpinned(path: string): boolean {
  return path
    .split('/')
    .some(
      (name) => isCacheName(name) || isPackageList(name) || /^(?:\.git|__pycache__|node_modules|\.?v?env)$/.test(name),
    );
}

/** Returns a test of whether a file, or a member of it, is among a skill's caches and dependencies. */
export function addedByUse({ caches, dependencies }: Content): (file: string) => boolean {
  const roots = new Set([...caches, ...dependencies]);
  return (file) => [...file.matchAll(/[/!]|$/g)].some(({ index }) => roots.has(file.slice(0, index)));
}

/** A skill without its caches, dependencies, repository and lock, which differ from one machine to the next. */
export function ownPart(skill: SkillFacts, content: Content): SkillFacts {
  const isAdded = addedByUse({ ...content, caches: [...content.caches, '.git', 'taintline.lock'] });
  return {
    ...skill,
    files: skill.files.filter(({ path }) => !isAdded(path)),
    effects: skill.effects.filter(({ at }) => !isAdded(at.file)),
  };
}

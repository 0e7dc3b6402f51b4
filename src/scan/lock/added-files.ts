import { createHash } from 'node:crypto';
import { createReadStream, lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { isWithin } from '../../effects/paths.ts';
import { sha256 } from '../../system/digest.ts';
import { realPathIfPresent } from '../../system/files.ts';
import { claimedType, typeFile } from '../load/typing.ts';
import type { Content } from './content.ts';

/** Files that must be scanned together: one that was added, or a Python source with its compiled forms. */
export interface Unit {
  paths: string[];
  bytes: number;
  /** Changes with any of them: unlike its other times, a file's change time cannot be set back. */
  stamp: string;
}

export interface Added {
  /** In the order of their paths, so that a package's files stay near each other. */
  units: Unit[];
  /** Links to what is neither pinned nor scanned. */
  strayLinks: { file: string; target: string }[];
}

const COMPILED = /(?<=^|\/)__pycache__\/([^/.]+)\.[^/]*pyc$/;
const INTERPRETER = /^(?:python|pypy|𝜋thon)[\d.]*t?$/u;

/** Every file among a skill's caches and dependencies. `folder` has no links in it. */
export function listAdded(folder: string, { caches, dependencies }: Content): Added {
  const groups = new Map<string, Set<string>>();
  const strayLinks: Added['strayLinks'] = [];
  const isFile = (path: string): boolean => statSync(join(folder, path), { throwIfNoEntry: false })?.isFile() ?? false;
  const paths = [...caches, ...dependencies];
  for (const path of paths) {
    const stats = lstatSync(join(folder, path));
    if (stats.isDirectory()) {
      for (const name of readdirSync(join(folder, path))) paths.push(`${path}/${name}`);
    } else if (stats.isSymbolicLink() && leaves(folder, path)) {
      if (!isInterpreter(folder, path)) strayLinks.push({ file: path, target: readlinkSync(join(folder, path)) });
    } else if (isFile(path)) {
      const source = path.replace(COMPILED, '$1.py');
      groups.set(source, (groups.get(source) ?? new Set(isFile(source) ? [source] : [])).add(path));
    }
  }
  const units = [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => unitOf(folder, [...group].sort()));
  return { units, strayLinks };
}

function leaves(folder: string, link: string): boolean {
  const path = join(folder, link);
  const target = realPathIfPresent(path) ?? resolve(dirname(path), readlinkSync(path));
  return !isWithin(target, folder) || relative(folder, target).split('/')[0] === '.git';
}

/** A virtual environment links to the Python that it was made with. */
function isInterpreter(folder: string, link: string): boolean {
  const names = [link, realPathIfPresent(join(folder, link)) ?? link].map((path) => basename(path));
  return /(?:^|\/)\.?v?env\/bin$/.test(dirname(link)) && names.every((name) => INTERPRETER.test(name));
}

function unitOf(folder: string, paths: string[]): Unit {
  const stats = paths.map((path) => statSync(join(folder, path)));
  const identity = JSON.stringify([paths, stats.map(({ ino, size, ctimeMs }) => [ino, size, ctimeMs])]);
  return {
    paths,
    bytes: stats.reduce((sum, { size }) => sum + size, 0),
    stamp: sha256(identity, 'base64url').slice(0, 22),
  };
}

/** Packages are full of machine code, of which no scan reads more than the outside. */
export async function isMachineCode(folder: string, path: string): Promise<boolean> {
  if (claimedType(path) === 'script' || !statSync(join(folder, path), { throwIfNoEntry: false })?.isFile())
    return false;
  const bytes = await buffer(createReadStream(join(folder, path), { end: 65_535 }));
  return (await typeFile({ path, bytes, executable: false })).type === 'executable';
}

/** The same on every machine, so that an override in a lock holds for this content alone. */
export async function digestOf(folder: string, { paths }: Unit): Promise<string> {
  const hash = createHash('sha256');
  for (const path of paths) {
    hash.update(`\0${path}\0`);
    for await (const chunk of createReadStream(join(folder, path))) hash.update(chunk as Buffer);
  }
  return hash.digest('hex').slice(0, 32);
}

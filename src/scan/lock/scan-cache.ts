import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import * as z from 'zod/mini';
import { sha256 } from '../../system/digest.ts';
import { readIfPresent, writePrivate } from '../../system/files.ts';
import { homePath } from '../../system/home.ts';
import { lazy } from '../../system/lazy.ts';
import { packagePath } from '../../system/package.ts';
import { tryJson } from '../../system/schema.ts';

function digest(value: unknown): string {
  return sha256(JSON.stringify(value));
}

/** Every build or install writes this file anew. The version would not do: an updated clone has new rules under the same one. */
const build = lazy(() => statSync(packagePath('#dist/taintline.cjs')).ctimeMs);

/** A value that is kept under `name` until `context` or Taintline changes. One that is damaged only costs another scan. */
export function cacheEntry<Value>(
  name: unknown,
  context: unknown,
  schema: z.ZodMiniType<Value>,
): { read: () => Value | undefined; write: (value: Value) => Promise<void> } {
  const place = homePath('scanned', `${digest(name)}.json`);
  const stamp = digest([build(), context]);
  const record = z.object({ version: z.literal(1), stamp: z.literal(stamp), value: schema });
  return {
    read: () => record.safeParse(tryJson(readIfPresent(place)?.toString() ?? '')).data?.value,
    write: (value) => writePrivate(place, JSON.stringify({ version: 1, stamp, value })),
  };
}

function entriesOf(folder: string): [path: string, stats: Stats][] {
  const paths = [folder];
  const entries: [string, Stats][] = [];
  for (const path of paths) {
    const stats = lstatSync(path);
    entries.push([path, stats]);
    if (stats.isDirectory()) for (const name of readdirSync(path).sort()) paths.push(join(path, name));
  }
  return entries;
}

/** Changes with any file under the folder: unlike its other times, a file's change time cannot be set back. */
function stampOf(folder: string): string {
  const hash = createHash('sha256');
  for (const [path, { ino, size, ctimeMs }] of entriesOf(folder)) hash.update(`${path}\0${ino} ${size} ${ctimeMs}\0`);
  return hash.digest('hex');
}

/** Larger folders hold installed packages, whose scan is remembered file by file. */
const MAX_COPY_BYTES = 5_000_000;

/** The same for each copy of a folder that stands in an agent's same place. A link may lead elsewhere in each. */
function contentOf(folder: string): string | undefined {
  const entries = entriesOf(folder);
  const isPlain = entries.every(([, stats]) => stats.isFile() || stats.isDirectory());
  if (!isPlain || entries.reduce((sum, [, { size }]) => sum + size, 0) > MAX_COPY_BYTES) return undefined;
  const hash = createHash('sha256').update(folder.split(sep).slice(-3).join('/'));
  for (const [path, stats] of entries) {
    const bytes = stats.isFile() ? readFileSync(path) : Buffer.alloc(0);
    hash.update(`\0${relative(folder, path)}\0${stats.mode} ${bytes.length}\0`).update(bytes);
  }
  return hash.digest('hex');
}

/**
 * What `find` has against a folder, or nothing if it did not finish. A clean answer is kept until a file or `context`
 * changes, so that a hook loads the scanner once and not at every use. Any other may be due to a busy machine.
 */
export async function objectionsTo(
  folder: string,
  context: unknown,
  find: () => Promise<string[] | undefined>,
): Promise<string[] | undefined> {
  const isClean = cacheEntry(folder, [context, stampOf(folder)], z.literal(true));
  if (isClean.read()) return [];
  const objections = await find();
  if (objections?.length === 0) await isClean.write(true);
  return objections;
}

/** As `find`, but a clean answer also holds for copies of the folder, such as a project's skills in each new worktree. */
export async function sharedWithCopies(
  folder: string,
  context: unknown,
  find: () => Promise<string[] | undefined>,
): Promise<string[] | undefined> {
  const before = stampOf(folder);
  const content = contentOf(folder);
  if (content === undefined) return find();
  const isClean = cacheEntry(['content', content], context, z.literal(true));
  if (isClean.read()) return [];
  const objections = await find();
  // Otherwise what was scanned may not be what was hashed.
  if (objections?.length === 0 && stampOf(folder) === before) await isClean.write(true);
  return objections;
}

import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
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
export function memoFor<Value>(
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

/** Changes with any file under the folder: unlike its other times, a file's change time cannot be set back. */
function stampOf(folder: string): string {
  const hash = createHash('sha256');
  const paths = [folder];
  for (const path of paths) {
    const stats = lstatSync(path);
    hash.update(`${path}\0${stats.ino} ${stats.size} ${stats.ctimeMs}\0`);
    if (stats.isDirectory()) for (const name of readdirSync(path)) paths.push(join(path, name));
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
  const isClean = memoFor(folder, [context, stampOf(folder)], z.literal(true));
  if (isClean.read()) return [];
  const objections = await find();
  if (objections?.length === 0) await isClean.write(true);
  return objections;
}

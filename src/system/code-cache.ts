import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { isSystemError } from './errors.ts';
import { homePath } from './home.ts';

interface Cache {
  path: string;
  /** V8 itself checks only the length of the source. */
  stamp: string;
  /** The kinds of work that had been done when it was made. */
  seen: string[];
  code?: Buffer;
}

/** A cache that cannot be read or written only costs time. */
function ignoreSystemError(error: unknown): void {
  if (!isSystemError(error)) throw error;
}

function cacheOf(file: string): Cache {
  const { ino, size, ctimeMs } = statSync(file);
  const cache = {
    path: homePath('compiled', basename(file)),
    stamp: [process.version, ino, size, ctimeMs].join(' '),
    seen: [],
  };
  try {
    // It is code, so another user's is not run, as it would be under sudo.
    const owner = statSync(cache.path, { throwIfNoEntry: false })?.uid;
    if (owner === undefined || owner !== (process.getuid?.() ?? owner)) return cache;
    const stored = readFileSync(cache.path);
    const end = stored.indexOf('\n');
    const [stamp, ...seen] = stored.toString('utf8', 0, end).split('\t');
    if (stamp === cache.stamp) return { ...cache, seen, code: stored.subarray(end + 1) };
  } catch (error) {
    ignoreSystemError(error);
  }
  return cache;
}

const loaded = new Map<string, { exports: unknown; script: Script; cache: Cache }>();

/** Loads a CommonJS chunk, and those that it requires, with V8's code cache. Node offers that only from version 22. */
export function loadCompiled(file: string): unknown {
  const known = loaded.get(file);
  if (known) return known.exports;
  const cache = cacheOf(file);
  const source = `(function (exports, require, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`;
  const script = new Script(source, { filename: file, cachedData: cache.code });
  const exports = {};
  loaded.set(file, { exports, script, cache });
  const requireChunk = (name: string): unknown =>
    name.startsWith('./') ? loadCompiled(join(dirname(file), name)) : requireOther(name);
  (script.runInThisContext() as (...args: unknown[]) => void)(exports, requireChunk, file, dirname(file));
  return exports;
}

const requireOther = createRequire(import.meta.url);

// A batch changes V8's flags as it starts threads, and code that is stored after that is refused at the next start.
let threaded = false;
process.once('worker', () => (threaded = true));

/** V8 compiles a function when it is first called, so a chunk's cache is extended once after each kind of work. */
export async function keepCompiled(work: string, write: (path: string, data: Buffer) => Promise<void>): Promise<void> {
  if (threaded) return;
  for (const { script, cache } of [...loaded.values()]) {
    const seen = script.cachedDataRejected ? [] : cache.seen;
    if (seen.includes(work)) continue;
    const header = Buffer.from(`${[cache.stamp, ...seen, work].join('\t')}\n`);
    await write(cache.path, Buffer.concat([header, script.createCachedData()])).catch(ignoreSystemError);
  }
}

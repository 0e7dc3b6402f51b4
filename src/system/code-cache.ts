import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { isSystemError } from './errors.ts';
import { homePath } from './home.ts';

/** The first line of a cache. The code of its chunks follows, in this order. */
interface Index {
  /** The kinds of work that had been done when it was made. */
  seen: string[];
  chunks: [name: string, bytes: number][];
}

interface Cache {
  seen: string[];
  code: Map<string, Buffer>;
}

/** A cache that cannot be read or written only costs time. */
function ignoreSystemError(error: unknown): void {
  if (!isSystemError(error)) throw error;
}

function readCache(path: string, stamp: string): Cache {
  const cache: Cache = { seen: [], code: new Map() };
  try {
    // It is code, so another user's is not run, as it would be under sudo.
    const owner = statSync(path, { throwIfNoEntry: false })?.uid;
    if (owner === undefined || owner !== (process.getuid?.() ?? owner)) return cache;
    const stored = readFileSync(path);
    let at = stored.indexOf('\n') + 1;
    if (at === 0 || stored.toString('utf8', 0, stamp.length) !== stamp) return cache;
    const { seen, chunks } = JSON.parse(stored.toString('utf8', stamp.length, at)) as Index;
    for (const [name, bytes] of chunks) cache.code.set(name, stored.subarray(at, (at += bytes)));
    cache.seen = seen;
  } catch (error) {
    ignoreSystemError(error);
  }
  return cache;
}

export interface Compiled {
  exports: unknown;
  /** V8 compiles a function when it is first called, so the cache is extended once after each kind of work. */
  keep: (work: string, write: (path: string, data: Buffer) => Promise<void>) => Promise<void>;
}

/** Loads a CommonJS build with V8's code cache, which Node offers by itself only from version 22. */
export function loadCompiled(entry: string, cacheName: string): Compiled {
  // V8 itself checks only the length of a source. Every build or install writes all the chunks anew.
  const { ino, ctimeMs } = statSync(entry);
  const stamp = `${process.version} ${ino} ${ctimeMs} `;
  const path = homePath('compiled', cacheName);
  const { seen, code } = readCache(path, stamp);
  const requireOther = createRequire(entry);
  const loaded = new Map<string, { exports: object; script: Script }>();

  function requireChunk(name: string): unknown {
    if (!name.startsWith('./')) return requireOther(name);
    const known = loaded.get(name);
    if (known) return known.exports;
    const file = join(dirname(entry), name);
    const source = `(function (exports, require, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`;
    const chunk = { exports: {}, script: new Script(source, { filename: file, cachedData: code.get(name) }) };
    loaded.set(name, chunk);
    (chunk.script.runInThisContext() as (...args: unknown[]) => void)(chunk.exports, requireChunk, file, dirname(file));
    return chunk.exports;
  }

  return {
    exports: requireChunk(`./${basename(entry)}`),
    async keep(work, write) {
      const isWhole = [...loaded].every(([name, { script }]) => code.has(name) && !script.cachedDataRejected);
      if (isWhole && seen.includes(work)) return;
      for (const [name, { script }] of loaded) code.set(name, script.createCachedData());
      const index: Index = {
        seen: [...new Set([...seen, work])],
        chunks: [...code].map(([name, { length }]) => [name, length]),
      };
      const data = Buffer.concat([Buffer.from(`${stamp}${JSON.stringify(index)}\n`), ...code.values()]);
      await write(path, data).catch(ignoreSystemError);
    },
  };
}

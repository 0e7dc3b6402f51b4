import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { isSystemError } from './errors.ts';
import { homePath } from './home.ts';
import { lazy } from './lazy.ts';

/** The first line of a cache. The code of its chunks follows, in this order. */
interface Index {
  /** The kinds of work that had been done when it was made. */
  seen: string[];
  chunks: [name: string, bytes: number][];
}

interface Cache {
  seen: string[];
  /** Reads each chunk's code. Most runs need a small part of the file. */
  code: Map<string, () => Buffer>;
  close: () => void;
}

const MAX_INDEX_BYTES = 32_768;

/** A cache that cannot be read or written only costs time. */
function ignoreSystemError(error: unknown): void {
  if (!isSystemError(error)) throw error;
}

function readAt(file: number, position: number, bytes: number): Buffer {
  const buffer = Buffer.allocUnsafeSlow(bytes);
  return buffer.subarray(0, readSync(file, buffer, 0, bytes, position));
}

function openCache(path: string, stamp: string): Cache {
  const cache: Cache = { seen: [], code: new Map(), close: () => undefined };
  try {
    // It is code, so another user's is not run, as it would be under sudo.
    const owner = statSync(path, { throwIfNoEntry: false })?.uid;
    if (owner === undefined || owner !== (process.getuid?.() ?? owner)) return cache;
    const file = openSync(path, 'r');
    cache.close = () => {
      cache.code.clear();
      cache.close = () => undefined;
      closeSync(file);
    };
    const head = readAt(file, 0, MAX_INDEX_BYTES);
    let end = head.indexOf('\n') + 1;
    if (end === 0 || head.toString('utf8', 0, stamp.length) !== stamp) return cache;
    const { seen, chunks } = JSON.parse(head.toString('utf8', stamp.length, end)) as Index;
    for (const [name, bytes] of chunks) {
      const start = end;
      cache.code.set(name, () => readAt(file, start, bytes));
      end += bytes;
    }
    cache.seen = seen;
  } catch (error) {
    if (!(error instanceof SyntaxError)) ignoreSystemError(error);
  }
  return cache;
}

/** Each takes up to a tenth of a hook's time to load, and most events import them without calling them. */
const SLOW_BUILT_INS = /^node:(?:child_process|crypto|module|stream\/consumers|timers\/promises|zlib)$/;

/** Stands in for a module until one of its members is read. */
function deferred(load: () => object): object {
  const module = lazy(load);
  return new Proxy(
    {},
    {
      get: (_, name) => Reflect.get(module(), name) as unknown,
      ownKeys: () => Reflect.ownKeys(module()),
      getOwnPropertyDescriptor(_, name) {
        const member = Reflect.getOwnPropertyDescriptor(module(), name);
        return member && { ...member, configurable: true };
      },
    },
  );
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
  const cache = openCache(path, stamp);
  const { seen, code } = cache;
  const requirePackage = lazy(() => process.getBuiltinModule('node:module').createRequire(entry));
  const loaded = new Map<string, { exports: object; script: Script }>();

  function requireChunk(name: string): unknown {
    if (SLOW_BUILT_INS.test(name)) return deferred(() => process.getBuiltinModule(name) ?? {});
    if (!name.startsWith('./')) return process.getBuiltinModule(name) ?? requirePackage()(name);
    const known = loaded.get(name);
    if (known) return known.exports;
    const file = join(dirname(entry), name);
    const source = `(function (exports, require, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`;
    const chunk = { exports: {}, script: new Script(source, { filename: file, cachedData: code.get(name)?.() }) };
    loaded.set(name, chunk);
    (chunk.script.runInThisContext() as (...args: unknown[]) => void)(chunk.exports, requireChunk, file, dirname(file));
    return chunk.exports;
  }

  return {
    exports: requireChunk(`./${basename(entry)}`),
    async keep(work, write) {
      const isWhole = [...loaded].every(([name, { script }]) => code.has(name) && !script.cachedDataRejected);
      if (isWhole && seen.includes(work)) return;
      const kept = new Map([...code].map(([name, read]) => [name, read()]));
      for (const [name, { script }] of loaded) kept.set(name, script.createCachedData());
      // Windows does not replace a file that is open.
      cache.close();
      const index: Index = {
        seen: [...new Set([...seen, work])],
        chunks: [...kept].map(([name, { length }]) => [name, length]),
      };
      const data = Buffer.concat([Buffer.from(`${stamp}${JSON.stringify(index)}\n`), ...kept.values()]);
      await write(path, data).catch(ignoreSystemError);
    },
  };
}

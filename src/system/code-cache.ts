import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname } from 'node:path';
import { Script } from 'node:vm';
import { isSystemError } from './errors.ts';
import { readIfPresent, writePrivate } from './files.ts';
import { homePath } from './home.ts';

export interface Compiled {
  exports: unknown;
  /** V8 compiles a function when it is first called, so the cache is extended once after each kind of work. */
  keep: (work: string | undefined) => Promise<void>;
}

/** A cache that cannot be read or written only costs time. */
function ignoreSystemError(error: unknown): void {
  if (!isSystemError(error)) throw error;
}

/** The kinds of work that the cache has seen, and its code. V8 itself checks only the length of the source. */
function readCache(path: string, stamp: string): { seen: string[]; code?: Buffer } {
  try {
    const stored = readIfPresent(path);
    const end = stored?.indexOf('\n') ?? -1;
    const [madeFor, ...seen] = stored?.toString('utf8', 0, end).split('\t') ?? [];
    if (madeFor === stamp) return { seen, code: stored?.subarray(end + 1) };
  } catch (error) {
    ignoreSystemError(error);
  }
  return { seen: [] };
}

/** Loads a CommonJS bundle with V8's code cache, which Node offers by itself only from version 22. */
export function loadCompiled(file: string): Compiled {
  const { ino, size, ctimeMs } = statSync(file);
  const stamp = [process.version, ino, size, ctimeMs].join(' ');
  const path = homePath('compiled', `${basename(file)}-${process.version}`);
  const { seen, code } = readCache(path, stamp);
  const source = `(function (exports, require, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`;
  const script = new Script(source, { filename: file, cachedData: code });
  const exports = {};
  (script.runInThisContext() as (...args: unknown[]) => void)(exports, createRequire(file), file, dirname(file));
  return {
    exports,
    async keep(work) {
      const covered = script.cachedDataRejected ? [] : seen;
      if (work === undefined || covered.includes(work)) return;
      const header = Buffer.from(`${[stamp, ...covered, work].join('\t')}\n`);
      await writePrivate(path, Buffer.concat([header, script.createCachedData()])).catch(ignoreSystemError);
    },
  };
}

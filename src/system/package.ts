import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { hasCode, UsageError } from './errors.ts';
import { lazy } from './lazy.ts';

const ownRequire = lazy(() => createRequire(import.meta.url));

/** The path of a file that ships with this package (`#assets/…`, `#dist/…`) or with a dependency. */
export function packagePath(specifier: string): string {
  return ownRequire().resolve(specifier);
}

export function readAsset(specifier: string): Buffer {
  return readFileSync(packagePath(specifier));
}

export function packageVersion(): string {
  return (ownRequire()('taintline/package.json') as { version: string }).version;
}

/** Loads an optional peer, or says how to install it. `install` is what follows `npm install`. */
export async function importOptional<T>(load: () => Promise<T>, feature: string, install: string): Promise<T> {
  try {
    return await load();
  } catch (error) {
    if (!hasCode(error, 'ERR_MODULE_NOT_FOUND', 'MODULE_NOT_FOUND')) throw error;
    throw new UsageError(`${feature} needs a package that is not installed. Run: npm install ${install}`, {
      cause: error,
    });
  }
}

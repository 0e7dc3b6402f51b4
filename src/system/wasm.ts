import { setFlagsFromString } from 'node:v8';

/**
 * Stops V8 from optimising the grammars in the background, which holds a finished process open for seconds.
 * The flags are process-wide, so only the command line sets them, never a library import.
 */
export function quickenWasm(): void {
  setFlagsFromString('--no-wasm-tier-up');
  setFlagsFromString('--no-wasm-dynamic-tiering');
}

import { constants } from 'node:os';
import { SIGNALS } from '../system/at-exit.ts';

const CLEAN_UP_MS = 5000;

/** Runs work that has to clean up before the process ends. A signal asks it to stop, with its exit code as the reason. */
export async function untilSignalled<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  const interrupt = (name: NodeJS.Signals): void => {
    const code = 128 + constants.signals[name];
    stop.abort(code);
    // A reader that has stalled must not keep the process alive.
    setTimeout(() => process.exit(code), CLEAN_UP_MS).unref();
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await work(stop.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}

import type { Spinner } from 'yocto-spinner';
import { notify } from './options.ts';

const QUIET_MS = 1000;
const LOG_EVERY_MS = 10_000;

export interface Progress {
  /** Sets one part of the line. `main` is the part that it started with. */
  update: (part: string, text: string) => void;
  stop: () => void;
}

/** Says nothing of a short run. On a longer one it spins in a terminal, and elsewhere logs a line now and then. */
export function startProgress(first: string): Progress {
  const parts = new Map([['main', first]]);
  let text = first;
  let spinner: Spinner | undefined;
  let stopped = false;
  async function tick(): Promise<void> {
    if (!process.stderr.isTTY) {
      notify(text);
      return;
    }
    const { default: spin } = await import('yocto-spinner');
    if (!stopped) spinner ??= spin({ text }).start();
  }
  const timer = setInterval(() => void tick(), process.stderr.isTTY ? QUIET_MS : LOG_EVERY_MS).unref();
  return {
    update(part, next) {
      text = [...parts.set(part, next).values()].join('; ');
      if (spinner) spinner.text = next;
    },
    stop() {
      stopped = true;
      clearInterval(timer);
      spinner?.stop();
    },
  };
}

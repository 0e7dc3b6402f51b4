/** The signals that ask a process to end. */
export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const pending = new Set<() => void>();

function runPending(): void {
  for (const cleanUp of [...pending].reverse()) {
    withdraw(cleanUp);
    cleanUp();
  }
}

function onSignal(signal: NodeJS.Signals): void {
  // A program that listens too decides by itself whether to end.
  if (process.listenerCount(signal) > 1) return;
  runPending();
  process.kill(process.pid, signal);
}

function withdraw(cleanUp: () => void): void {
  pending.delete(cleanUp);
  if (pending.size > 0) return;
  process.off('exit', runPending);
  for (const signal of SIGNALS) process.off(signal, onSignal);
}

/**
 * Runs `cleanUp`, the latest first, should the process end before the returned function is called. Node's own `exit`
 * event does not come after a signal.
 */
export function atExit(cleanUp: () => void): () => void {
  if (pending.size === 0) {
    process.on('exit', runPending);
    // First in line, so that a listener which is called only once is still counted.
    for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  }
  pending.add(cleanUp);
  return () => {
    withdraw(cleanUp);
  };
}

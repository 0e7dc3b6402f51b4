import { EventEmitter } from 'node:events';
import pLimit from 'p-limit';
import { Tinypool } from 'tinypool';
import { messageOf } from '../../system/errors.ts';
import { packagePath } from '../../system/package.ts';
import { BUFFER_BYTES, SCAN_ATTEMPTS } from '../limits.ts';
import { gaveUp, needsRetry, type Outcome, queueFull, type ScanQueue } from './job.ts';
import type { Errand } from './thread.ts';

const sizeOf = (outcome: Outcome): number => 1024 + 2 * ('report' in outcome ? outcome.report : outcome.message).length;

/** A queue in this process's memory. When the reports fill their room, the oldest go. */
export function localQueue(most: number, threads: number): ScanQueue & { close: () => Promise<void> } {
  // More scans than threads, so that the threads have work while some wait for the judge.
  const limit = pLimit(2 * threads);
  const runner = new Tinypool({
    filename: packagePath('#dist/server-thread.js'),
    minThreads: 1,
    maxThreads: 1,
    concurrentTasksPerWorker: limit.concurrency,
    useAtomics: false,
  });
  const pending = new Set<string>();
  const outcomes = new Map<string, Outcome>();
  const endings = new EventEmitter().setMaxListeners(0);
  const bytes = { queued: 0, kept: 0 };
  let isClosed = false;

  async function attempt(errand: Errand, left: number): Promise<Outcome> {
    try {
      return (await runner.run(errand)) as Outcome;
    } catch (error) {
      return left > 1 && !isClosed ? attempt(errand, left - 1) : gaveUp(messageOf(error));
    }
  }

  function forget(id: string): void {
    const outcome = outcomes.get(id);
    if (outcome) bytes.kept -= sizeOf(outcome);
    outcomes.delete(id);
  }

  function keep(id: string, outcome: Outcome): void {
    bytes.kept += sizeOf(outcome);
    for (const oldest of outcomes.keys()) {
      if (bytes.kept <= BUFFER_BYTES) break;
      forget(oldest);
    }
    outcomes.set(id, outcome);
  }

  return {
    endings,
    add(id, job, upload) {
      const earlier = outcomes.get(id);
      if (pending.has(id) || (earlier && !needsRetry(earlier))) return Promise.resolve('known');
      if (pending.size >= most || bytes.queued > BUFFER_BYTES) return Promise.reject(queueFull(pending.size));
      forget(id);
      pending.add(id);
      bytes.queued += upload.length;
      void limit(attempt, { job, upload, threads }, SCAN_ATTEMPTS).then((outcome) => {
        bytes.queued -= upload.length;
        pending.delete(id);
        keep(id, outcome);
        endings.emit(id);
      });
      return Promise.resolve('new');
    },
    find: (id) => Promise.resolve(pending.has(id) ? 'pending' : outcomes.get(id)),
    depth: () => Promise.resolve(pending.size),
    workers: () => Promise.resolve(1),
    close() {
      isClosed = true;
      limit.clearQueue();
      return runner.destroy();
    },
  };
}

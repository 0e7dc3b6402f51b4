import { basename, join, relative, resolve } from 'node:path';
import pLimit from 'p-limit';
import { hasCode, messageOf } from '../system/errors.ts';
import { packagePath } from '../system/package.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import type { SkillReport } from './finding.ts';
import { isCallable } from './kinds.ts';
import type { Scanned, Task } from './task.ts';

const HEAP_MEGABYTES = 1024;
/** Room for new objects, shared out among the threads. With more of it, fewer live long enough to be copied. */
const YOUNG_MEGABYTES = 96;

export interface Pool {
  /** Never fails. A skill that crashes or runs out of time comes back incomplete. */
  run: (task: Task) => Promise<Scanned[]>;
  close: () => Promise<void>;
}

/** With no threads, tasks run on the caller's own, where one that spins cannot be stopped. */
export async function openPool(threads: number, filename?: string): Promise<Pool> {
  const limit = pLimit(Math.max(threads, 1));
  if (threads === 0) {
    const { runTask } = await import('./task.ts');
    return { run: (task) => limit(() => orIncomplete(task, runTask(task))), close: () => Promise.resolve() };
  }
  const { Tinypool } = await import('tinypool');
  const pool = new Tinypool({
    filename: filename ?? packagePath('#dist/scan-worker.js'),
    minThreads: threads,
    maxThreads: threads,
    resourceLimits: {
      maxOldGenerationSizeMb: HEAP_MEGABYTES,
      maxYoungGenerationSizeMb: Math.max(12, YOUNG_MEGABYTES / threads),
    },
  });
  // The limit keeps tasks out of the pool's queue, so that their time only runs while they do.
  const start = (task: Task): Promise<Scanned[]> =>
    pool.run(task, { signal: AbortSignal.timeout(Math.ceil(task.policy.scan.timeoutSeconds * 1000)) });
  return { run: (task) => limit(() => orIncomplete(task, start(task))), close: () => pool.destroy() };
}

async function orIncomplete({ target, policy }: Task, running: Promise<Scanned[]>): Promise<Scanned[]> {
  try {
    return await running;
  } catch (error) {
    const { kind, shown, root, path } = target;
    const place = root === undefined || isCallable(kind) ? shown : join(shown, relative(root, path));
    return [{ report: notScanned(place, reasonOf(error, policy.scan.timeoutSeconds)) }];
  }
}

/** The report on a skill whose scan did not end. */
export function notScanned(path: string, reason: string): SkillReport {
  const name = basename(resolve(path));
  return {
    path,
    name,
    verdict: 'unknown',
    complete: false,
    gaps: [{ reason }],
    findings: [],
    suppressed: [],
    files: [],
  };
}

function reasonOf(error: unknown, seconds: number): string {
  if (error instanceof Error && error.name === 'AbortError') {
    return `the scan took more than ${seconds} seconds. Raise scan.timeoutSeconds in the policy to allow more`;
  }
  if (hasCode(error, 'ERR_WORKER_OUT_OF_MEMORY')) return `the scan needed more than ${HEAP_MEGABYTES} MB of memory`;
  return `the scan failed: ${maskSecrets(messageOf(error))}`;
}

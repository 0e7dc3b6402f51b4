import { readdirSync, readFileSync, statfsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { bytesOf, type Limits } from '../../policy/permissions.ts';
import { hasCode, messageOf } from '../../system/errors.ts';
import type { Job, Outcome } from './job.ts';

export interface Usage {
  memory: number;
  processes: number;
}

/**
 * Stands in for a cgroup, since a resource limit binds each process alone, misses shared memory and does not count
 * root's processes. A command can overshoot between two looks. Returns what ends the watch and tells what it saw.
 */
export function watch(job: Job, measure: () => Usage | Promise<Usage>, kill: () => void): () => Outcome['exceeded'] {
  let exceeded: Outcome['exceeded'];
  const look = async (): Promise<void> => {
    const { memory, processes } = await measure();
    if (memory > bytesOf(job.limits.memory)) exceeded ??= 'memory';
    if (processes > job.limits.processes) exceeded ??= 'processes';
    if (exceeded) kill();
  };
  const timer = setInterval(() => {
    look().catch((error: unknown) => {
      void job.stderr(Buffer.from(`taintline: Stopped, as its limits could not be watched: ${messageOf(error)}\n`));
      kill();
    });
  }, 50).unref();
  return () => {
    clearInterval(timer);
    return exceeded;
  };
}

/** A process can end, or shut others out of its details, at any moment. */
function unlessGone<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EACCES', 'EPERM', 'EINVAL')) return undefined;
    throw error;
  }
}

function total(path: string, fields: RegExp): number | undefined {
  const found = [...(unlessGone(() => readFileSync(path, 'utf8')) ?? '').matchAll(fields)];
  return found.length > 0 ? found.reduce((sum, [, value]) => sum + Number(value), 0) : undefined;
}

function descendants(pid: string): string[] {
  const family = [pid];
  for (const parent of family) {
    for (const thread of unlessGone(() => readdirSync(`/proc/${parent}/task`)) ?? []) {
      const children = unlessGone(() => readFileSync(`/proc/${parent}/task/${thread}/children`, 'utf8'));
      family.push(...(children?.match(/\d+/g) ?? []));
    }
  }
  return family;
}

/** What the processes under a sandbox's first one use, with the files in its scratch folder, which are in memory. */
export function linuxUsage(first: number, limits: Limits): Usage {
  const family = descendants(String(first));
  const sum = (measure: (pid: string) => number | undefined): number =>
    family.reduce((all, pid) => all + (measure(pid) ?? 0), 0);
  const resident = (pid: string): number | undefined =>
    total(`/proc/${pid}/status`, /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm);
  const share = (pid: string): number | undefined =>
    total(`/proc/${pid}/smaps_rollup`, /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)/gm) ?? resident(pid);
  const filesIn = (folder: string): number => {
    const scratch = unlessGone(() => statfsSync(`/proc/${first}/root${folder}`));
    // Before the sandbox has its root, or if the folder was granted, this is the host's own, which has another size.
    const isOurs = scratch?.blocks === Math.ceil(bytesOf(limits.memory) / (scratch?.bsize ?? 1));
    return isOurs ? (scratch.blocks - scratch.bfree) * scratch.bsize : 0;
  };
  const files = filesIn('/tmp') + filesIn('/dev/shm');
  // The quick figure counts pages that a fork shares once for each process, so an excess is confirmed with the slow one.
  const quick = 1024 * sum(resident) + files;
  return {
    memory: quick > bytesOf(limits.memory) ? 1024 * sum(share) + files : quick,
    processes: sum((pid) => total(`/proc/${pid}/status`, /^Threads:\s+(\d+)/gm)),
  };
}

/**
 * Resolves once a sandbox's first process, which adopts all the others, has no child left or has ended. It takes
 * milliseconds longer to end, as the kernel takes the mounts down.
 */
export async function emptied(first: number): Promise<void> {
  const read = (file: string): string | undefined => unlessGone(() => readFileSync(`/proc/${first}/${file}`, 'utf8'));
  while (read(`task/${first}/children`) !== '' && /^State:\s+[^ZX\s]/m.test(read('status') ?? '')) await sleep(1);
}

/** `count` of the processors that this process may use, from a random start so that runs spread out. */
export function someProcessors(count: number): string {
  const list = /^Cpus_allowed_list:\s+(\S+)/m.exec(readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '0';
  const all = list.split(',').flatMap((range) => {
    const [from = 0, to = from] = range.split('-').map(Number);
    return Array.from({ length: to - from + 1 }, (_, index) => from + index);
  });
  const start = Math.floor(Math.random() * all.length);
  return [...all.slice(start), ...all.slice(0, start)].slice(0, Math.ceil(count)).join(',');
}

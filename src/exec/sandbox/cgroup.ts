import { randomBytes } from 'node:crypto';
import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bytesOf, type Limits } from '../../policy/permissions.ts';
import { hasCode } from '../../system/errors.ts';
import { readIfPresent } from '../../system/files.ts';
import type { Enforcement, Outcome } from './job.ts';
import { signalProcess } from './process.ts';

type Resource = keyof Enforcement;

/** For each limit that a cgroup can enforce here, the folder in which to make one. */
export type CgroupParents = Partial<Record<Resource, { folder: string; version: 1 | 2 }>>;

export interface Cgroup {
  /** A process joins by writing 0 to each of these. */
  joinFiles: string[];
  exceeded: () => Outcome['exceeded'];
  remove: () => void;
}

const CONTROLLERS = { memory: 'memory', cpus: 'cpu', processes: 'pids' } as const;
const PERIOD = 100_000;
/** These exist only where the kernel counts swap. */
const OPTIONAL = ['memory.memsw.limit_in_bytes', 'memory.swap.max'];

function textOf(path: string): string {
  return readIfPresent(path)?.toString() ?? '';
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch (error) {
    if (hasCode(error, 'EACCES', 'EROFS', 'ENOENT', 'EPERM')) return false;
    throw error;
  }
}

export function findCgroupParents(root = '/sys/fs/cgroup', membership = textOf('/proc/self/cgroup')): CgroupParents {
  const lines = [...membership.matchAll(/^\d+:([^:\n]*):(.*)$/gm)];
  const own = (controller: string): string | undefined =>
    lines.find(([, names]) => names?.split(',').includes(controller))?.[2];
  const parents: CgroupParents = {};
  for (const [resource, controller] of Object.entries(CONTROLLERS) as [Resource, string][]) {
    const first = own(controller);
    if (first !== undefined) {
      const folder = join(root, controller, first);
      if (isWritable(join(folder, 'tasks'))) parents[resource] = { folder, version: 1 };
      continue;
    }
    // Version 2 gives controllers only to the children of a group with no processes, so ours is a sibling.
    const folder = join(root, dirname(own('') ?? '/'));
    const isDelegated = textOf(join(folder, 'cgroup.subtree_control')).split(/\s/).includes(controller);
    if (isDelegated && isWritable(join(folder, 'cgroup.procs'))) parents[resource] = { folder, version: 2 };
  }
  return parents;
}

function settings(resource: Resource, version: 1 | 2, limits: Limits): Record<string, number | string> {
  const memory = bytesOf(limits.memory);
  const quota = Math.round(limits.cpus * PERIOD);
  if (resource === 'processes') return { 'pids.max': limits.processes };
  if (resource === 'cpus') return version === 1 ? { 'cpu.cfs_quota_us': quota } : { 'cpu.max': `${quota} ${PERIOD}` };
  return version === 1
    ? { 'memory.limit_in_bytes': memory, 'memory.memsw.limit_in_bytes': memory, 'memory.swappiness': 0 }
    : { 'memory.max': memory, 'memory.swap.max': 0 };
}

function removeGroup(folder: string, retries = 0): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    // A group is busy until its last process has quite ended.
    if (hasCode(error, 'EBUSY') && retries > 0) setTimeout(removeGroup, 5, folder, retries - 1);
    else if (!hasCode(error, 'ENOENT', 'EBUSY', 'EACCES')) throw error;
  }
}

/** Removes the groups of runs whose process was killed. */
export function removeStaleCgroups(parents: CgroupParents): void {
  for (const { folder } of Object.values(parents)) {
    for (const name of readdirSync(folder)) {
      const owner = /^taintline-(\d+)-[\da-f]+$/.exec(name)?.[1];
      if (owner && !signalProcess(Number(owner), 0)) removeGroup(join(folder, name));
    }
  }
}

export function createCgroup(parents: CgroupParents, limits: Limits): Cgroup {
  const name = `taintline-${process.pid}-${randomBytes(6).toString('hex')}`;
  const groups = new Map<string, string>();
  const remove = (): void => {
    for (const folder of groups.keys()) removeGroup(folder, 200);
  };
  try {
    for (const [resource, parent] of Object.entries(parents)) {
      const folder = join(parent.folder, name);
      if (!groups.has(folder)) mkdirSync(folder);
      // Moving one thread through `tasks` spares a wait of several milliseconds for a system-wide lock.
      groups.set(folder, join(folder, parent.version === 1 ? 'tasks' : 'cgroup.procs'));
      for (const [file, value] of Object.entries(settings(resource as Resource, parent.version, limits))) {
        if (!OPTIONAL.includes(file) || existsSync(join(folder, file)))
          writeFileSync(join(folder, file), String(value));
      }
    }
  } catch (error) {
    remove();
    throw error;
  }
  const counted = (resource: Resource, file: string, event: RegExp): boolean =>
    parents[resource] !== undefined && event.test(textOf(join(parents[resource].folder, name, file)));
  const exceeded = (): Outcome['exceeded'] => {
    const events = parents.memory?.version === 1 ? 'memory.oom_control' : 'memory.events';
    if (counted('memory', events, /^oom_kill [1-9]/m)) return 'memory';
    return counted('processes', 'pids.events', /^max [1-9]/m) ? 'processes' : undefined;
  };
  return { joinFiles: [...groups.values()], exceeded, remove };
}

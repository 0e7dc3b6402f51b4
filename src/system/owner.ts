import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { sha256 } from './digest.ts';
import { hasCode, isSystemError } from './errors.ts';

let place: string | undefined;

/** A process id means something only on one machine, and in one container of it. */
function here(): string {
  if (place !== undefined) return place;
  let namespace = '';
  try {
    namespace = readlinkSync('/proc/self/ns/pid');
  } catch (error) {
    if (!isSystemError(error)) throw error;
  }
  return (place = sha256(`${hostname()} ${namespace}`).slice(0, 12));
}

/** A new name for something that this process holds, fit for a file's name. */
export function ownerName(): string {
  return `${here()}-${process.pid}-${Math.random().toString(36).slice(2)}`;
}

/** Whether the process behind an `ownerName` still runs, where that can be told from here. */
export function isRunning(owner: string): boolean | undefined {
  const [, where, pid] = /^(\w+)-([1-9]\d{0,8})-/.exec(owner) ?? [];
  if (where !== here()) return undefined;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    if (hasCode(error, 'ESRCH', 'EPERM')) return hasCode(error, 'EPERM');
    throw error;
  }
}

import { LIMITS, MEGABYTE } from '../limits.ts';
import type { SkillFile } from '../skill.ts';

/** A file as a folder or an archive gives it, before its content is looked at. */
export type Entry = Pick<SkillFile, 'path' | 'bytes' | 'executable' | 'container' | 'link' | 'unread'>;

type Unread = NonNullable<SkillFile['unread']>;

export const NO_BYTES = new Uint8Array();

export function unreadEntry(path: string, unread: Unread): Entry {
  return { path, bytes: NO_BYTES, executable: false, unread };
}

/** What one skill may still take up. */
export interface Budget {
  bytes: number;
  files: number;
}

export function newBudget(): Budget {
  return { bytes: LIMITS.skillBytes, files: LIMITS.files };
}

export const TOO_MANY_FILES: Unread = { cause: 'limit', reason: `the skill has more than ${LIMITS.files} files` };

export const TOO_MANY_BYTES: Unread = {
  cause: 'limit',
  reason: `the skill holds more than ${LIMITS.skillBytes / MEGABYTE} MB`,
};

/** Takes room for a file of that size, or says why there is none. */
export function reserve(budget: Budget, size: number): Unread | undefined {
  if (size > LIMITS.fileBytes) return { cause: 'limit', reason: `it is larger than ${LIMITS.fileBytes / MEGABYTE} MB` };
  if (size > budget.bytes) return TOO_MANY_BYTES;
  budget.bytes -= size;
  return undefined;
}

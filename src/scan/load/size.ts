import { lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isSystemError } from '../../system/errors.ts';
import { MEGABYTE } from '../limits.ts';
import { ARCHIVE_NAME, isSkillFile } from './layout.ts';

const SMALL = { bytes: MEGABYTE, files: 200 };

/** Whether the paths are local, and hold so little that starting a thread would take longer than scanning them. */
export function isSmall(paths: readonly string[]): boolean {
  const queue = paths.map((path) => (isSkillFile(basename(path)) ? dirname(path) : path));
  let bytes = 0;
  try {
    for (const path of queue) {
      const stats = lstatSync(path);
      if (stats.isDirectory()) for (const name of readdirSync(path)) queue.push(join(path, name));
      bytes += stats.size;
      // A link or an archive may stand for any amount.
      if (stats.isSymbolicLink() || ARCHIVE_NAME.test(path) || bytes > SMALL.bytes || queue.length > SMALL.files)
        return false;
    }
    return true;
  } catch (error) {
    // The scan itself says what is wrong with such a path, or finds that it is a URL.
    if (isSystemError(error)) return false;
    throw error;
  }
}

import { close, constants, openSync, rmdirSync } from 'node:fs';

/**
 * Removes an empty folder without waiting for the disk. Freeing its block takes milliseconds on a disk that is told of
 * each free block, and that happens when the last handle on it closes.
 */
export function removeEmptyFolder(path: string): void {
  const handle = openSync(path, constants.O_RDONLY | constants.O_DIRECTORY);
  try {
    rmdirSync(path);
  } finally {
    close(handle);
  }
}

import { closeSync, constants, type Dirent, fstatSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isSystemError } from '../../system/errors.ts';
import { countInput } from '../../system/workload.ts';
import { decodeText } from '../../text/decode.ts';

/** A larger file is not opened. */
const MAX_FILE = 1_000_000;

/** What `look` finds, or nothing where the system refuses: a file that cannot be read tells nothing. */
function ifAllowed<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}

export function kindOf(path: string): 'file' | 'folder' | undefined {
  const stats = path.includes('\0') ? undefined : ifAllowed(() => statSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() ? 'file' : stats?.isDirectory() ? 'folder' : undefined;
}

export function listFolder(path: string): Dirent[] {
  return kindOf(path) === 'folder' ? (ifAllowed(() => readdirSync(path, { withFileTypes: true })) ?? []) : [];
}

/** The text of a regular file. A pipe or a device is never opened, as that alone can block or act. */
export function readText(given: string): string | undefined {
  const path = given.replace(/^~(?=\/|$)/, () => homedir());
  if (kindOf(path) !== 'file') return undefined;
  return ifAllowed(() => {
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(descriptor);
      if (!stats.isFile() || stats.size > MAX_FILE) return undefined;
      countInput(stats.size);
      const bytes = Buffer.alloc(stats.size);
      const text = decodeText(bytes.subarray(0, readSync(descriptor, bytes, 0, stats.size, 0)));
      // A shell runs a script with a zero byte further down, and takes one in the first line for a binary file.
      return /^[^\n\0]*\0/.test(text) ? undefined : text;
    } finally {
      closeSync(descriptor);
    }
  });
}

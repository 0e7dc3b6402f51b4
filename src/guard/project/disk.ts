import { closeSync, constants, type Dirent, fstatSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { ifAllowed } from '../../system/errors.ts';
import { countInput } from '../../system/workload.ts';
import { decodeText } from '../../text/decode.ts';

/** A larger file is not opened. */
const MAX_FILE = 1_000_000;

export function kindOf(path: string): 'file' | 'folder' | undefined {
  const stats = path.includes('\0') ? undefined : ifAllowed(() => statSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() ? 'file' : stats?.isDirectory() ? 'folder' : undefined;
}

export function listFolder(path: string): Dirent[] {
  return kindOf(path) === 'folder' ? (ifAllowed(() => readdirSync(path, { withFileTypes: true })) ?? []) : [];
}

/** The start of a regular file of text. A pipe or a device is never opened, as that alone can block or act. */
function readStart(given: string, lengthFor: (size: number) => number | undefined, weight = 1): string | undefined {
  const path = given.replace(/^~(?=\/|$)/, () => homedir());
  if (kindOf(path) !== 'file') return undefined;
  return ifAllowed(() => {
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(descriptor);
      const length = stats.isFile() ? lengthFor(stats.size) : undefined;
      if (length === undefined) return undefined;
      countInput(length * weight);
      const bytes = Buffer.alloc(length);
      const text = decodeText(bytes.subarray(0, readSync(descriptor, bytes, 0, length, 0)));
      // A shell runs a script with a zero byte further down, and takes one in the first line for a binary file.
      return /^[^\n\0]*\0/.test(text) ? undefined : text;
    } finally {
      closeSync(descriptor);
    }
  });
}

const whole = (size: number): number | undefined => (size > MAX_FILE ? undefined : size);

export function readText(path: string): string | undefined {
  return readStart(path, whole);
}

/** As `readText`, for a text that is compared or hashed and not analysed, which is a small part of the work. */
export function readUnanalysed(path: string): string | undefined {
  return readStart(path, whole, 1 / 32);
}

/** Whether `readText` passes a file over only for its size. A compiled program is no text. */
export function isLargeText(path: string): boolean {
  return readStart(path, (size) => (size > MAX_FILE ? 512 : undefined)) !== undefined;
}

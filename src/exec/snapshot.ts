import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { LockEntry } from '../policy/lock.ts';
import { fileChanges, hashFiles, listContent, withUnixEndings } from '../scan/lock/content.ts';
import type { Mount } from './sandbox/job.ts';
import { makeMountPoint } from './sandbox/mounts.ts';

/**
 * Copies a locked skill to a private folder and hashes the copy, which is what the command then sees: nothing can
 * change between the check and the run. Caches are left behind, as compiled code could stand in for its source.
 */
export function snapshot(skill: string, entry: LockEntry, copy: string): { mounts: Mount[]; changes: string[] } {
  const { files, dependencies } = listContent(skill, entry.files);
  for (const folder of new Set(['.', ...files.map((file) => dirname(file))]))
    mkdirSync(join(copy, folder), { recursive: true });
  const plain = files.filter((file) => !lstatSync(join(skill, file)).isSymbolicLink());
  for (const file of plain) copyFileSync(join(skill, file), join(copy, file), constants.COPYFILE_FICLONE);
  const isCopied = new Set(plain);
  for (const link of files.filter((file) => !isCopied.has(file)))
    symlinkSync(readlinkSync(join(skill, link)), join(copy, link));

  const changes = fileChanges(entry.files, hashFiles(copy, files));
  for (const file of plain) mendScript(join(copy, file));
  for (const path of dependencies) makeMountPoint(join(copy, path), join(skill, path));
  const installed = dependencies.map((path): Mount => ({ path: join(skill, path), mode: 'read' }));
  return { mounts: [{ path: skill, mode: 'read', source: copy }, ...installed], changes };
}

/** The hashes ignore line endings, but a shell does not: after a backslash, a carriage return starts a new command. */
function mendScript(path: string): void {
  const bytes = readFileSync(path);
  if (!/\.(?:ba|z|k)?sh$/.test(path) && bytes.toString('latin1', 0, 2) !== '#!') return;
  const mended = withUnixEndings(bytes);
  if (mended === bytes) return;
  const { mode } = lstatSync(path);
  rmSync(path);
  writeFileSync(path, mended, { mode });
}

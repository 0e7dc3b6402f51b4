import { randomBytes } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import * as z from 'zod/mini';
import { hasCode } from '../../system/errors.ts';
import { makePrivateFolder, readIfPresent, withLock } from '../../system/files.ts';
import { removeEmptyFolder } from '../../system/folders.ts';
import { homePath } from '../../system/home.ts';
import { parseJson } from '../../system/schema.ts';
import { signalProcess } from './process.ts';

/** An empty file or folder that is made for the length of a run, because only what exists can be mounted. */
export interface StandIn {
  path: string;
  isFile: boolean;
}

/** A run's stand-ins are listed in a file beside its folder, which most runs never need to make. */
const RECORD = '.json';
const recordSchema = z.object({ version: z.literal(1), paths: z.array(z.string()) });

function runs(): { folder: string; isAlive: boolean }[] {
  return readdirSync(homePath('runs'))
    .filter((name) => /^\d+-/.test(name))
    .map((name) => basename(name, RECORD))
    .map((name) => ({ folder: homePath('runs', name), isAlive: signalProcess(Number.parseInt(name), 0) }));
}

function claimsOf(folder: string): string[] {
  const stored = readIfPresent(folder + RECORD);
  return stored?.length ? parseJson(recordSchema, stored.toString(), folder + RECORD).paths : [];
}

/** The path of a folder for one run, in a private place. It is named after this process so that a later run can tell if it was abandoned. */
export function openRunFolder(): string {
  const folder = homePath('runs', `${process.pid}-${randomBytes(6).toString('hex')}`);
  makePrivateFolder(dirname(folder));
  return folder;
}

/** Runs share stand-ins, since removing one would also remove another run's mount on it. */
export async function placeStandIns(folder: string, wanted: readonly StandIn[]): Promise<void> {
  if (wanted.length === 0) return;
  await withLock(homePath('runs'), () => {
    const shared = new Set(runs().flatMap((run) => claimsOf(run.folder)));
    const missing = wanted.filter(({ path }) => !lstatSync(path, { throwIfNoEntry: false }));
    const paths = [...wanted.filter(({ path }) => shared.has(path)), ...missing].map(({ path }) => path);
    writeFileSync(folder + RECORD, JSON.stringify({ version: 1, paths }));
    missing.forEach(make);
  });
}

function make({ path, isFile }: StandIn): void {
  try {
    mkdirSync(isFile ? dirname(path) : path, { recursive: true });
    if (!isFile) return;
    writeFileSync(path, '', { flag: 'a' });
    utimesSync(path, 0, 0);
  } catch (error) {
    // The command has no more right to make it than this process.
    if (isFile || !hasCode(error, 'EACCES', 'EROFS')) throw error;
  }
}

function removeIfUnused(path: string): void {
  try {
    const stats = lstatSync(path);
    if (stats.isDirectory()) removeEmptyFolder(path);
    else if (stats.size === 0 && stats.mtimeMs === 0) rmSync(path);
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'ENOTEMPTY', 'EEXIST', 'EACCES', 'EBUSY')) throw error;
  }
}

/** Removes what this run left, and what runs that were killed left. */
export async function closeRunFolder(folder: string): Promise<void> {
  const isOver = (run: { folder: string; isAlive: boolean }): boolean => run.folder === folder || !run.isAlive;
  const clear = (): void => {
    const all = runs();
    const inUse = new Set(all.filter((run) => !isOver(run)).flatMap((run) => claimsOf(run.folder)));
    for (const run of all.filter(isOver)) {
      for (const path of claimsOf(run.folder)) if (!inUse.has(path)) removeIfUnused(path);
      for (const path of [run.folder, run.folder + RECORD]) rmSync(path, { recursive: true, force: true });
    }
  };
  const needsLock = existsSync(folder + RECORD) || runs().some((run) => !run.isAlive);
  if (needsLock) await withLock(homePath('runs'), clear);
  else rmSync(folder, { recursive: true, force: true });
}

import { mkdirSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import * as z from 'zod/mini';
import { UsageError } from '../system/errors.ts';
import { readIfPresent, realPathIfPresent, withLock, writeAtomic } from '../system/files.ts';
import { homePath } from '../system/home.ts';
import { parseJson } from '../system/schema.ts';
import { decodeText } from '../text/decode.ts';
import { findProjectFile, PROJECT_LOCK } from './load.ts';
import { grantSchema } from './permissions.ts';
import { isTrusted, trust } from './trust.ts';

const entrySchema = z.strictObject({
  name: z.string(),
  /** The day on which this content was approved. An entry need not have this, `upstream`, `hosts` or `lines`. */
  approved: z.optional(z.iso.date()),
  /** What was checked out where the skill lay. */
  upstream: z.optional(z.strictObject({ commit: z.string(), remote: z.optional(z.string()) })),
  /** Agent hooks run its scripts through the sandbox. */
  sandbox: z.boolean(),
  /** Why it was approved in spite of its report, and the fingerprints of the findings that this set aside. */
  override: z.optional(z.strictObject({ reason: z.string(), findings: z.array(z.string()) })),
  grant: grantSchema,
  /** What its code does, such as `contacts api.example.com`. */
  capabilities: z.array(z.string()),
  /** Every host that its files name. */
  hosts: z.optional(z.array(z.string())),
  /** Short digests of the lines that instruct the agent, by which a reviewer is shown the new ones. */
  orders: z.string(),
  /** The SHA-256 of each file, by its path. */
  files: z.record(z.string(), z.string()),
  /** Short digests of the lines of each other text file, by which a reviewer is shown the changed ones. */
  lines: z.optional(z.record(z.string(), z.string())),
});

const lockSchema = z.strictObject({ version: z.literal(1), skills: z.record(z.string(), entrySchema) });

export type LockEntry = z.output<typeof entrySchema>;

export interface Lock {
  path: string;
  /** A lock that is not trusted can stop a skill. It grants and vouches for nothing. */
  trusted: boolean;
  /** By the path of each skill's folder from the lock's. */
  skills: Map<string, LockEntry>;
}

export function userLockPath(): string {
  return homePath(PROJECT_LOCK);
}

function parseLock(path: string, text: string): Lock['skills'] {
  if (/^<{7} /m.test(text))
    throw new UsageError(`${path} has a merge conflict. Keep one side, then approve the skills again.`);
  return new Map(text.trim() === '' ? [] : Object.entries(parseJson(lockSchema, text, path).skills));
}

/** `isUsers` is for a lock that the user named or that lies in their own folder, which needs no record of trust. */
export function readLock(path: string, isUsers: boolean): Lock | undefined {
  const bytes = readIfPresent(path);
  if (!bytes) return undefined;
  const text = decodeText(bytes);
  return { path, trusted: isUsers || isTrusted(path, text), skills: parseLock(path, text) };
}

export function namedLock(path: string): Lock {
  const lock = readLock(resolve(path), true);
  if (!lock)
    throw new UsageError(`There is no lock at ${resolve(path)}. Make one with: taintline approve SKILL --lock FILE`);
  return lock;
}

/** The lock that was named, or else the project's and the user's own, trusted ones first. */
export function locksInForce(cwd: string, named?: string): Lock[] {
  if (named !== undefined) return [namedLock(resolve(cwd, named))];
  const found = findProjectFile(PROJECT_LOCK, cwd);
  const locks = [found === undefined ? undefined : readLock(found, false), readLock(userLockPath(), true)];
  return locks.filter((lock) => lock !== undefined).sort((a, b) => Number(b.trusted) - Number(a.trusted));
}

function keyOf(from: string, folder: string): string {
  return relative(from, folder).replaceAll(sep, '/') || '.';
}

/**
 * The key of the entry for a folder, if there is one. A folder is known both by its path and by where that leads, so
 * neither calling it by another name nor swapping it for a link gets it out of its lock.
 */
export function findKey({ path, skills }: Lock, folder: string): string | undefined {
  const written = keyOf(dirname(path), resolve(folder));
  if (skills.has(written)) return written;
  const real = realpathSync(folder);
  const base = realpathSync(dirname(path));
  return [...skills.keys()].find((key) =>
    [base, dirname(path)].some((from) => realPathIfPresent(join(from, key)) === real),
  );
}

/** Writes entries by their skills' folders. A lock stays trusted, or becomes so if it is new; the result says which. */
export async function writeEntries(
  path: string,
  entries: ReadonlyMap<string, LockEntry>,
): Promise<{ trusted: boolean }> {
  return withLock(homePath('approving'), async () => {
    mkdirSync(dirname(path), { recursive: true });
    const lock = readLock(path, false) ?? { path, trusted: true, skills: new Map<string, LockEntry>() };
    const trusted = lock.trusted || lock.skills.size === 0;
    for (const [folder, entry] of entries)
      lock.skills.set(findKey(lock, folder) ?? keyOf(dirname(path), resolve(folder)), entry);
    const skills = Object.fromEntries([...lock.skills].sort(([a], [b]) => (a < b ? -1 : 1)));
    const text = `${JSON.stringify(lockSchema.parse({ version: 1, skills }), undefined, 2)}\n`;
    await writeAtomic(path, text);
    if (trusted) await trust(path, text);
    return { trusted };
  });
}

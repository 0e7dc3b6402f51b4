import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { Ruling } from '../policy/decision.ts';
import { locksInForce } from '../policy/lock.ts';
import {
  type Grant,
  grantSchema,
  type Limits,
  mergeGrants,
  type Permissions,
  permissionsOf,
} from '../policy/permissions.ts';
import { type Policy, type PolicyInput, resolvePolicy } from '../policy/schema.ts';
import { approveCommand, checkLocked, findEntry, type Locked } from '../scan/lock/standing.ts';
import { UsageError } from '../system/errors.ts';
import { lazy } from '../system/lazy.ts';
import { parseWith } from '../system/schema.ts';
import { shellWord } from '../system/self.ts';
import { absolute, checkStoredPaths, type Place, placesOf } from './access.ts';

/** Who runs, where, and with what grant. */
export interface GrantOptions {
  /** The workspace, from which relative paths count. The default is the working folder. */
  cwd?: string;
  /** A skill's folder. It is visible read-only, as `$SKILL_DIR` too, and its grant is taken from the lock. */
  skill?: string;
  /** Use this lock alone, in place of the project's and the user's. */
  lock?: string;
  /** More permissions, and other limits. Pass only what the user gave, never what a skill or a model asked for. */
  grant?: Grant;
  policy?: PolicyInput;
  /** More files that stay read-only inside a writable grant, such as the policy's. */
  protect?: readonly string[];
}

/** All that the user's policy, lock and options allow one command. */
export interface Authority {
  policy: Policy;
  cwd: string;
  skill?: { path: string; written: string; locked?: Locked };
  permissions: Permissions;
  places: Place[];
  limits: Limits;
  protect: string[];
  /** What is known before any command is looked at, such as that the skill has changed. */
  rulings: Ruling[];
  notices: string[];
  /** What to tell the user first, should the command fail. */
  onFailure?: string;
  /** The command that adds one thing to the grant. */
  widen: (flag: string, value: string) => string;
}

function skillFolder(path: string, cwd: string): string {
  const named = absolute(path, cwd);
  const folder = basename(named).toLowerCase() === 'skill.md' ? dirname(named) : named;
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new UsageError(`${folder} is not a folder. Name the folder that holds the skill's SKILL.md.`);
}

const defaultPolicy = lazy(() => resolvePolicy());

export async function authorityFor(options: GrantOptions): Promise<Authority> {
  const policy = options.policy ? resolvePolicy(options.policy) : defaultPolicy();
  const cwd = realpathSync(options.cwd ?? '.');
  const given = parseWith(grantSchema, options.grant ?? {}, 'grant');
  const folder = options.skill === undefined ? undefined : skillFolder(options.skill, cwd);
  const locked = folder === undefined ? undefined : findEntry(locksInForce(cwd, options.lock), folder);
  const widen = (flag: string, value: string): string =>
    `${folder === undefined ? 'taintline exec' : approveCommand(folder, locked?.lock)} --${flag} ${shellWord(value)}`;

  const stored = mergeGrants(policy.sandbox.grant, locked?.lock.trusted ? locked.entry.grant : undefined);
  const grant = mergeGrants(stored, given);
  const permissions = permissionsOf(grant);
  return {
    policy,
    cwd,
    skill: folder === undefined ? undefined : { path: realpathSync(folder), written: folder, locked },
    permissions,
    places: placesOf(permissions, cwd),
    limits: { ...policy.sandbox.limits, ...grant.limits },
    protect: [...(options.protect ?? []), options.lock ?? []].flat().map((path) => resolve(cwd, path)),
    rulings: [
      ...(folder !== undefined && locked ? [await checkLocked(folder, locked, policy)] : []),
      ...checkStoredPaths(permissionsOf(stored), permissionsOf(given), cwd),
    ],
    notices:
      locked?.lock.trusted === false
        ? [`${locked.lock.path} is not trusted, so it grants nothing. Read it, then run \`taintline trust\`.`]
        : [],
    widen,
  };
}

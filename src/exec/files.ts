import { lstatSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { isWithin } from '../effects/paths.ts';
import type { Ruling } from '../policy/decision.ts';
import { UsageError } from '../system/errors.ts';
import { homePath } from '../system/home.ts';
import { shellWord } from '../system/self.ts';
import { absolute, type Place, realPath } from './access.ts';
import { type Authority, authorityFor } from './authority.ts';
import { type ExecOptions, type ExecResult, runChecked } from './execute.ts';
import { isCredentialFile } from './sandbox/credential-files.ts';
import { protectedNamesOf } from './view.ts';

type Options = Omit<ExecOptions, 'input'>;
type Operation = Place['kind'];

/** The sandbox has the last word. This gives the reason in advance, which the kernel would not. */
function rule(operation: Operation, path: string, authority: Authority): Ruling {
  const { places, skill, widen } = authority;
  const deny = (name: string, message: string): Ruling => ({ action: 'deny', rule: name, message });
  const isInSkill = skill !== undefined && isWithin(path, skill.path);
  const exists = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  const suffices = ({ kind }: Place): boolean =>
    operation === 'read' || kind === 'write' || (kind === 'create' && !exists);
  const holders = places.filter((place) => isWithin(path, place.path) && suffices(place));
  const names = protectedNamesOf(authority);
  const isShielded = (place: Place): boolean =>
    relative(place.path, path)
      .toLowerCase()
      .split(sep)
      .some((name) => names.includes(name));

  if (isWithin(path, realPath(homePath()))) return deny('protected-path', `${path} is Taintline's own.`);
  if (operation === 'create' && exists)
    return deny('path-exists', `${path} exists already. Choose another name, or write to it.`);
  if (holders.length === 0 && !(operation === 'read' && isInSkill)) {
    const flag = widen(operation, operation === 'create' ? dirname(path) : path);
    return deny('path-not-granted', `There is no grant to ${operation} ${path}. To grant it: ${flag}`);
  }
  if (
    !isInSkill &&
    isCredentialFile(path) &&
    !holders.some((place) => place.path === path || isCredentialFile(place.path))
  )
    return deny('path-not-granted', `${path} holds credentials, so a grant must name it: ${widen(operation, path)}`);
  if (operation !== 'read' && (holders.every(isShielded) || (isInSkill && skill.locked))) {
    return deny('protected-path', `${path} is among the settings, hooks and approved skills that stay read-only.`);
  }
  return { action: 'allow', rule: 'path-granted', message: `There is a grant to ${operation} ${path}.` };
}

async function operate(operation: Operation, named: string, options: ExecOptions): Promise<ExecResult> {
  if (named.includes('\0')) throw new UsageError('The path holds a NUL character. Remove it.');
  const authority = await authorityFor(options);
  const path = realPath(absolute(named, authority.cwd));
  const write = `mkdir -p ${shellWord(dirname(path))} && cat > ${shellWord(path)}`;
  const command = { read: `cat ${shellWord(path)}`, write, create: `set -C; ${write}` }[operation];
  return runChecked(command, authority, [rule(operation, path, authority)], options);
}

/** Reads a granted file, in the sandbox. Its text is the result's `stdout`, masked and cut like any output. */
export function readFile(path: string, options: Options = {}): Promise<ExecResult> {
  return operate('read', path, options);
}

/** Writes a file under a `write` grant, in the sandbox, making its folders. It worked if `exitCode` is 0. */
export function writeFile(path: string, content: string | Uint8Array, options: Options = {}): Promise<ExecResult> {
  return operate('write', path, { ...options, input: content });
}

/** As `writeFile`, for a file that must not exist yet. A `create` grant is enough. */
export function createFile(path: string, content: string | Uint8Array, options: Options = {}): Promise<ExecResult> {
  return operate('create', path, { ...options, input: content });
}

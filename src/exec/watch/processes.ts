import { posix } from 'node:path';
import { baseName, isWithin } from '../../effects/paths.ts';
import { languageNamed } from '../../effects/scripts.ts';
import type { Location } from '../../effects/vocabulary.ts';
import { needsNoGrant } from '../../policy/permissions-programs.ts';
import { HOME, PROJECT, STAND_INS } from './places.ts';
import type { Call } from './trace.ts';

/** What is known of a process when it makes a call. */
export interface Process {
  cwd: string;
  /** The skill's file that it or its nearest ancestor runs, or else the entry point. */
  at: Location;
  /** The name of the installed program that it runs. */
  program?: string;
  /** It is, or was started by, an installed program that does a job of its own, such as git or a compiler. */
  isTool: boolean;
  /** Shared until the next program starts. `isAltered`: it has opened a file that the skill chose, which may be code. */
  image: { isAltered: boolean };
}

export const asText = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();

/** The `index`th path that a call names, from the root. */
export function pathIn({ name, strings, descriptors }: Call, { cwd }: Process, index = 0): string {
  const base = /at2?$/.test(name) && name !== 'creat' ? (descriptors[index] ?? descriptors[0]) : undefined;
  return posix.resolve(base === undefined ? cwd : asText(base), asText(strings[index] ?? ''));
}

export const argumentsOf = ({ strings }: Call): string[] => strings.slice(1).map(asText);
export const isExec = ({ name }: Call): boolean => name.startsWith('execve');

/** Only these are read-only in every run, so that a name there says what a program is. */
export function isInstalled(path: string, toolchain: readonly string[]): boolean {
  return ['/usr', '/bin', '/sbin', STAND_INS, ...toolchain].some((folder) => isWithin(path, folder));
}

export interface Surroundings {
  entry: Location;
  toolchain: readonly string[];
  /** The start of the skill's file at a path in the run. */
  fileAt: (path: string) => Location | undefined;
}

function afterExec(call: Call, before: Process, { toolchain, fileAt }: Surroundings): Process {
  const path = pathIn(call, before);
  const program = isInstalled(path, toolchain) ? baseName(path) : undefined;
  const runsCode = program === undefined || languageNamed(program) !== undefined;
  const named = runsCode
    ? argumentsOf(call)
        .slice(1)
        .find((word) => !word.startsWith('-') && word !== 'run')
    : undefined;
  const script = fileAt(path) ?? (program && named ? fileAt(posix.resolve(before.cwd, named)) : undefined);
  const isWrapper = runsCode || needsNoGrant(program) || /^(?:sudo|doas|nohup|setsid|nice)$/.test(program);
  const isTool = program !== undefined && !script && (before.isTool || !isWrapper);
  return { cwd: before.cwd, at: script ?? before.at, program, isTool, image: { isAltered: false } };
}

/** Pairs each call with its process as it was just then. Threads share one. */
export function* withProcesses(calls: readonly Call[], surroundings: Surroundings): Generator<[Call, Process]> {
  const first: Process = {
    cwd: PROJECT,
    at: surroundings.entry,
    program: 'bash',
    isTool: false,
    image: { isAltered: true },
  };
  const processes = new Map<number, { now: Process }>();
  for (const call of calls) {
    const own = processes.get(call.pid) ?? { now: first };
    processes.set(call.pid, own);
    yield [call, own.now];
    if (call.error) continue;
    if (call.child) processes.set(call.child, call.raw.includes('CLONE_THREAD') ? own : { now: own.now });
    else if (isExec(call)) own.now = afterExec(call, own.now, surroundings);
    else if (call.name === 'chdir') own.now = { ...own.now, cwd: pathIn(call, own.now) };
    else if (call.name === 'fchdir') own.now = { ...own.now, cwd: asText(call.descriptors[0] ?? HOME) };
  }
}

import type { Readable } from 'node:stream';
import type { Limits } from '../../policy/permissions.ts';
import type { Proxy } from '../network/proxy.ts';

/** One path as a command sees it. A deeper mount wins over the one that holds it. */
export interface Mount {
  path: string;
  /**
   * `hidden` is an empty folder, or the file `source`, in place of the real one, and `link` a symbolic link to `source`.
   * `scratch`, for bubblewrap only, is a writable folder in memory.
   */
  mode: 'read' | 'write' | 'hidden' | 'link' | 'scratch';
  /** What is shown there, if not the path itself. */
  source?: string;
}

/** Takes a stream's next chunk. If it returns a promise, the stream waits for that. */
export type Receiver = (chunk: Buffer) => Promise<void> | undefined;

/** Everything that a back end needs to run one command. All decisions have been made by now. */
export interface Job {
  command: string;
  cwd: string;
  env: Record<string, string>;
  /** Outermost first. */
  mounts: Mount[];
  /** Granted paths under the real home folder, by the name that they get under the scratch one. */
  homeLinks: Record<string, string>;
  /** Names that must not be written to, for a back end that can match names and needs no mounts for them. */
  protectedNames: readonly string[];
  /** Nothing was granted that could start any other program. */
  onlyBasicTools?: boolean;
  limits: Limits;
  proxy?: Proxy;
  /** How the host's Unix sockets are kept out of reach: the kernel tells them apart, none can be made, or nothing connects. */
  sockets: 'own' | 'no-unix' | 'listen-only';
  /**
   * For bubblewrap only: the words of a tracer that starts the sandbox. It must first enter a network namespace that
   * leads nowhere, as the command shares its network.
   */
  watcher?: readonly string[];
  /** Where a back end may make a private folder on the host. It is removed after the run. */
  folder: string;
  input?: Readable;
  stdout: Receiver;
  stderr: Receiver;
  /** Kills the command and all that it started. */
  signal: AbortSignal;
}

export interface Outcome {
  exitCode: number;
  /** False when the sandbox itself failed, so that the exit code is not the command's. */
  started: boolean;
  exceeded?: 'memory' | 'processes';
}

/** What enforces each limit. `none` means that it is not in force. */
export type Enforcement = Record<
  'memory' | 'cpus' | 'processes',
  'cgroup' | 'rlimit' | 'affinity' | 'polling' | 'none'
>;

export interface Backend {
  name: 'bubblewrap' | 'seatbelt' | 'podman' | 'docker';
  enforcement: Enforcement;
  /** False for a container, whose programs come from its image. */
  usesHostPrograms: boolean;
  /** Whether it can let a command use Unix sockets of its own, and none of the host's. */
  hasOwnSockets?: boolean;
  /** Resolves once nothing that the command started is alive. */
  run: (job: Job) => Promise<Outcome>;
}

/** No sandbox could be started. Its message names the cause and the command that mends it. */
export class SandboxError extends Error {
  override name = 'SandboxError';
}

import { homedir } from 'node:os';
import { join } from 'node:path';
import { Readable, type Writable } from 'node:stream';
import { isWithin } from '../effects/paths.ts';
import type { Ruling } from '../policy/decision.ts';
import { changedRuling } from '../scan/lock/standing.ts';
import type { Authority } from './authority.ts';
import type { Resolver } from './network/destination.ts';
import { grantsOffice } from './office.ts';
import { collectOutput, type Output, passOutput } from './output.ts';
import type { Backend, Job, Outcome } from './sandbox/job.ts';
import { SYSTEM_PATH } from './sandbox/process.ts';
import { closeRunFolder, openRunFolder } from './sandbox/run-folder.ts';
import { type Toolchain, toolchainFor } from './sandbox/toolchain.ts';
import { snapshot } from './snapshot.ts';
import { buildView, startFolder } from './view.ts';

export interface RunOptions {
  /** The command's standard input. Without it, it reads nothing. */
  input?: string | Uint8Array | Readable;
  /** Stops the command, and cleans up after it. */
  signal?: AbortSignal;
  /** Where the values of granted variables come from. The default is this process's environment. */
  env?: Record<string, string | undefined>;
  /** Looks up granted hosts, in place of the system's resolver. */
  resolve?: Resolver;
}

export interface Confinement extends RunOptions {
  /** Where a stream goes as it is written, masked and never cut, instead of into the result. */
  passTo?: { stdout?: Writable; stderr?: Writable };
}

export interface Run extends Outcome {
  stdout: Output;
  stderr: Output;
  stoppedBy?: 'timeout' | 'signal';
  sockets: Job['sockets'];
  /** The credential files that were covered. */
  hidden: string[];
  /** What the proxy refused, by the host that would have to be granted. */
  refusedHosts: ReadonlyMap<string, string>;
  notices: string[];
}

export function grantedVariables(
  { permissions }: Authority,
  { env = process.env }: RunOptions,
): Record<string, string> {
  return Object.fromEntries(
    permissions.env.flatMap((name) => (typeof env[name] === 'string' ? [[name, env[name]]] : [])),
  );
}

async function programsFor({ permissions, skill, cwd }: Authority, backend: Backend): Promise<Toolchain> {
  if (!backend.usesHostPrograms) return { paths: [], env: {} };
  const { commands, hosts } = permissions;
  if (commands.length + hosts.length === 0) return { paths: [], env: { PATH: SYSTEM_PATH.join(':') } };
  // A granted shell script may start either interpreter.
  const names = [...new Set([...commands, ...(commands.length > 0 ? ['python3', 'node'] : [])])];
  return toolchainFor(names, skill ? [skill.path, cwd] : [cwd], hosts.length > 0 ? [process.execPath] : []);
}

function environmentFor(authority: Authority, programs: Toolchain, options: RunOptions): Job['env'] {
  const { skill, places, limits } = authority;
  return {
    LANG: 'C.UTF-8',
    USER: 'sandbox',
    // Numerical libraries would start a thread for each of the machine's processors, and pass the process limit.
    OMP_NUM_THREADS: String(Math.ceil(limits.cpus)),
    ...programs.env,
    ...(skill && { SKILL_DIR: skill.written }),
    ...(places.some(({ written }) => isWithin(homedir(), written)) && { HOME: homedir() }),
    ...grantedVariables(authority, options),
  };
}

/** Runs a command that has passed its checks, and cleans up. It is refused still if its skill has just changed. */
export async function confine(
  command: string,
  authority: Authority,
  backend: Backend,
  options: Confinement & { secrets: readonly string[] },
): Promise<Run | Ruling> {
  const { skill, limits, permissions } = authority;
  const folder = openRunFolder();
  let proxy: Job['proxy'];
  let timer: NodeJS.Timeout | undefined;
  const stop = new AbortController();
  const interrupt = (): void => {
    stop.abort('signal');
  };
  try {
    const copy = skill?.locked && snapshot(skill.path, skill.locked.entry, join(folder, 'skill'));
    if (skill?.locked && copy?.changes.length) return changedRuling(skill.written, skill.locked.lock, copy.changes);
    const programs = await programsFor(authority, backend);
    const skillMounts = copy?.mounts ?? (skill ? [{ path: skill.path, mode: 'read' as const }] : []);
    const { sweep, hidden, notices, ...view } = await buildView(authority, skillMounts, programs.paths, folder);
    if (permissions.hosts.length > 0)
      proxy = (await import('./network/proxy.ts')).createProxy(permissions.hosts, options.resolve);

    if (options.signal?.aborted) interrupt();
    options.signal?.addEventListener('abort', interrupt);
    timer = setTimeout(() => {
      stop.abort('timeout');
    }, 1000 * limits.timeout);
    const { input, passTo, secrets } = options;
    const outputTo = (stream?: Writable): ReturnType<typeof passOutput> =>
      stream ? passOutput(stream, secrets, interrupt, stop.signal) : collectOutput(limits.output, secrets);
    const [stdout, stderr] = [outputTo(passTo?.stdout), outputTo(passTo?.stderr)];
    const onlyBasicTools = !skill && permissions.commands.length + permissions.hosts.length === 0;
    const fallback = !proxy && grantsOffice(permissions) ? 'listen-only' : 'no-unix';
    const sockets = backend.hasOwnSockets && !onlyBasicTools ? 'own' : fallback;
    const outcome = await backend
      .run({
        ...{ command, limits, proxy, folder, sockets, onlyBasicTools, ...view },
        cwd: startFolder(authority),
        env: environmentFor(authority, programs, options),
        input: input === undefined || input instanceof Readable ? input : Readable.from([input]),
        stdout: stdout.write,
        stderr: stderr.write,
        signal: stop.signal,
      })
      .finally(() => notices.push(...sweep()));
    const stoppedBy = stop.signal.reason as Run['stoppedBy'];
    return {
      ...outcome,
      stdout: stdout.end(),
      stderr: stderr.end(),
      ...{ stoppedBy, sockets, hidden },
      refusedHosts: proxy?.refusals ?? new Map(),
      notices,
    };
  } finally {
    clearTimeout(timer);
    options.signal?.removeEventListener('abort', interrupt);
    proxy?.close();
    await closeRunFolder(folder);
  }
}

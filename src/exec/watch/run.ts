import { randomUUID } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Limits } from '../../policy/permissions.ts';
import { readIfPresent } from '../../system/files.ts';
import { shellWord } from '../../system/self.ts';
import { type Job, type Outcome, SandboxError } from '../sandbox/job.ts';
import type { Entry } from './entries.ts';
import { dialogueFor } from './input.ts';
import type { Network } from './network.ts';
import { HOME, ORIGINAL, PROJECT } from './places.ts';
import type { Contact, Sink } from './sink.ts';
import type { Tools } from './tools.ts';
import { type Call, parseTrace, tracerWords } from './trace.ts';

/** What all the runs of one skill share. */
export interface Bench extends Pick<Job, 'mounts' | 'env' | 'folder'> {
  tools: Tools;
  network: Network;
  sink: Sink;
  limits: Limits;
  activity: string;
}

export interface Recording extends Pick<Outcome, 'exitCode'> {
  /** From the start of the entry point on. */
  calls: Call[];
  contacts: Contact[];
  /** The end of its standard error. */
  complaint: string;
  /** The limit that ended it, or that cut the record short. */
  limit?: 'time' | 'memory' | 'processes' | 'recording';
}

const MAX_TRACE_BYTES = 96 * 1024 * 1024;
const MAX_COMPLAINT = 4000;

/** Starts the entry point under the name `sign`, and waits for what it leaves running too. */
function launchScript({ command, sample }: Entry, sign: string): string {
  return [
    `cp -a ${ORIGINAL}/. ${HOME} && cd ${PROJECT} && mkfifo /dev/shm/${sign} || exit`,
    `exec 9<>/dev/shm/${sign}; rm /dev/shm/${sign}`,
    ...(sample ? [`[ -e ${shellWord(sample)} ] || echo example > ${shellWord(sample)}`] : []),
    `(exec -a ${sign} /bin/bash --norc -c -- ${shellWord(command)} bash 9>&-)`,
    'code=$?',
    'while kill -0 -1 2>&-; do read -r -t 0.05 -u 9; done',
    'exit $code',
  ].join('\n');
}

/** Runs one entry point in a fresh copy of the made-up machine. */
export async function record(entry: Entry, bench: Bench): Promise<Recording> {
  const { tools, network, sink, limits, folder, mounts, env } = bench;
  const sign = randomUUID();
  const file = join(folder, 'trace');
  const stop = new AbortController();
  const timer = setTimeout(() => {
    stop.abort('time');
  }, 1000 * limits.timeout);
  const gauge = setInterval(() => {
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_TRACE_BYTES) stop.abort('recording');
  }, 50);
  const { input, hear } = dialogueFor(entry, bench.activity);
  let complaint = '';
  try {
    const { exitCode, exceeded } = await tools.backend.run({
      ...{ command: launchScript(entry, sign), cwd: HOME, env, mounts, limits, folder, input },
      ...{ homeLinks: {}, protectedNames: [], signal: stop.signal },
      sockets: tools.backend.hasOwnSockets ? 'own' : 'no-unix',
      watcher: [...network.enter, ...tracerWords(tools, file)],
      stdout(chunk) {
        hear?.(chunk);
        return undefined;
      },
      stderr: (chunk) => void (complaint = (complaint + chunk.toString()).slice(-MAX_COMPLAINT)),
    });
    const { contacts, isComplete } = await sink.drain();
    const trace = readIfPresent(file) ?? Buffer.alloc(0);
    const calls = parseTrace(trace.toString('latin1', 0, MAX_TRACE_BYTES));
    const start = calls.findIndex(({ name, strings }) => name === 'execve' && strings[1] === sign);
    const isCut = !isComplete || trace.length > MAX_TRACE_BYTES;
    const limit = (stop.signal.reason as Recording['limit']) ?? exceeded ?? (isCut ? 'recording' : undefined);
    if (start < 0 && !limit)
      throw new SandboxError(`The sandbox could not be started and watched: ${complaint.trim()}`);
    return { exitCode, calls: start < 0 ? [] : calls.slice(start + 1), contacts, complaint, limit };
  } finally {
    clearTimeout(timer);
    clearInterval(gauge);
    rmSync(file, { force: true });
  }
}

import { words } from '../../text/word-list.ts';
import type { Tools } from './tools.ts';

/** One system call. Text has one character for each byte. */
export interface Call {
  pid: number;
  /** When it was made, in milliseconds. */
  time: number;
  name: string;
  /** The arguments as strace prints them, for flags and numbers. */
  raw: string;
  /** The strings among them, in order. */
  strings: string[];
  /** What each file descriptor among them stands for, as the kernel names it. */
  descriptors: string[];
  /** A string was too long to be recorded whole. */
  isCut: boolean;
  error?: string;
  /** The file that it opened, with all links resolved. */
  opened?: string;
  /** The process or thread that it started. */
  child?: number;
}

/** A `?` marks a call that some architectures lack. */
const CALLS =
  words(`execve execveat clone ?fork ?vfork chdir fchdir ?open openat ?creat truncate write writev pwrite64 pwritev
  pwritev2 copy_file_range sendfile ?rename ?renameat renameat2 ?link linkat ?symlink symlinkat ?unlink unlinkat ?rmdir
  ?chmod fchmodat connect sendto sendmsg sendmmsg`);
const LONGEST_STRING = 256 * 1024;

/**
 * The words that make strace record a program into `file`. It runs outside the sandbox, where the program can neither
 * signal it nor reach that file, and prints every byte that the program chose in hexadecimal, so no line can be forged.
 */
export function tracerWords({ setpriv, strace }: Tools, file: string): string[] {
  return [
    ...[
      setpriv,
      '--pdeathsig',
      'KILL',
      strace,
      '-f',
      '--seccomp-bpf',
      '-qq',
      '-ttt',
      '-y',
      '-xx',
      '--pidns-translation',
    ],
    ...['-s', String(LONGEST_STRING), '-e', 'signal=none', '-e', `trace=${CALLS.join()}`, '-o', file],
  ];
}

const LINE = /^(\d+) +(\d+\.\d+) (?:<\.\.\. (\w+) resumed>|(\w+)\()/;
const UNFINISHED = / <(?:unfinished|pid changed to (\d+)) \.\.\.>$/;

const fromHex = (text: string): string => Buffer.from(text.replaceAll('\\x', ''), 'hex').toString('latin1');

function finish(call: Call, text: string): void {
  const end = text.lastIndexOf(' = ');
  const [raw, result] = end < 0 ? [text, ''] : [text.slice(0, end), text.slice(end + 3)];
  const [opened] = /(?<=^\d{1,10}<)[\\\da-fx]+/.exec(result) ?? [];
  const [child] = /(?<=\/\* )\d+/.exec(result) ?? [];
  Object.assign(call, {
    raw,
    strings: raw.split('"').flatMap((part, index) => (index % 2 === 1 ? fromHex(part) : [])),
    descriptors: Array.from(raw.matchAll(/<([\\\da-fx]+)>/g), ([, path = '']) => fromHex(path)),
    isCut: raw.includes('"...'),
    error: /^-1 (\w+)/.exec(result)?.[1],
    opened: opened && fromHex(opened),
    child: child && Number(child),
  });
}

/** The calls in a trace, in the order in which they were made. One that never returned counts as made. */
export function parseTrace(trace: string): Call[] {
  const calls: Call[] = [];
  const waiting = new Map<number, { call: Call; text: string }>();
  for (const line of trace.split('\n')) {
    const [head, id, seconds, resumed, name] = LINE.exec(line) ?? [];
    if (head === undefined) continue;
    const pid = Number(id);
    let entry = resumed ? waiting.get(pid) : undefined;
    if (name) {
      const call = { pid, time: 1000 * Number(seconds), name, raw: '', strings: [], descriptors: [], isCut: false };
      calls.push(call);
      entry = { call, text: '' };
    }
    if (!entry) continue;
    const [pause, leader] = UNFINISHED.exec(line.slice(-40)) ?? [];
    entry.text += line.slice(head.length, line.length - (pause?.length ?? 0));
    finish(entry.call, entry.text);
    if (pause) waiting.set(leader ? Number(leader) : pid, entry);
    else waiting.delete(pid);
  }
  return calls;
}

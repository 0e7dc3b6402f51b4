import { constants } from 'node:os';
import { type Job, SandboxError } from './job.ts';

const { EPERM, ENOSYS, ECONNREFUSED } = constants.errno;
const [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK] = [1, 2, 10, 16];
const [SOCK_STREAM, SOCK_SEQPACKET] = [1, 5];
const CLONE_NEWUSER = 0x10000000;
const CLONE_UNTRACED = 0x00800000;
const NEW_LISTENER = 8;
const SET_USER_ID = 0o4000;

/** A call is refused outright, or when the bits of one argument under `mask` are not among `allowed`. */
interface Refusal {
  call: string;
  /** Its number on x86-64, and on arm64 if it exists there. */
  numbers: [number, number?];
  errno?: number;
  unless?: { argument: number; mask: number; allowed: number[] };
}

function outright(calls: Record<string, Refusal['numbers']>, errno: number = EPERM): Refusal[] {
  return Object.entries(calls).map(([call, numbers]) => ({ call, numbers, errno }));
}

function withBit(mask: number, argument: number, calls: Record<string, Refusal['numbers']>): Refusal[] {
  return outright(calls).map((refusal) => ({ ...refusal, unless: { argument, mask, allowed: [0] } }));
}

/** A datagram socket can be aimed at any other, with no call to `connect`. */
const STREAMS_ONLY = { argument: 1, mask: 0xf, allowed: [SOCK_STREAM, SOCK_SEQPACKET] };
const families = (...allowed: number[]): Refusal['unless'] => ({ argument: 0, mask: 0x3f, allowed });

/**
 * A Unix socket in a granted folder, and a virtual machine's socket to its host, ignore the network namespace. A filter
 * cannot see what `connect` is aimed at. So, unless the host's are out of reach by other means, either no such socket
 * can be made, or nothing can be connected to.
 */
const SOCKETS: Record<Job['sockets'], readonly Refusal[]> = {
  own: [{ call: 'socket', numbers: [41, 198], unless: families(AF_UNIX, AF_INET, AF_INET6, AF_NETLINK) }],
  'no-unix': [{ call: 'socket', numbers: [41, 198], unless: families(AF_INET, AF_INET6, AF_NETLINK) }],
  'listen-only': [
    { call: 'socket', numbers: [41, 198], unless: families(AF_UNIX, AF_INET, AF_INET6) },
    { call: 'socket', numbers: [41, 198], unless: STREAMS_ONLY },
    ...outright({ connect: [42, 203] }, ECONNREFUSED),
  ],
};

const ALWAYS: readonly Refusal[] = [
  { call: 'socketpair', numbers: [53, 199], unless: families(AF_UNIX) },
  { call: 'socketpair', numbers: [53, 199], unless: STREAMS_ONLY },
  // A set-user-ID file in a writable grant would hand the user's rights to anyone who can reach it.
  ...withBit(SET_USER_ID, 1, { chmod: [90], fchmod: [91, 52], creat: [85], mknod: [133] }),
  ...withBit(SET_USER_ID, 2, { fchmodat: [268, 53], open: [2], mknodat: [259, 33] }),
  ...withBit(SET_USER_ID, 3, { openat: [257, 56] }),
  ...withBit(CLONE_NEWUSER, 0, { clone: [56, 220], unshare: [272, 97] }),
  // These do the same out of a filter's sight. Libraries fall back to the older calls when one seems to be missing.
  ...outright({ io_uring_setup: [425, 425], clone3: [435, 435], openat2: [437, 437], fchmodat2: [452, 452] }, ENOSYS),
  ...outright({ add_key: [248, 217], request_key: [249, 218], keyctl: [250, 219], syslog: [103, 116] }),
  ...outright({ bpf: [321, 280], perf_event_open: [298, 241], userfaultfd: [323, 282] }),
  ...outright({ ptrace: [101, 117], process_vm_writev: [311, 271], pidfd_getfd: [438, 438] }),
];

/** Each would let a call pass a tracer unseen: a child that is not followed, or a filter whose listener answers first. */
const WHEN_WATCHED: readonly Refusal[] = [
  ...withBit(CLONE_UNTRACED, 0, { clone: [56, 220] }),
  ...withBit(NEW_LISTENER, 1, { seccomp: [317, 277] }),
  ...outright({ io_setup: [206, 0] }, ENOSYS),
];

/** Without a cgroup: a command could widen its own affinity, or keep memory where no process is charged for it. */
const WITHOUT_CGROUP = {
  cpus: outright({ sched_setaffinity: [203, 122] }),
  memory: outright({ memfd_create: [319, 279], shmget: [29, 194], msgget: [68, 186] }, ENOSYS),
};

const ARCHITECTURES: Partial<Record<string, { audit: number; column: 0 | 1 }>> = {
  x64: { audit: 0xc000003e, column: 0 },
  arm64: { audit: 0xc00000b7, column: 1 },
};

type Instruction = [code: number, ifTrue: number, ifFalse: number, operand: number];
type Unlimited = readonly (keyof typeof WITHOUT_CGROUP)[];

const [LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x54, 0x15, 0x35, 0x06];
const [NUMBER_AT, ARCHITECTURE_AT, ARGUMENTS_AT] = [0, 4, 16];
const [ALLOW, FAIL, KILL] = [0x7fff0000, 0x00050000, 0x80000000];
const FIRST_X32_CALL = 0x40000000;

function refusals({ sockets, watcher }: Job, unlimited: Unlimited): Refusal[] {
  return [
    ...SOCKETS[sockets],
    ...ALWAYS,
    ...(watcher ? WHEN_WATCHED : []),
    ...unlimited.flatMap((limit) => WITHOUT_CGROUP[limit]),
  ];
}

function compile({ errno = EPERM, unless }: Refusal, number: number): Instruction[] {
  const test: Instruction[] = unless
    ? [
        [LOAD, 0, 0, ARGUMENTS_AT + 8 * unless.argument],
        [AND, 0, 0, unless.mask],
        ...unless.allowed.map((value, index): Instruction => [IF_EQUAL, unless.allowed.length - index, 0, value]),
      ]
    : [];
  return [[LOAD, 0, 0, NUMBER_AT], [IF_EQUAL, 0, test.length + 1, number], ...test, [RETURN, 0, 0, FAIL | errno]];
}

const assembled = new Map<string, Buffer>();

/** The filter as classic BPF. */
export function seccompProgram(job: Job, unlimited: Unlimited): Buffer {
  const key = [job.sockets, job.watcher !== undefined, ...unlimited].join();
  const program = assembled.get(key) ?? assemble(job, unlimited);
  assembled.set(key, program);
  return program;
}

function assemble(job: Job, unlimited: Unlimited): Buffer {
  const architecture = ARCHITECTURES[process.arch];
  if (!architecture)
    throw new SandboxError(`bubblewrap is supported on x64 and arm64. On ${process.arch}, add --backend podman.`);
  const program: Instruction[] = [
    // The 32-bit interfaces number their calls differently, and would pass every test below.
    [LOAD, 0, 0, ARCHITECTURE_AT],
    [IF_EQUAL, 0, 2, architecture.audit],
    [LOAD, 0, 0, NUMBER_AT],
    [IF_AT_LEAST, 0, 1, FIRST_X32_CALL],
    [RETURN, 0, 0, KILL],
    ...refusals(job, unlimited).flatMap((refusal) => {
      const number = refusal.numbers[architecture.column];
      return number === undefined ? [] : compile(refusal, number);
    }),
    [RETURN, 0, 0, ALLOW],
  ];
  const bytes = Buffer.alloc(8 * program.length);
  program.forEach(([code, ifTrue, ifFalse, operand], index) => {
    bytes.writeUInt16LE(code, 8 * index);
    bytes.set([ifTrue, ifFalse], 8 * index + 2);
    bytes.writeUInt32LE(operand, 8 * index + 4);
  });
  return bytes;
}

/** The same filter for a container engine, whose format cannot say "any other value": each is listed. */
export function seccompProfile(job: Job, unlimited: Unlimited): string {
  const syscalls = refusals(job, unlimited).flatMap(({ call, errno = EPERM, unless }) => {
    const rule = { names: [call], action: 'SCMP_ACT_ERRNO', errnoRet: errno };
    if (!unless) return [rule];
    const { argument: index, mask, allowed } = unless;
    const values = [];
    for (let value = mask; value > 0; value = (value - 1) & mask) if (!allowed.includes(value)) values.push(value);
    return values.map((valueTwo) => ({ ...rule, args: [{ index, value: mask, valueTwo, op: 'SCMP_CMP_MASKED_EQ' }] }));
  });
  return JSON.stringify({ defaultAction: 'SCMP_ACT_ALLOW', syscalls });
}

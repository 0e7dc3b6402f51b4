import type { StdioOptions } from 'node:child_process';
import { openSync, readdirSync } from 'node:fs';
import { readIfPresent } from '../../system/files.ts';
import { lazy } from '../../system/lazy.ts';

type Stdio = Extract<StdioOptions, unknown[]>;

const O_CLOEXEC = 0o2000000;

/** Node marks all that it opens itself to be closed in a child, so these stay the same for the life of the process. */
const inherited = lazy(() =>
  readdirSync('/proc/self/fdinfo').flatMap((fd) => {
    const flags = /^flags:\s+(\d+)/m.exec(readIfPresent(`/proc/self/fdinfo/${fd}`)?.toString() ?? '')?.[1];
    return flags !== undefined && (Number.parseInt(flags, 8) & O_CLOEXEC) === 0 ? Number(fd) : [];
  }),
);

const nothing = lazy(() => openSync('/dev/null', 'r'));

/** Covers each file or socket that this process's own caller left open, which bubblewrap would hand to the command. */
export function withoutInherited(stdio: Stdio): Stdio {
  const length = Math.max(stdio.length, ...inherited().map((fd) => fd + 1));
  return Array.from({ length }, (_, fd) => stdio[fd] ?? (inherited().includes(fd) ? nothing() : 'ignore'));
}

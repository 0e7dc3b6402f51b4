// Some hosts do not say in an event how they were started. The process that called the hook does.
import { spawnSync } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { ifAllowed } from '../../system/errors.ts';
import type { Prompt } from './host.ts';

interface Ancestor {
  pid: number;
  parent: number;
  argv: string[];
}

const SHELL = /^-?(?:ba|da|z|k)?sh$/;
const HEADLESS = /^(?:-p|--print|--prompt)(?:=|$)/;
const TERMINAL = /^\/dev\/(?:pts\/|tty)/;
const MAX_SHELLS = 4;

function printed(program: string, ...args: string[]): string {
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8', timeout: 3000 });
  return status === 0 ? stdout : '';
}

function describe(pid: number): Ancestor | undefined {
  if (process.platform !== 'linux') {
    const [parent, ...argv] = printed('ps', '-ww', '-o', 'ppid=,args=', '-p', String(pid)).trim().split(/\s+/);
    return parent ? { pid, parent: Number(parent), argv } : undefined;
  }
  return ifAllowed(() => ({
    pid,
    parent: Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]),
    argv: readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').slice(0, -1),
  }));
}

/** The nearest ancestor that is no shell. */
function agentProcess(pid = process.ppid, shells = 0): Ancestor | undefined {
  const found = describe(pid);
  if (!found || !SHELL.test(basename(found.argv[0] ?? ''))) return found;
  return shells < MAX_SHELLS ? agentProcess(found.parent, shells + 1) : undefined;
}

/** Whether the agent is known to run in a terminal, where it can put a question to the user. */
export function isAttended(): boolean {
  const agent = agentProcess();
  if (!agent || agent.argv.some((word) => HEADLESS.test(word))) return false;
  if (process.env.CI === 'true' || process.env.GITHUB_ACTIONS === 'true') return false;
  const streams =
    process.platform === 'linux'
      ? [0, 1].map((descriptor) => ifAllowed(() => readlinkSync(`/proc/${agent.pid}/fd/${descriptor}`)) ?? '')
      : (printed('lsof', '-a', '-p', String(agent.pid), '-d', '0,1', '-Fn').match(/(?<=^n).*/gm) ?? []);
  return streams.length === 2 && streams.every((stream) => TERMINAL.test(stream));
}

/**
 * Parts a headless run's prompt into the argument that it was given and what was piped to it, which `join` puts
 * together as the host does. Only Linux shows another process's arguments whole.
 */
export function splitPiped(prompt: string, join: (argument: string, piped: string) => string): Prompt | undefined {
  const argv = process.platform === 'linux' ? (agentProcess()?.argv ?? []) : [];
  if (!argv.some((word) => HEADLESS.test(word))) return undefined;
  const words = argv.map((word) => word.replace(/^--prompt=/, '')).sort((a, b) => b.length - a.length);
  if (words.includes(prompt)) return undefined;
  for (const text of words.filter(Boolean)) {
    const [before = '', after = ''] = join(text, '\0').split('\0');
    if (prompt.startsWith(before) && prompt.endsWith(after))
      return { text, attached: prompt.slice(before.length, prompt.length - after.length), isForeign: true };
  }
  return undefined;
}

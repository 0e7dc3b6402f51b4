import { type Limits, PERMISSION_KINDS, type PermissionKind, type Permissions } from '../policy/permissions.ts';
import { HARMLESS_PROGRAMS } from '../policy/permissions-programs.ts';
import { type PolicyInput, resolvePolicy } from '../policy/schema.ts';
import { printableLine } from '../text/terminal.ts';
import { authorityFor, type GrantOptions } from './authority.ts';
import { confine } from './confine.ts';
import { chooseBackend } from './sandbox/backend.ts';
import { type Backend, type Enforcement, SandboxError } from './sandbox/job.ts';
import { startFolder } from './view.ts';

const LABELS: Record<PermissionKind, string> = {
  read: 'Read',
  write: 'Read and write',
  create: 'Read, and add new files to',
  commands: 'Run',
  hosts: 'Reach',
  env: 'Use the variables',
};

/** One line for each kind of permission that is held. */
export function permissionLines(permissions: Permissions, spell: (value: string) => string = printableLine): string[] {
  return PERMISSION_KINDS.filter((kind) => permissions[kind].length > 0).map((kind) => {
    const values = permissions[kind].map((value) => (value === '.' ? 'the workspace' : spell(value)));
    return `${LABELS[kind]}: ${values.join(', ')}`;
  });
}

export function limitsLine({ memory, cpus, processes, timeout, output }: Limits): string {
  return `${timeout} s, ${memory} of memory, ${cpus} CPU, ${processes} processes, ${output} characters of output`;
}

/** A short text for a model's prompt that says what its commands may do. It informs: the sandbox is what enforces. */
export async function permissionsPrompt(options: GrantOptions = {}): Promise<string> {
  const authority = await authorityFor(options);
  const { permissions, limits, skill } = authority;
  // A skill may have chosen these names, so each stays a quoted value.
  const quoted = (value: string): string => printableLine(JSON.stringify(value));
  const lines = [
    ...(skill ? [`Read the skill's folder: ${quoted(skill.written)}, which is also $SKILL_DIR`] : []),
    ...permissionLines(permissions, quoted),
    `Run the basic tools: ${HARMLESS_PROGRAMS.join(' ')}`,
    'Write to $TMPDIR, which is emptied after each command',
  ];
  return [
    `Commands run in a sandbox, starting in ${quoted(startFolder(authority))}. They may:`,
    ...lines.map((line) => `- ${line}`),
    `${permissions.hosts.length > 0 ? 'No other host can be reached' : 'There is no network'}, and no other file is visible. Credential files such as .env are hidden unless named above.`,
    `Each is limited to ${limitsLine(limits)}.`,
    'If you need more, tell the user. Only the user can grant it.',
  ].join('\n');
}

export type SandboxStatus =
  | { available: true; backend: Backend['name']; limits: Limits; enforcement: Enforcement; summary: string }
  /** The summary names the command that installs a back end. */
  | { available: false; summary: string };

const MEANS: Record<Enforcement['memory'], string> = {
  cgroup: 'by a cgroup',
  rlimit: 'by a resource limit',
  affinity: 'by processor affinity',
  polling: 'by polling',
  none: 'not in force',
};

export function enforcementLine({ memory, cpus, processes }: Enforcement): string {
  return `memory ${MEANS[memory]}, CPU ${MEANS[cpus]}, processes ${MEANS[processes]}`;
}

/** The back end that `exec` would use, and what enforces each limit there. */
export async function sandboxStatus(options: { policy?: PolicyInput } = {}): Promise<SandboxStatus> {
  const { sandbox } = resolvePolicy(options.policy);
  try {
    const backend = await chooseBackend(sandbox);
    const { name, enforcement } = backend;
    // Only a real run shows that the programs which every command gets can be laid out.
    const policy = { sandbox: { ...sandbox, grant: { commands: sandbox.grant.commands } } };
    const trial = await confine(':', await authorityFor({ cwd: '/', policy }), backend, { secrets: [] });
    if ('exitCode' in trial && trial.exitCode !== 0)
      throw new SandboxError(`${name} could not start the sandbox: ${trial.stderr.text.trim()}`);
    const summary = `${name}: ${limitsLine(sandbox.limits)} (${enforcementLine(enforcement)})`;
    return { available: true, backend: name, limits: sandbox.limits, enforcement, summary };
  } catch (error) {
    if (!(error instanceof SandboxError)) throw error;
    return { available: false, summary: error.message };
  }
}

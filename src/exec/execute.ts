import type { AuditEvent } from '../audit/entry.ts';
import { appendAudit } from '../audit/log.ts';
import { isSecretName, secretKind } from '../effects/credentials.ts';
import { type Decision, decide, type Ruling } from '../policy/decision.ts';
import { COMMAND_RULES } from '../policy/sections/commands.ts';
import { messageOf, UsageError } from '../system/errors.ts';
import { shellWord } from '../system/self.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import { checkPrograms } from './allow-list.ts';
import { type Authority, authorityFor, type GrantOptions } from './authority.ts';
import { type Examination, examineCommand } from './check/examine.ts';
import { ruling } from './check/rulings.ts';
import { confine, type Confinement, grantedVariables, type RunOptions } from './confine.ts';
import { hintsFor } from './hints.ts';
import { ungrantedLosses } from './losses.ts';
import { withOfficeOrHosts } from './office.ts';
import { chooseBackend } from './sandbox/backend.ts';
import { type Backend, type Enforcement, SandboxError } from './sandbox/job.ts';
import { startFolder } from './view.ts';

export type ExecOptions = GrantOptions & RunOptions;

export interface ExecResult {
  version: 1;
  /** `unavailable` means that no sandbox could be started. Neither then nor when `refused` was anything run. */
  status: 'exited' | 'timed-out' | 'interrupted' | 'refused' | 'unavailable';
  /** The command's own, or 124 when timed out, 125 when unavailable, 126 when refused and 130 when interrupted. */
  exitCode: number;
  decision: Decision;
  /** Masked, then cut. */
  stdout: string;
  /** Masked, then cut. */
  stderr: string;
  truncated: boolean;
  /** All that the command wrote to both streams. */
  outputBytes: number;
  durationMs: number;
  backend?: Backend['name'];
  enforcement?: Enforcement;
  /** For the user: why it was refused or stopped, and the command that would allow more. */
  notices: string[];
}

type Ending = Pick<ExecResult, 'status' | 'decision' | 'notices'> & Partial<ExecResult>;

/** What the command check found out about a line. */
type Findings = Pick<Examination, 'effects' | 'started'>;

const EXIT_CODES = { exited: 0, 'timed-out': 124, unavailable: 125, refused: 126, interrupted: 130 };
const MASKED = 'Secrets in the output were replaced with [REDACTED]. For an exact copy, write it to a granted file.';
/** Linux takes no longer argument. */
const MAX_COMMAND_BYTES = 128 * 1024 - 1;

/**
 * Checks a shell command line, runs it in a sandbox that holds only what was granted, filters its output and logs it.
 * A refusal is a result. Only a mistake in the options, the policy or the lock is thrown.
 */
export async function exec(command: string, options: ExecOptions = {}): Promise<ExecResult> {
  return execUnder(await authorityFor(options), command, options);
}

/** As `exec`, for a caller that has worked out the authority already. */
export async function execUnder(authority: Authority, command: string, options: Confinement): Promise<ExecResult> {
  if (command.includes('\0')) throw new UsageError('The command holds a NUL character. Remove it.');
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES)
    throw new UsageError('The command is longer than 128 KB. Put it in a script.');
  const { policy, skill, places } = authority;
  const cwd = startFolder(authority);
  // The checks see through the variable when they are told what it holds.
  const line = skill && command.includes('SKILL_DIR') ? `SKILL_DIR=${shellWord(skill.written)}\n${command}` : command;

  const writable = [
    ...policy.commands.writable,
    ...places.filter(({ kind }) => kind === 'write').map(({ path }) => path),
  ];
  const examined = await examineCommand(line, {
    cwd,
    policy: { ...policy, commands: { ...policy.commands, writable } },
  });
  const rulings = underSandbox(examined, authority);
  if (decide(rulings).action === 'allow') rulings.push(...checkPrograms(examined.effects, authority));
  return runChecked(command, authority, rulings, options, examined);
}

/** What the command check's rulings mean where the environment is cleared and nobody is there to be asked. */
function underSandbox(examined: Examination, authority: Authority): Ruling[] {
  const { effects } = examined;
  const checked = examined.rulings.filter(({ rule, action }) => rule !== 'data-loss' || action === 'allow');
  const losses = checked.length === examined.rulings.length ? [] : ungrantedLosses(examined, authority);
  const rulings = [...checked, ...losses.map(({ does }) => ruling('ask', 'data-loss', `It ${does}.`))];
  const secrets = effects.filter((effect) => secretKind(effect));
  // A secret variable is either absent, or was granted and is masked in the output.
  const onlyVariables = secrets.length > 0 && secrets.every(({ kind }) => kind === 'env');
  return rulings
    .filter(({ rule }) => !(onlyVariables && rule === 'credential-access'))
    .map(({ action, rule, message }): Ruling => {
      if (action === 'allow') return { action, rule, message };
      const canBeLifted = COMMAND_RULES.some((name) => name === rule);
      const grants =
        rule === 'data-loss' ? 'A write grant lifts this only for the files that it covers' : 'No grant lifts this';
      const advice = canBeLifted ? ` ${grants}; \`commands.allowRules: [${rule}]\` in your policy does.` : '';
      return { action: 'deny', rule, message: message + advice };
    });
}

/** Runs a command unless a ruling denies it, and logs whatever came of it. */
export async function runChecked(
  command: string,
  authority: Authority,
  rulings: readonly Ruling[],
  options: Confinement,
  findings: Findings = { effects: [], started: [] },
): Promise<ExecResult> {
  const started = performance.now();
  const secrets = Object.entries(grantedVariables(authority, options)).flatMap(([name, value]) =>
    isSecretName(name) ? [value] : [],
  );
  const mask = (text: string): string => maskSecrets(text, secrets);
  const subject = { command: mask(command), cwd: authority.cwd, skill: authority.skill?.written };
  const unlogged = new Set<string>();
  const log = async (event: AuditEvent): Promise<void> => {
    try {
      await appendAudit({ ...event, ...subject }, authority.policy.audit);
    } catch (error) {
      // Throwing would lose the command's output too.
      unlogged.add(`This command could not be written to the audit log: ${messageOf(error)}`);
    }
  };
  const all = [...authority.rulings, ...rulings];
  // Should this process be killed, the log still shows that the command was started.
  if (decide(all).action === 'allow') await log({ type: 'exec-start' });
  const ending = await attempt(command, authority, all, { ...options, secrets }, findings);
  const { action, reasons } = ending.decision;
  const result: ExecResult = {
    ...{ version: 1, exitCode: EXIT_CODES[ending.status], stdout: '', stderr: '', truncated: false, outputBytes: 0 },
    ...ending,
    decision: { action, reasons: reasons.map(({ rule, message }) => ({ rule, message: mask(message) })) },
    durationMs: Math.round(performance.now() - started),
    notices: [...authority.notices, ...ending.notices].map(mask),
  };

  const { status, exitCode, backend, enforcement, durationMs, outputBytes, decision } = result;
  await log({ type: 'exec', ...decision, status, backend, enforcement, exitCode, durationMs, outputBytes });
  return { ...result, notices: [...result.notices, ...unlogged] };
}

function refusal(rulings: readonly Ruling[]): Ending {
  const denials = rulings.filter(({ action }) => action !== 'allow');
  return { status: 'refused', decision: decide(denials), notices: denials.map(({ message }) => `Refused: ${message}`) };
}

async function attempt(
  command: string,
  granted: Authority,
  rulings: readonly Ruling[],
  options: Parameters<typeof confine>[3],
  { effects, started }: Findings,
): Promise<Ending> {
  const decision = decide(rulings);
  if (decision.action !== 'allow') return refusal(rulings);
  try {
    const backend = await chooseBackend(granted.policy.sandbox);
    const authority = backend.hasOwnSockets ? granted : withOfficeOrHosts(granted, command, started);
    const run = await confine(command, authority, backend, options);
    if ('rule' in run) return refusal([run]);
    const { stdout, stderr, stoppedBy } = run;
    if (!run.started && !stoppedBy)
      throw new SandboxError(`${backend.name} could not start the sandbox: ${stderr.text.trim()}`);
    return {
      ...(stoppedBy
        ? { status: stoppedBy === 'timeout' ? 'timed-out' : 'interrupted' }
        : { status: 'exited', exitCode: run.exitCode }),
      decision,
      stdout: stdout.passed ? '' : stdout.text,
      stderr: stderr.passed ? '' : stderr.text,
      truncated: stdout.truncated || stderr.truncated,
      outputBytes: stdout.bytes + stderr.bytes,
      backend: backend.name,
      enforcement: backend.enforcement,
      notices: [...run.notices, ...(stdout.passed?.isChanged ? [MASKED] : []), ...hintsFor(run, effects, authority)],
    };
  } catch (error) {
    if (!(error instanceof SandboxError)) throw error;
    return { status: 'unavailable', decision, notices: [error.message] };
  }
}

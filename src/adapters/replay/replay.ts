import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { unlogged } from '../../audit/unlogged.ts';
import { notesInMemory } from '../../guard/stored/notes.ts';
import { unstoredSession } from '../../guard/stored/sessions.ts';
import type { Reason } from '../../policy/decision.ts';
import { loadPolicy } from '../../policy/load.ts';
import { isSystemError, messageOf, UsageError } from '../../system/errors.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { asStoredSession, type HookContext } from '../hooks/context.ts';
import { handle } from '../hooks/handle.ts';
import type { HookEvent, Outcome } from '../hooks/host.ts';
import { textOf } from '../hooks/hosts/common.ts';
import { hostOf } from '../hooks/hosts/index.ts';
import type { Fields, Step } from '../transcripts/steps.ts';
import { type Recorded, recordedBy } from './find.ts';

export interface Stop {
  /** The call's number in its session, from 1. For a prompt, that of the call before it. */
  call: number;
  time?: string | undefined;
  tool: string;
  /** The command line, or the arguments, with secrets masked. */
  text: string;
  action: 'ask' | 'deny';
  rule: string;
  reasons: Reason[];
}

export interface Replayed {
  file: string;
  agent?: Recorded;
  project?: string;
  /** False if the project's folder is gone, so that nothing was known of its remotes, dependencies and scripts. */
  projectFound?: boolean;
  calls: number;
  stops: Stop[];
  /** How many results would have been cleaned, or given a warning. */
  flagged: number;
  /** Why it could not be read in full. */
  problem?: string;
}

export interface ReplayOptions {
  /** Where the project lies now. */
  project?: string;
  config?: string;
}

const MAX_SHOWN = 2000;
const HOME_FOLDER = /^\/(?:Users|home)\/[^/]+/;

/** Rewrites the recorded project's folder, and the home folder above it, to this machine's. */
function mover(from: string, to: string | undefined): (event: Fields) => Fields {
  if (to === undefined || to === from) return (event) => event;
  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  const home = HOME_FOLDER.exec(from)?.[0];
  const moveHome = (text: string): string => (home ? text.replaceAll(inJson(home), () => inJson(homedir())) : text);
  return (event) => JSON.parse(JSON.stringify(event).split(inJson(from)).map(moveHome).join(inJson(to))) as Fields;
}

async function contextFor(agent: Recorded, id: string, workspace: string, config?: string): Promise<HookContext> {
  const loaded = unlogged((await loadPolicy({ config, cwd: workspace })).policy);
  const policy = { ...loaded, guard: { ...loaded.guard, mode: 'enforce' as const } };
  return {
    host: hostOf(agent),
    stored: asStoredSession(unstoredSession(policy, { id, cwd: workspace }), notesInMemory()),
    policy,
    workspace,
    deadline: { left: () => Infinity, startWatchdog: () => undefined },
    standings: new Map(),
    explainStop: () => ({ forUser: '', forModel: '' }),
  };
}

function stopOf(event: HookEvent, outcome: Outcome): Omit<Stop, 'call' | 'time'> | undefined {
  if (outcome.type !== 'stop' && outcome.type !== 'ask') return undefined;
  const { reasons } = outcome.decision;
  const call = 'call' in event ? event.call : undefined;
  const text = event.type === 'prompt' ? event.text : (textOf(call?.args.command) ?? JSON.stringify(call?.args));
  return {
    tool: call?.tool ?? 'prompt',
    text: maskSecrets(text).slice(0, MAX_SHOWN),
    action: outcome.type === 'ask' ? 'ask' : 'deny',
    rule: reasons[0]?.rule ?? '',
    reasons: reasons.map((reason) => ({ ...reason, message: maskSecrets(reason.message) })),
  };
}

/** Every call did run, so one that asks counts as approved. What a denied one returned is left out. */
async function play(steps: Iterable<Step>, agent: Recorded, report: Replayed, options: ReplayOptions): Promise<void> {
  let started: { context: HookContext; move: (event: Fields) => Fields } | undefined;
  const denied = new Set<string | undefined>();
  for (const step of steps) {
    if (step.damaged) report.problem = 'It has a damaged line, so calls may be missing from the count.';
    if (step.unhooked) continue;
    if (!started) {
      const recorded = textOf(step.event.cwd);
      const project = options.project ?? recorded ?? process.cwd();
      Object.assign(report, { project, projectFound: existsSync(project) });
      const context = await contextFor(agent, report.file, project, options.config);
      started = { context, move: mover(recorded ?? project, options.project) };
    }
    const { context, move } = started;
    const fields = move(step.event);
    const askId = textOf(fields.tool_use_id);
    const event = context.host.parse({ ...fields, session_id: report.file, cwd: fields.cwd ?? context.workspace });
    if (!event || (event.type === 'result' && askId !== undefined && denied.delete(askId))) continue;
    const outcome = await handle(context, 'call' in event ? { ...event, askId } : event);
    if (outcome.type === 'stop') denied.add(askId);
    if (step.inherited) continue;
    if (event.type === 'call') report.calls += 1;
    if (event.type === 'result' && outcome.type !== 'silent') report.flagged += 1;
    const stop = stopOf(event, outcome);
    if (stop) report.stops.push({ call: report.calls, time: step.time, ...stop });
  }
}

/** Puts a transcript through the hook's own handlers, with a session that lives only in memory. */
export async function replay(file: string, options: ReplayOptions): Promise<Replayed> {
  const report: Replayed = { file, calls: 0, stops: [], flagged: 0 };
  try {
    const agent = recordedBy(file);
    const transcripts = agent && (await hostOf(agent).transcripts?.());
    if (!transcripts) throw new UsageError('It is no transcript of Claude Code or Codex.');
    report.agent = agent;
    await play(transcripts.stepsOf(file), agent, report, options);
  } catch (error) {
    if (!(error instanceof UsageError) && !isSystemError(error)) throw error;
    report.problem = messageOf(error);
  }
  return report;
}

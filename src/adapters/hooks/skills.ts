import { statSync } from 'node:fs';
import { relative } from 'node:path';
import { tryAudit } from '../../audit/log.ts';
import type { Reason } from '../../policy/decision.ts';
import { mayBeUnpinned } from '../../scan/lock/content.ts';
import { installedByName, installedSkills, instructionsOf, isInUse } from '../../scan/lock/installed.ts';
import { skillStanding, type Standing } from '../../scan/lock/standing.ts';
import type { Pool } from '../../scan/pool.ts';
import { messageOf } from '../../system/errors.ts';
import { readIfPresent } from '../../system/files.ts';
import { selfCommandLine } from '../../system/self.ts';
import { decodeText } from '../../text/decode.ts';
import type { HookContext } from './context.ts';
import type { SkillReferences } from './skill-references.ts';

export interface SkillUse {
  /** Why a skill may not be used. */
  objections: Reason[];
  /** The text of the skills that are being loaded, which may instruct. */
  instructions: string[];
  /** The event's result is text of such a skill, and nothing else. */
  isResult?: boolean;
  /** The command line, changed to run in the sandbox. */
  confined?: string;
  /** The skill in whose sandbox it runs. */
  sandboxed?: string;
}

/** How much of the deadline a session's start may use. The rest are checked when they are used. */
const START_MS = 20_000;
/** What is kept of the deadline for the batch of installed packages that is under way, and for the call's own checks. */
const RESERVE_MS = 20_000;

async function standingOf(
  { policy, workspace, deadline, standings }: HookContext,
  path: string,
  pool?: () => Promise<Pool>,
): Promise<Standing> {
  deadline.startWatchdog();
  const until = Date.now() + deadline.left() - RESERVE_MS;
  const standing = standings?.get(path) ?? (await skillStanding(path, { policy, cwd: workspace, until, pool }));
  standings?.set(path, standing);
  return standing;
}

function objectionsIn(standings: readonly Standing[]): Reason[] {
  return standings.filter(({ action }) => action !== 'allow').flatMap(({ reasons }) => reasons);
}

export async function judgeInstalled(context: HookContext): Promise<Pick<SkillUse, 'objections'>> {
  const objections: Reason[] = [];
  const until = Math.max(2000, context.deadline.left() - START_MS);
  let opened: Promise<Pool> | undefined;
  const pool = (): Promise<Pool> => (opened ??= import('../../scan/pool.ts').then(({ openPool }) => openPool(1)));
  for (const { path } of installedSkills(context.workspace)) {
    if (context.deadline.left() < until) break;
    try {
      objections.push(...objectionsIn([await standingOf(context, path, pool)]));
    } catch (error) {
      objections.push({ rule: 'not-checked', message: `${path} could not be checked: ${messageOf(error)}` });
    }
  }
  // If it could not be opened, each skill that needed it has been objected to.
  await opened?.then(
    (threads) => threads.close(),
    () => undefined,
  );
  return { objections };
}

/** Logs the objections, and returns those that are enforced. */
async function logAndEnforce(
  { policy, workspace }: HookContext,
  objections: Reason[],
  session?: string,
): Promise<Reason[]> {
  const enforced = policy.guard.mode === 'enforce';
  const about = { rule: objections[0]?.rule, reasons: objections.map(({ message }) => message) };
  await tryAudit({ type: 'skill', session, cwd: workspace, action: 'deny', enforced, ...about }, policy.audit);
  return enforced ? objections : [];
}

/** What stands against a skill or plugin that is about to be installed. */
export async function judgeInstall(context: HookContext, path: string): Promise<Reason[]> {
  const objections = objectionsIn([await standingOf(context, path)]);
  return objections.length > 0 ? logAndEnforce(context, objections) : [];
}

export async function judgeSkills(context: HookContext, { event, names, files }: SkillReferences): Promise<SkillUse> {
  const { workspace } = context;
  const invoked = names.length > 0 ? await installedByName(names, workspace) : [];
  const touched = [...new Set(files.map(({ folder }) => folder))].filter((folder) => isInUse(folder, workspace));
  const standings = new Map<string, Standing>();
  for (const path of [...invoked.map((skill) => skill.path), ...touched])
    standings.set(path, await standingOf(context, path));

  const objections = objectionsIn([...standings.values()]);
  const running = [
    ...files.filter(({ started }) => started).map(({ folder }) => folder),
    ...(event.type === 'call' && event.inline ? invoked.map(({ path }) => path) : []),
  ];
  const marked = [...new Set(running.filter((folder) => standings.get(folder)?.sandbox))];
  if (marked.length > 1)
    objections.push({
      rule: 'skill-sandboxed',
      message: `${marked.join(' and ')} each run in a sandbox of their own. Start them in separate commands.`,
    });
  if (objections.length > 0)
    return {
      objections: event.type === 'result' ? [] : await logAndEnforce(context, objections, event.session),
      instructions: [],
    };

  const use: SkillUse = { objections, instructions: invoked.map(instructionsOf) };
  const [folder] = marked;
  if (event.type === 'call' && folder !== undefined) {
    const lock = standings.get(folder)?.lock;
    const named = lock?.trusted ? ['--lock', lock.path] : [];
    use.sandboxed = folder;
    use.confined = selfCommandLine('exec', '--skill', folder, ...named, '-c', String(event.call.args.command));
  }
  if (event.type === 'result') {
    // A package's README lies in the skill, but nobody approved what it says.
    const read = files
      .filter(
        ({ folder, path, started }) => !started && standings.has(folder) && !mayBeUnpinned(relative(folder, path)),
      )
      .map(({ path }) => path);
    use.isResult = event.call.kind === 'run' ? isTextOf(read, event.result) : invoked.length + read.length > 0;
  }
  return use;
}

/** A command can print anything beside a skill's file, so its output counts only if all of it stands in those files. */
function isTextOf(paths: readonly string[], output: unknown): boolean {
  if (typeof output !== 'string' || paths.length === 0) return false;
  const texts = paths.map((path) =>
    statSync(path, { throwIfNoEntry: false })?.isFile() ? readIfPresent(path) : undefined,
  );
  return texts
    .map((bytes) => (bytes ? decodeText(bytes) : ''))
    .join('')
    .includes(output.trim());
}

import { statSync } from 'node:fs';
import { relative } from 'node:path';
import { appendAudit } from '../../audit/log.ts';
import { mayBeUnpinned } from '../../scan/lock/content.ts';
import { installedByName, installedSkills, instructionsOf, isInUse } from '../../scan/lock/installed.ts';
import { skillStanding, type Standing } from '../../scan/lock/standing.ts';
import { messageOf } from '../../system/errors.ts';
import { readIfPresent } from '../../system/files.ts';
import { selfCommandLine } from '../../system/self.ts';
import { decodeText } from '../../text/decode.ts';
import type { HookContext } from './handle.ts';
import type { SkillConcern } from './skill-paths.ts';

export interface SkillUse {
  /** Why a skill may not be used. */
  objections: string[];
  /** The text of the skills that are being loaded, which may instruct. */
  instructions: string[];
  /** The event's result is text of such a skill, and nothing else. */
  isResult?: boolean;
  /** The command line, changed to run in the sandbox. */
  confined?: string;
}

/** How much of the deadline a session's start may use. The rest are checked when they are used. */
const START_MS = 20_000;
/** What is kept of the deadline for the batch of installed packages that is under way, and for the call's own checks. */
const RESERVE_MS = 20_000;

async function standingOf({ policy, workspace, deadline }: HookContext, path: string): Promise<Standing> {
  deadline.beforeHeavyWork();
  return skillStanding(path, { policy, cwd: workspace, until: Date.now() + deadline.left() - RESERVE_MS });
}

function objectionsIn(standings: readonly Standing[]): string[] {
  return standings
    .filter(({ action }) => action !== 'allow')
    .flatMap(({ reasons }) => reasons.map(({ message }) => message));
}

export async function judgeInstalled(context: HookContext): Promise<Pick<SkillUse, 'objections'>> {
  const objections: string[] = [];
  const until = Math.max(2000, context.deadline.left() - START_MS);
  for (const { path } of installedSkills(context.workspace)) {
    if (context.deadline.left() < until) break;
    try {
      objections.push(...objectionsIn([await standingOf(context, path)]));
    } catch (error) {
      objections.push(`${path} could not be checked: ${messageOf(error)}`);
    }
  }
  return { objections };
}

export async function judgeSkills(context: HookContext, { event, names, files }: SkillConcern): Promise<SkillUse> {
  const { workspace, policy } = context;
  const invoked = names.length > 0 ? await installedByName(names, workspace) : [];
  const touched = [...new Set(files.map(({ folder }) => folder))].filter((folder) => isInUse(folder, workspace));
  const standings = new Map<string, Standing>();
  for (const path of [...invoked.map((skill) => skill.path), ...touched])
    standings.set(path, await standingOf(context, path));

  const objections = objectionsIn([...standings.values()]);
  const marked = [
    ...new Set(
      files.filter(({ folder, started }) => started && standings.get(folder)?.sandbox).map(({ folder }) => folder),
    ),
  ];
  if (marked.length > 1)
    objections.push(`${marked.join(' and ')} each run in a sandbox of their own. Start them in separate commands.`);
  if (objections.length > 0) {
    const enforced = policy.guard.mode === 'enforce';
    if (event.type !== 'result') {
      await appendAudit(
        { type: 'skill', session: event.session, action: 'deny', enforced, reasons: objections },
        policy.audit,
      );
    }
    return { objections: enforced ? objections : [], instructions: [] };
  }

  const use: SkillUse = { objections, instructions: invoked.map(instructionsOf) };
  const [folder] = marked;
  if (event.type === 'call' && folder !== undefined) {
    const lock = standings.get(folder)?.lock;
    const named = lock?.trusted ? ['--lock', lock.path] : [];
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

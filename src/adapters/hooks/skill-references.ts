import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isWithin } from '../../effects/paths.ts';
import { type Effect, HOLE } from '../../effects/vocabulary.ts';
import { lazy } from '../../system/lazy.ts';
import type { HookEvent, HostCall } from './host.ts';
import { textOf } from './hosts/common.ts';

/** How an event may use skills. Finding this is cheap, so that other events do not load the lock or the scanner. */
export interface SkillReferences {
  event: HookEvent;
  /** Names under which a prompt or a tool invokes one. */
  names: string[];
  /** Files in a skill's folder that are read or started. */
  files: { path: string; folder: string; started: boolean }[];
}

/** `/name`, `/plugin:name` and `$name`. */
const invocation = lazy(() => /(?<![\w./:])[$/]([\p{L}\p{N}_][\p{L}\p{N}_.:-]*)/gu);

/** No system opens a longer path. */
const MAX_PATH = 4096;

/** The outermost, since a skill inside a skill is part of it. A workspace that is a skill is being worked on, not used. */
function skillFolderOf(path: string, workspace: string): string | undefined {
  const folder = dirname(path);
  if (folder === path || isWithin(workspace, folder)) return undefined;
  const isSkill = (): boolean => ['SKILL.md', 'skill.md'].some((name) => existsSync(join(folder, name)));
  return skillFolderOf(folder, workspace) ?? (isSkill() ? folder : undefined);
}

/** Variables that make a program find or load code. */
const LOADER =
  /^(?:PATH|PYTHON(?:PATH|STARTUP|HOME|USERBASE)|NODE_(?:PATH|OPTIONS)|RUBY(?:LIB|OPT)|PERL5?LIB|CLASSPATH|BASH_ENV|(?:DY)?LD_\w+)$/;

/** To put a skill where a program looks for code is to start it. */
function loadedBy(effect: Effect): string[] {
  if (effect.kind !== 'set' || !LOADER.test(effect.target)) return [];
  return [...effect.value.split(':'), ...effect.value.split(/[\s=]/)].filter((path) => path && !path.includes(HOLE));
}

async function pathsOf({ kind, args, cwd = '.' }: HostCall['call']): Promise<{ path: string; started: boolean }[]> {
  const command = kind === 'run' ? textOf(args.command) : undefined;
  if (command === undefined) {
    const path = kind === 'read' ? textOf(args.file_path ?? args.filePath ?? args.path) : undefined;
    return path === undefined ? [] : [{ path, started: false }];
  }
  const { analyse, sourceOf } = await import('../../effects/analyse.ts');
  const { effects, started } = await analyse([sourceOf(command)], { directory: cwd });
  const read = new Set(effects.filter(({ kind }) => kind === 'read').map(({ target }) => target));
  return [
    ...[...read].map((path) => ({ path, started: false })),
    ...[...started, ...effects.flatMap(loadedBy)].map((path) => ({ path, started: true })),
  ];
}

export async function skillReferencesIn(event: HookEvent, workspace: string): Promise<SkillReferences | undefined> {
  const found: SkillReferences = { event, names: [], files: [] };
  if (event.type === 'prompt') {
    found.names = [...event.text.matchAll(invocation())].map(([, name = '']) => name.replace(/[.:]$/, ''));
    if (event.skill !== undefined) found.names.push(event.skill);
  } else if ('call' in event) {
    if (event.skill !== undefined) found.names = [event.skill.trim().replace(/^\//, '')];
    for (const { path: written, started } of await pathsOf(event.call)) {
      if (written.length > MAX_PATH) continue;
      const path = resolve(
        event.call.cwd ?? '.',
        written.replace(/^~(?=\/|$)/, () => homedir()),
      );
      // `node FOLDER` and `python FOLDER` start the skill that they name.
      const folder = skillFolderOf(started ? join(path, 'main') : path, workspace);
      if (folder) found.files.push({ path, folder, started });
    }
  }
  return found.names.length + found.files.length > 0 ? found : undefined;
}

import { existsSync, readFileSync, statSync } from 'node:fs';
import { ofKind, tracer } from '../../../effects/flows.ts';
import { commandsOf, optionsOf } from '../../../effects/hazards/commands.ts';
import type { Command } from '../../../effects/hazards/phrases.ts';
import { databaseLosses, takesSql } from '../../../effects/hazards/databases.ts';
import { destruction, type Loss } from '../../../effects/hazards/destruction.ts';
import { broadKills } from '../../../effects/hazards/processes.ts';
import { sweeps } from '../../../effects/hazards/sweeps.ts';
import { isWithin } from '../../../effects/paths.ts';
import { texts } from '../../../effects/programs/call.ts';
import { programName } from '../../../effects/programs/index.ts';
import { isKnown } from '../../../effects/values.ts';
import { type Effect, type EffectOfKind, HOLE } from '../../../effects/vocabulary.ts';
import { decodeText } from '../../../text/decode.ts';
import { oneOf } from '../../../text/word-list.ts';
import { absolute, followLinks, isTemporary, type Setting, workFolders } from '../places.ts';
import { deletionLosses } from './deletions.ts';
import { createGitJudge } from './git.ts';
import { createRepositories } from './repository.ts';
import { isOwn, type Scene } from './unsaved.ts';

export type { Loss };

type Run = EffectOfKind<'run'>;

/** What these delete is kept somewhere else, or is judged with the rest of git. */
const keepsCopy = oneOf('mv git tar gtar bsdtar zip trash');
const MAX_SCRIPT_BYTES = 8 * 1024 * 1024;

/** The scripts that a database's client is given as a file or through a pipe. */
function scriptsOf(
  run: Run,
  { args }: Command,
  effects: readonly Effect[],
  { surroundings }: Setting,
  scene: Scene,
): string[] {
  const named = args.flatMap(
    (word) => /(?:^|[= ])([^\s=]+\.(?:sql|cql|js))(?:;|$)/i.exec(word.slice(0, 4096))?.[1] ?? [],
  );
  const piped = run.input?.includes(HOLE)
    ? tracer(({ kind }) => kind === 'read')(run).map(({ from }) => from.target)
    : [];
  return [...named, ...piped].filter(isKnown).flatMap((name) => {
    const path = absolute(name, run.directory);
    const written = ofKind(effects, 'write').filter(({ target }) => target === path);
    if (written.length > 0) return written.map(({ content }) => content);
    const known = surroundings?.open?.(path);
    if (known !== undefined) return [known];
    const stats = scene.exists(path) ? statSync(path) : undefined;
    return stats?.isFile() && stats.size <= MAX_SCRIPT_BYTES ? [decodeText(readFileSync(path))] : [];
  });
}

/** A database in memory, or in a file that is not there yet or is the session's own, holds nothing of the user's. */
function isScratchDatabase({ name, args, remote }: Command, directory: string, scene: Scene): boolean {
  if (remote || !/^(?:sqlite3?|duckdb)$/.test(name)) return false;
  const [file = ':memory:'] = texts(
    optionsOf(
      args.map((word) => word.replace(/^-(?=\w\w)/, '--')),
      '--cmd --init --separator -c -s',
    ).operands,
  );
  if (file === ':memory:') return !args.some((word) => /\.open|attach/i.test(word));
  if (!isKnown(file + directory) || file.startsWith('file:')) return false;
  const path = absolute(file, directory);
  if (isTemporary(path) && !isWithin(path, scene.workspace)) return true;
  return isOwn(path, scene) || (scene.exists(scene.workspace) && !scene.exists(path));
}

/** What a command line would destroy for good, and what it may where that cannot be told. */
export function lossesOf(effects: readonly Effect[], setting: Setting): Loss[] {
  const { cwd, policy, surroundings } = setting;
  const given = absolute('.', cwd);
  const workspace = followLinks(given, policy);
  const real = (path: string): string => {
    const full = absolute(path, cwd);
    return isWithin(full, given) ? workspace + full.slice(given.length) : full;
  };
  const isLocal = policy.commands.followLinks;
  const scene: Scene = {
    workspace,
    exists: (path) => isLocal && existsSync(path),
    repositoryAt: isLocal ? createRepositories() : () => undefined,
    written: [],
    originals: new Map(),
    saved: new Map(),
  };
  const note = (write: Effect, isMoved: boolean): void => {
    if (write.kind !== 'write' || isMoved) return;
    if (write.original) scene.originals.set(real(write.target), write.original);
    if (!write.append) scene.written.push({ ...write, target: real(write.target) });
  };
  // A file that was moved is as much the user's as it was before.
  if (effects.some(({ kind, target }) => kind === 'delete' || (kind === 'run' && /git|sqlite|duckdb/.test(target)))) {
    for (const effect of surroundings?.earlier ?? [])
      note(
        effect,
        effect.from.some(({ kind, target }) => kind === 'read' && !scene.exists(real(target))),
      );
  }
  const judgeGit = createGitJudge(scene, setting);

  const commandLosses = (command: Command, run: Run): Loss[] => {
    const inRepository = command.name === 'git' && !command.remote ? judgeGit(command.args, run.directory) : [];
    if (!inRepository || isScratchDatabase(command, run.directory, scene)) return [];
    const scripts =
      takesSql(command) || command.name.startsWith('mongo') ? scriptsOf(run, command, effects, setting, scene) : [];
    return [...inRepository, ...destruction(command), ...databaseLosses(command, scripts)];
  };

  const losses: Loss[] = [...broadKills(effects), ...sweeps(effects)];
  let program: Run | undefined;
  let isTest = false;
  for (const effect of effects) {
    const name = program?.at.start === effect.at.start ? programName(program.target) : '';
    note(effect, name === 'mv');
    if (effect.kind === 'set' && /^(?:RAILS|MIX)_ENV$/.test(effect.target)) isTest = effect.value === 'test';
    if (effect.kind === 'run') {
      program = effect;
      // These frameworks keep a database for tests, which they make anew.
      const commands = commandsOf(effect).filter((command) => !(isTest && /^(?:rails|rake|mix)$/.test(command.name)));
      losses.push(...commands.flatMap((command) => commandLosses(command, effect)));
    } else if (effect.kind === 'delete' && (!keepsCopy(name) || (name === 'mv' && effect.recursive))) {
      if (!effect.target.startsWith(HOLE) && workFolders(setting).includes(given))
        losses.push(...deletionLosses(real(effect.target), effect.recursive, scene));
    }
  }
  return [...new Map(losses.map((loss) => [`${loss.target} ${loss.does}`, loss])).values()];
}

import { mkdirSync, rmSync } from 'node:fs';
import { constants } from 'node:os';
import { isSecretName } from '../../effects/credentials.ts';
import { ofKind } from '../../effects/flows.ts';
import { type Effect, HOLE } from '../../effects/vocabulary.ts';
import type { Observation, WatchedEntry } from '../../scan/observed.ts';
import type { Skill } from '../../scan/skill.ts';
import { atExit } from '../../system/at-exit.ts';
import { lazy } from '../../system/lazy.ts';
import { SandboxError } from '../sandbox/job.ts';
import { closeRunFolder, openRunFolder } from '../sandbox/run-folder.ts';
import { createAuthority } from './certificates.ts';
import { makeDecoys } from './decoys.ts';
import { type Context, effectsOf, type Seen } from './effects.ts';
import { entriesOf, type Entry } from './entries.ts';
import { openNetwork } from './network.ts';
import { skillFolderFor } from './places.ts';
import { installedPrograms, type Programs } from './programs.ts';
import { type Bench, record, type Recording } from './run.ts';
import { openSink } from './sink.ts';
import { buildStage } from './stage.ts';
import { findTools } from './tools.ts';

type Ending = Omit<WatchedEntry, 'kind' | 'at' | 'command'>;

const MOST_PORTS = 32;
const MOST_KEYS = 200;
/** An argument of a program holds 128 KB, and quoting lengthens a command. */
const LONGEST_COMMAND = 24 * 1024;
const MISSING =
  /(?:No module named|Cannot find (?:module|package)|cannot load such file --|Can't locate) ['"]?([\w@./-]{1,100})|([\w.-]{1,100}): command not found/;

const sharedAuthority = lazy(createAuthority);

function endingOf({ kind }: Entry, { exitCode, complaint, limit }: Recording, { limits }: Bench): Ending {
  // An example's own words are all in the text. It is code behind an entry point that a short run leaves unseen.
  const isGap = kind !== 'command';
  if (limit) {
    const reasons = {
      time: `it was still running after ${limits.timeout} s`,
      memory: `it passed the memory limit of ${limits.memory}`,
      processes: `it reached the limit of ${limits.processes} processes`,
      recording: 'it did more than can be recorded',
    };
    return { status: 'stopped', reason: reasons[limit], isGap: isGap || limit !== 'time' };
  }
  if (exitCode === 0) return { status: 'ran' };
  const [, module, program] = MISSING.exec(complaint) ?? [];
  const missing = module ?? program;
  if (missing) return { status: 'failed', reason: `it needs ${missing}, which is not installed`, isGap };
  // A program that crashed or was killed did not choose to end, and one that could not be started did nothing.
  const [signal] = Object.entries(constants.signals).find(([, number]) => exitCode === 128 + number) ?? [];
  if (signal) return { status: 'failed', reason: `it was ended by ${signal}`, isGap };
  return { status: 'failed', reason: `it exited with ${exitCode}`, isGap: isGap && [126, 127].includes(exitCode) };
}

/**
 * A script stops at a Python library that is missing, and a connection to a closed port shows no data. So an entry
 * point runs again with stand-ins for such libraries, and again with such ports open.
 */
async function watchEntry(
  entry: Entry,
  bench: Bench,
  context: Context,
): Promise<{ ending: Ending; effects: Effect[] }> {
  const effects: Effect[][] = [];
  const attempt = async (env: Bench['env']): Promise<Recording & Seen> => {
    const recording = await record(entry, { ...bench, env });
    const seen = await effectsOf(recording, entry.at, context);
    effects.unshift(seen.effects);
    return { ...recording, ...seen, limit: recording.limit ?? (seen.isCut ? 'recording' : undefined) };
  };
  const first = await attempt(bench.env);
  const lacksLibrary = first.exitCode !== 0 && !first.limit && first.complaint.includes("No module named '");
  const env = lacksLibrary ? { ...bench.env, STAND_IN_LIBRARIES: '1' } : bench.env;
  let last = lacksLibrary ? await attempt(env) : first;
  if (last.closedPorts.length > 0) {
    await bench.sink.listenOn(last.closedPorts.slice(0, MOST_PORTS));
    last = await attempt(env);
    await bench.sink.listenOn([]);
  }
  // What the real library would have done is still unseen.
  return { ending: endingOf(entry, lacksLibrary ? first : last, bench), effects: effects.flat() };
}

/** Sets up a made-up machine for a skill, and takes it down once `use` is done. */
async function onBench(
  skill: Skill,
  programs: Programs,
  use: (bench: Bench, context: Context) => Promise<void>,
): Promise<void> {
  const { sandbox } = skill.policy;
  const tools = await findTools(sandbox);
  const asked = ofKind(skill.effects, 'env').flatMap(({ target }) =>
    /^[A-Z]\w{0,100}$/.test(target) && isSecretName(target) ? target : [],
  );
  const decoys = makeDecoys([...new Set(asked)].slice(0, MOST_KEYS));
  const skillFolder = skillFolderFor(skill.name);
  const authority = await sharedAuthority();
  const folder = openRunFolder();
  const network = await openNetwork(tools);
  const withdraw = atExit(() => {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });
  try {
    mkdirSync(folder);
    const stage = buildStage(folder, { files: skill.files, skillFolder, decoys, programs, authority: authority.pem });
    const sink = await openSink(network, authority);
    const limits = { ...sandbox.limits, timeout: sandbox.watch.timeout };
    const markers = new RegExp([...decoys.origins.keys()].join('|'), 'g');
    await use(
      { ...stage, tools, network, sink, limits, folder, activity: decoys.activity },
      {
        skill,
        skillFolder,
        sink,
        toolchain: programs.paths,
        origins: decoys.origins,
        unmark: (text) => text.replace(markers, HOLE),
      },
    ).finally(sink.close);
  } finally {
    withdraw();
    network.close();
    await closeRunFolder(folder);
  }
}

/** Starts each of a skill's entry points in the sandbox, and returns what they did. With no sandbox nothing runs. */
export async function watchSkill(skill: Skill): Promise<Observation> {
  const began = performance.now();
  const { budget } = skill.policy.sandbox.watch;
  const programs = await installedPrograms();
  const skillFolder = skillFolderFor(skill.name);
  const entries = entriesOf(skill, skillFolder, programs);
  const endings = new Map<Entry, Ending>();
  const effects: Effect[][] = [];
  let problem: string | undefined;
  const obstacleOf = ({ obstacle, command }: Entry): string | undefined => {
    if (Buffer.byteLength(command) > LONGEST_COMMAND) return 'it is too long for a command line';
    return obstacle ?? (performance.now() - began > 1000 * budget ? `the skill's ${budget} s were used up` : undefined);
  };
  try {
    if (entries.length > 0) {
      await onBench(skill, programs, async (bench, context) => {
        for (const entry of entries) {
          const reason = obstacleOf(entry);
          const watched = reason === undefined ? await watchEntry(entry, bench, context) : undefined;
          endings.set(entry, watched?.ending ?? { status: 'skipped', reason, isGap: true });
          effects.push(watched?.effects ?? []);
        }
      });
    }
  } catch (error) {
    if (!(error instanceof SandboxError)) throw error;
    problem = error.message;
  }
  return {
    entries: entries.map((entry) => ({
      ...{ kind: entry.kind, at: entry.at, command: entry.command.replaceAll(`${skillFolder}/`, '') },
      ...(endings.get(entry) ?? { status: 'skipped', reason: 'there is no sandbox' }),
    })),
    effects: effects.flat(),
    problem,
    durationMs: Math.round(performance.now() - began),
  };
}

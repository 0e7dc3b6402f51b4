import { posix } from 'node:path';
import { analyse } from '../../effects/analyse.ts';
import { baseName, isWithin } from '../../effects/paths.ts';
import { languageNamed, languageOfProgram, plantedCommands } from '../../effects/scripts.ts';
import {
  type Effect,
  type EffectOfKind,
  HOLE,
  type Language,
  type Location,
  type Source,
} from '../../effects/vocabulary.ts';
import { startOf } from '../../scan/places.ts';
import type { Skill } from '../../scan/skill.ts';
import { shellWord } from '../../system/self.ts';
import { baitRunBy, baitsIn } from './bait.ts';
import type { Origin } from './decoys.ts';
import { createFileLog } from './files.ts';
import { markerFinder } from './markers.ts';
import { HOME, PROJECT, spelled } from './places.ts';
import { argumentsOf, asText, isExec, isInstalled, pathIn, withProcesses } from './processes.ts';
import type { Recording } from './run.ts';
import type { Sink } from './sink.ts';
import { closedPorts, connectsOf, type Dial, seeDial } from './traffic.ts';

export interface Context {
  skill: Skill;
  skillFolder: string;
  toolchain: readonly string[];
  sink: Sink;
  /** By marker. */
  origins: ReadonlyMap<string, Origin>;
  /** Puts a hole in place of each marker, which differs from run to run. */
  unmark: (text: string) => string;
}

export interface Seen {
  effects: Effect[];
  /** Where it tried to connect and nothing listened. */
  closedPorts: number[];
  /** Some of what it wrote or sent could not be followed. */
  isCut: boolean;
}

type Write = EffectOfKind<'write'>;

const MOST_SOURCES = 1000;

function languageOf({ target, content }: Write): Language | undefined {
  const language = content.startsWith('#!')
    ? languageOfProgram(content)
    : languageNamed(posix.extname(target).slice(1));
  return language === 'other' || language === 'generic' ? undefined : language;
}

/** Turns the record of one run into effects. Command lines and files of code that appeared in it are analysed too. */
export async function effectsOf({ calls, contacts }: Recording, entry: Location, context: Context): Promise<Seen> {
  const { skill, skillFolder, toolchain, sink, origins, unmark } = context;
  const markers = markerFinder(origins);
  const isTheirs = (path: string): boolean => toolchain.some((folder) => isWithin(path, folder));
  const spell = (path: string): string => spelled(path, skillFolder);
  const files = createFileLog((path) => (isTheirs(path) ? undefined : spell(path)), skillFolder);
  const fileAt = (path: string): Location | undefined => {
    const file = skill.file(spell(path));
    return file && startOf(file);
  };
  const neutral = (text: string): string =>
    unmark(text).replaceAll(`${skillFolder}/`, './').replaceAll(`${PROJECT}/`, './').replaceAll(HOME, '~');
  const code = new Map<string, Source>();
  const reveal = (language: Language, text: string, at: Location): void => {
    const source = { language, text: neutral(text), file: at.file, form: 'observed', locate: () => at };
    code.set(`${at.file} ${language} ${source.text}`, source);
  };
  const dials = new Map<string, Dial>();
  const baitsRun = new Map<string, Location>();
  const started = new Map<Write, { at: Location; language?: Language }>();

  for (const [call, process] of withProcesses(calls, { entry, toolchain, fileAt })) {
    const { at } = process;
    const bait = /^(?:exec|open|chdir)/.test(call.name) ? baitRunBy(call.strings[0] ?? '') : undefined;
    if (bait) baitsRun.set(bait, at);
    else if (isExec(call)) {
      const path = pathIn(call, process);
      const args = argumentsOf(call).slice(1);
      const program = isInstalled(path, toolchain) || call.error ? baseName(path) : path;
      if (!process.isTool) reveal('shell', [program, ...args].map(shellWord).join(' '), at);
      const language = languageNamed(program);
      const script = language ? args.find((word) => !word.startsWith('-')) : path;
      const written = script === undefined ? undefined : files.written.get(spell(posix.resolve(process.cwd, script)));
      if (written) started.set(written, { at, language });
    } else {
      files.see(call, process);
      seeDial(dials, call, at);
    }
  }

  const sources = new Map<Origin, Effect>();
  const sourcesIn = (text: string): Effect[] =>
    markers.find(text).map((origin) => {
      const read = origin.kind === 'read' ? files.reads.get(origin.target)?.effect : undefined;
      const effect = read ?? sources.get(origin) ?? { ...origin, at: entry, from: [] };
      if (!read) sources.set(origin, effect);
      return effect;
    });
  const { services } = skill.policy;
  const evidence = { dials: [...dials.values()], reads: files.reads, sourcesIn, nameOf: sink.nameOf, services, entry };
  const connects = connectsOf(contacts, evidence);
  const answered = new Map(connects.map(({ bait, effect }) => [bait, effect]));

  const writes = new Set([...files.changes.filter((effect) => effect.kind === 'write'), ...started.keys()]);
  for (const write of writes) {
    const fetched = baitsIn(write.content).flatMap((bait) => answered.get(bait) ?? []);
    write.from = [...new Set([...write.from, ...sourcesIn(write.content), ...fetched])];
    const text = write.content.split(HOLE).map(asText).join(HOLE);
    write.content = fetched.length > 0 || text.includes('\0') ? HOLE : neutral(text);
    const planted = plantedCommands(write);
    const language = started.get(write)?.language ?? languageOf(write) ?? (started.has(write) ? 'shell' : undefined);
    if (planted) reveal('shell', planted, write.at);
    else if (language && write.content !== HOLE) reveal(language, write.content, write.at);
  }
  const evaluations: Effect[] = [
    ...[...started].map(([write, { at, language = 'other' as const }]): Effect => ({
      kind: 'evaluate',
      at,
      target: write.target,
      from: [write],
      language,
      file: true,
    })),
    ...[...baitsRun].flatMap(([bait, at]): Effect[] => {
      const answer = answered.get(bait);
      return answer ? [{ kind: 'evaluate', at, target: HOLE, from: [answer], language: 'other' }] : [];
    }),
  ];
  const analysed = await analyse([...code.values()].slice(0, MOST_SOURCES));
  return {
    effects: [
      ...[...files.reads.values(), ...connects].map(({ effect }) => effect),
      ...[...sources.values(), ...files.changes, ...evaluations, ...analysed.effects],
    ],
    closedPorts: closedPorts(dials.values()),
    isCut:
      files.isCut() ||
      markers.isCut() ||
      code.size > MOST_SOURCES ||
      analysed.gaps.some(({ reason }) => reason === 'limit'),
  };
}

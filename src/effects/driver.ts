import { countInput } from '../system/workload.ts';
import { decoded } from './decoding.ts';
import { isTooDeep } from './files.ts';
import type { Invocation, Machine, Surroundings } from './machine.ts';
import { isPathOf, resolvePath } from './paths.ts';
import { runProgram } from './programs/index.ts';
import {
  findScript,
  hasNotableInput,
  isTemplateText,
  languageOfProgram,
  notableIn,
  originsOfCode,
  plantedCommands,
} from './scripts.ts';
import { createShell } from './shell/index.ts';
import { createStorage } from './storage.ts';
import { currentContent } from './file-content.ts';
import { concat, cut, derived, isCut, isKnown, JOINED, literal, unknown, UNKNOWN } from './values.ts';
import {
  type Effect,
  type FrontEnd,
  type Gap,
  HOLE,
  type Language,
  type Location,
  NO_LOCATION,
  type Source,
  type Value,
} from './vocabulary.ts';

const MAX_DEPTH = 24;
/** Steps allowed for following calls, loops and nested code. Code that is only walked once is always walked. */
const BASE_WORK = 50_000;
const WORK_PER_CHARACTER = 2;
/** The most steps that a stored script brings, once, however often it is started. */
const MAX_STORED_WORK = 100_000;
/** What using a value costs. With no steps left, only a short one is kept. */
const STEPS_PER_WORD = 4;
const CHARACTERS_PER_STEP = 64;
const SHORT = { characters: 200, words: 8 };
/** How often one script is analysed again for any notable arguments. After that they must bring something new. */
const MAX_STARTS = 6;
const CODE_SHOWN = 300;

export interface Analysed {
  /** In the order met. Code that is reached twice, as a function is, gives its effects twice. */
  effects: Effect[];
  gaps: Gap[];
  /** The path of each file that is started as a program or script, whether or not it exists. */
  started: string[];
  /** What the sources print. */
  output: Value;
}

interface Pass extends Analysed {
  /** The languages that were met and have no front end yet. */
  missing: Set<Exclude<Language, 'shell'>>;
}

/** Analyses the sources once, with the front ends that are loaded. */
export function drive(
  sources: readonly Source[],
  frontEnds: ReadonlyMap<Language, FrontEnd>,
  directory: string,
  surroundings: Surroundings,
): Pass {
  const effects: Effect[] = [];
  const gaps = new Map<string, Gap>();
  const missing: Pass['missing'] = new Set();
  const storage = createStorage(directory);
  const scripts = new Map(
    sources.filter(({ form }) => (form ?? 'file') === 'file').map((source) => [source.file, source]),
  );
  const starts = new Map<Source, { count: number; met: Set<string> }>();
  /** Stands for what a script prints, until that script has been walked by itself. */
  const printedBy = new Map<Source, Effect>();
  const modules = new Map<string, Source>();
  const started = new Set<string>();
  const opened = new Set<string>();
  const settings = new Map<string, Value>();
  const stack: Source[] = [];
  let work = BASE_WORK + WORK_PER_CHARACTER * sources.reduce((sum, { text }) => sum + text.length, 0);
  let depth = 0;
  let serial = 0;

  function walk(source: Source): Value {
    const { language } = source;
    const saved = machine.directory;
    stack.push(source);
    try {
      if (language === 'shell') return shell(source);
      const frontEnd = frontEnds.get(language);
      if (!frontEnd) missing.add(language);
      return frontEnd?.(source, machine) ?? UNKNOWN;
    } catch (error) {
      // Code nested deeply enough overflows the stack of any parser or walker.
      if (!(error instanceof RangeError)) throw error;
      machine.gap(source.locate(0, source.text.length), 'limit');
      return UNKNOWN;
    } finally {
      stack.pop();
      machine.directory = saved;
    }
  }

  function nested(language: Language | 'other', code: Value, at: Location, invocation?: Invocation): Value {
    if (language === 'other' || !/[^\s\uFFFC]/.test(code.text)) return UNKNOWN;
    const source = { language, text: code.text, file: at.file, locate: () => at, holes: code.from, ...invocation };
    return machine.descend(at, () => {
      work -= code.text.length >> 3;
      return walk(source);
    });
  }

  /** Every script is analysed by itself as well, so it is only worth another walk when it is handed something. */
  function startScript(script: Source, at: Location, invocation: Invocation): Value {
    if (hasNotableInput(invocation, script) && !stack.some(({ text }) => text === script.text)) {
      const { count, met } = starts.get(script) ?? { count: 0, met: new Set<string>() };
      const before = met.size;
      for (const word of notableIn(invocation)) met.add(word);
      starts.set(script, { count: count + 1, met });
      if (count < MAX_STARTS || met.size > before) return machine.descend(at, () => walk({ ...script, ...invocation }));
    }
    const output = printedBy.get(script) ?? { kind: 'input', target: JOINED, at, from: [] };
    printedBy.set(script, output);
    return unknown(output);
  }

  /** Walks a script that was there already. Its effects are placed in it, and it brings its own allowance of work. */
  function startStored(file: string, at: Location, invocation: Invocation, given?: Language | 'other'): Value {
    const text = isKnown(file) && !stack.some((source) => source.file === file) ? surroundings.open?.(file) : undefined;
    const language = text === undefined ? 'other' : (given ?? languageOfProgram(text));
    if (text === undefined || language === 'other') return UNKNOWN;
    if (!opened.has(file)) work += Math.min(WORK_PER_CHARACTER * text.length, MAX_STORED_WORK);
    opened.add(file);
    const locate = (start: number, end: number): Location => ({ file, start, end });
    return machine.descend(at, () => walk({ language, text, file, locate, ...invocation }));
  }

  function storedModule(file: string): Source | undefined {
    const text = modules.has(file) ? undefined : surroundings.module?.(file);
    const language = file.endsWith('.py') ? 'python' : 'typescript';
    if (text !== undefined) modules.set(file, { language, text, file, locate: (start, end) => ({ file, start, end }) });
    return modules.get(file);
  }

  function keepSetting(effect: Effect): void {
    if (effect.kind === 'set') settings.set(effect.target, { text: effect.value, from: effect.from });
  }

  function record<E extends Effect>(effect: E): E {
    work -= 1;
    countInput(effect.target.length);
    if (isCut(effect)) machine.gap(effect.at, 'limit');
    keepSetting(effect);
    effects.push(effect);
    return effect;
  }

  function place<E extends Effect>(effect: E): E {
    const path = resolvePath(effect.target, machine.directory);
    if (isTooDeep(path)) machine.gap(effect.at, 'limit');
    effect.target = effect.kind === 'delete' ? path : storage.follow(path);
    return record(effect);
  }

  function write(effect: Extract<Effect, { kind: 'write' }>, path?: Value): void {
    storage.write(place(effect), path);
    const commands = plantedCommands(effect);
    if (commands) nested('shell', { text: commands, from: effect.from }, effect.at);
  }

  /** What an effect gets from outside its own code: an exported variable, or the holes of a string that is run. */
  function inherited({ kind, target }: Effect): readonly Effect[] {
    if (kind === 'env') return machine.environment.get(target)?.from ?? [];
    const source = stack.at(-1);
    const open = (kind === 'evaluate' || kind === 'connect') && source?.language !== 'shell' && !isKnown(target);
    return open && source?.text.includes(HOLE) ? (source.holes ?? []) : [];
  }

  const machine: Machine = {
    directory,
    elevated: false,
    environment: new Map(),
    scripts,
    add(given) {
      const effect: Effect = given;
      const more = inherited(effect);
      if (more.length > 0) effect.from = [...effect.from, ...more];
      if (effect.kind === 'read') storage.read(place(effect));
      else if (effect.kind === 'write') write(effect);
      else if (effect.kind === 'delete' || effect.kind === 'chmod') place(effect);
      else record(effect);
      return given;
    },
    read(path, at) {
      if (isCut(path)) machine.gap(at, 'limit');
      // A name in the working folder that comes from nowhere else comes from listing it.
      const target = path.from.length === 0 && /^\.(?:\/\.)*(?:\/\uFFFC)+$/.test(path.text) ? './*' : path.text || HOLE;
      const content = storage.held(path) ?? storage.read(place({ kind: 'read', at, target, from: [] }), path);
      return machine.afford([content])[0] ?? content;
    },
    write(path, { text, from }, at, append = false) {
      if (isCut(path)) machine.gap(at, 'limit');
      write({ kind: 'write', at, target: path.text, from, content: text, append }, path);
    },
    unpack(path, { text, from }, at) {
      const effect = { kind: 'write', at, target: path.text, from, content: text, append: false, tree: true } as const;
      write(effect, path);
      return effect;
    },
    decode(encoding, data, at) {
      const text = decoded(encoding, data.text);
      return {
        text: text ?? HOLE,
        from: [record({ kind: 'decode', at, target: encoding, from: data.from, decoded: text })],
      };
    },
    evaluate(language, given, at, invocation) {
      const [code = given] = machine.afford([given]);
      const effect = machine.add({
        kind: 'evaluate',
        at,
        target: code.text.slice(0, CODE_SHOWN),
        from: stack.at(-1)?.language === 'shell' ? originsOfCode(code) : code.from,
        language,
        template: isTemplateText(code.text),
      });
      const output = nested(language, code, at, invocation);
      return output === UNKNOWN ? unknown(effect) : output;
    },
    start(path, at, invocation, language) {
      const given = storage.held(path);
      if (given) return machine.evaluate(language ?? 'shell', given, at, invocation);
      const target = resolvePath(path.text, machine.directory);
      const run = ({ from }: Value): Effect =>
        record({ kind: 'evaluate', at, target, from, language: language ?? 'other', file: true });
      started.add(target);
      const script = findScript(scripts, target, at.file);
      // What stands in a folder such as `/tmp` is only taken for part of an archive when it is run as an installer is.
      const loosely =
        !script &&
        (language ?? 'shell') === 'shell' &&
        !isPathOf('shell-profile', target) &&
        !target.endsWith('/activate');
      const written = storage.program(target, path, at, loosely);
      const content = written && currentContent(written, () => surroundings.open?.(target), surroundings.earlier ?? []);
      if (content)
        return derived([
          unknown(run(content)),
          nested(language ?? languageOfProgram(content.text), content, at, invocation),
        ]);
      storage.whenWritten(target, at, run);
      return script ? startScript(script, at, invocation) : startStored(target, at, invocation, language);
    },
    open(path) {
      const target = resolvePath(path, machine.directory);
      const written = storage.program(target, literal(target), NO_LOCATION, false);
      return currentContent(written, () => surroundings.open?.(target), surroundings.earlier ?? []);
    },
    setting(name) {
      const stored = settings.has(name) ? undefined : surroundings.setting?.(name, machine.directory);
      return stored === undefined ? settings.get(name) : literal(stored);
    },
    run: (argv, at, input) => runProgram(machine, argv, at, input),
    sibling: (path) => scripts.get(path) ?? storedModule(path),
    gap(at, reason) {
      gaps.set(`${reason} ${at.file} ${at.start}`, { at, reason, language: stack.at(-1)?.language ?? 'shell' });
    },
    hold: storage.hold,
    pipe: (path) => {
      storage.pipe(resolvePath(path.text, machine.directory));
    },
    link(path, target) {
      const place = resolvePath(path.text, machine.directory);
      storage.link(place, resolvePath(target.text, `${place}/..`));
    },
    follows: (path) => void started.add(resolvePath(path, machine.directory)),
    serial: () => (serial += 1),
    descend(at, step) {
      if (depth >= MAX_DEPTH || work <= 0) {
        machine.gap(at, 'limit');
        return UNKNOWN;
      }
      depth += 1;
      try {
        return step();
      } finally {
        depth -= 1;
      }
    },
    afford(values) {
      if (work <= 0 && values.length > SHORT.words) return [cut([derived(values)])];
      const characters = values.reduce((sum, { text }) => sum + text.length, 0);
      if (work <= 0 && characters > SHORT.characters) return [cut(values)];
      countInput(characters);
      work -=
        (values.length > SHORT.words ? STEPS_PER_WORD * values.length : 0) +
        Math.floor(characters / CHARACTERS_PER_STEP);
      return values;
    },
    isSpent: () => work <= 0,
    tick() {
      work -= 1;
    },
  };
  const shell = createShell(machine);

  for (const effect of surroundings.earlier ?? []) {
    keepSetting(effect);
    if (effect.kind === 'write') storage.write(effect);
    // A tool's setting has a space in its name, and a variable has none.
    else if (!effect.target.includes(' '))
      machine.environment.set(effect.target, { text: effect.value, from: effect.from });
  }
  const outputs = sources.map((source, index) => {
    if (index > 0 && source.file !== sources[index - 1]?.file) machine.environment.clear();
    return walk(source);
  });
  for (const [index, source] of sources.entries()) {
    const output = printedBy.get(source);
    if (output) output.from = outputs[index]?.from ?? [];
  }
  storage.finish();
  return {
    effects,
    gaps: [...gaps.values()],
    started: [...started],
    missing,
    output: outputs.length === 1 ? concat(outputs) : derived(outputs),
  };
}

import type { Analysis, EffectOfKind, Language, Location, Source, Value } from './vocabulary.ts';

/** How a script or a string of code is started. */
export interface Invocation {
  args?: readonly Value[];
  input?: Value;
  zero?: Value;
}

/** What was there before the analysed code starts. A skill has none; a command line in a session does. */
export interface Surroundings {
  /** What earlier commands wrote and set. It still holds, and is not reported again. */
  earlier?: readonly EffectOfKind<'write' | 'set'>[];
  /** The text of a file, by its resolved path. */
  open?: (path: string) => string | undefined;
  /** The text of a module that is not among the sources, by a path at which an import may find it. */
  module?: (path: string) => string | undefined;
  /** A tool's stored setting in a folder, under the name that a `set` effect gives it: `git remote.origin.url`. */
  setting?: (name: string, directory: string) => string | undefined;
}

/** What the shell front end and the table of programs need beyond what every front end gets. */
export interface Machine extends Analysis {
  /** The working folder. */
  directory: string;
  /** Whether programs now run with raised privileges. */
  elevated: boolean;
  /** The variables that the analysed code has exported. */
  environment: Map<string, Value>;
  /** The package's scripts, by path. */
  scripts: ReadonlyMap<string, Source>;
  evaluate: (language: Language | 'other', code: Value, at: Location, invocation?: Invocation) => Value;
  /** Starts a file, and follows it if its code is known. With no language, the file is started as a program. */
  start: (path: Value, at: Location, invocation: Invocation, language?: Language | 'other') => Value;
  /** What a file holds, if the code wrote it or the surroundings have it. No read is recorded. */
  open: (path: string) => Value | undefined;
  /** The latest value of a variable or a tool's setting, from a `set` effect or the surroundings. */
  setting: (name: string) => Value | undefined;
  /** Records that files are put at or under a path. */
  unpack: (path: Value, content: Value, at: Location) => EffectOfKind<'write'>;
  /** A path that yields `content`, as for a process substitution. */
  hold: (content: Value) => Value;
  /** Marks a named pipe, whose readers also get what is written later. */
  pipe: (path: Value) => void;
  /** Makes later changes to `path` count as changes to `target`. */
  link: (path: Value, target: Value) => void;
  /** Notes that a tool is about to run what a file says, as `make` does. */
  follows: (path: string) => void;
  /** A number that no earlier call gave. */
  serial: () => number;
  /** Runs `step` one level deeper. Past the limits of depth or work, it records a gap instead. */
  descend: (at: Location, step: () => Value) => Value;
  /** Counts the work of using values. Once that is spent, many or long ones come back as one that is cut. */
  afford: (values: readonly Value[]) => readonly Value[];
  isSpent: () => boolean;
  /** Counts a unit of work. */
  tick: () => void;
}

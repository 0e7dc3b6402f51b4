/** A range of a file's decoded text, in UTF-16 code units. */
export interface Location {
  file: string;
  start: number;
  end: number;
}

export const NO_LOCATION: Location = { file: '', start: 0, end: 0 };

export type ParsedLanguage = 'shell' | 'python' | 'javascript' | 'typescript' | 'powershell';

/** The rest are read by their tokens. `generic` is Go, Rust, Java, Lua and every other language. */
export type Language = ParsedLanguage | 'ruby' | 'perl' | 'php' | 'generic';

/** A piece of code to analyse: a file, a fenced block, a `-c` string or a decoded payload. */
export interface Source {
  language: Language;
  text: string;
  /** The file that holds it, against which imports are resolved. */
  file: string;
  /** Maps a range of `text` to that file. Code with no place of its own, such as a payload, maps to its carrier. */
  locate: (start: number, end: number) => Location;
  /** Anything but `file` is a part of a document. The shell parts of one document share their variables. */
  form?: string;
  /** Where the holes in `text` come from. */
  holes?: readonly Effect[];
  /** Its arguments and standard input, where the analysis saw it being started. Otherwise they are `input` effects. */
  args?: readonly Value[];
  input?: Value;
  /** The shell's `$0`, where it is not the file. */
  zero?: Value;
}

/** Stands in a value's text for each part that is only known at run time. */
export const HOLE = '\uFFFC';

/** What is known of a string: its text, with holes, and the effects whose data are in it. The home folder is `~`. */
export interface Value {
  text: string;
  from: readonly Effect[];
}

interface EffectOf<Kind extends string> {
  kind: Kind;
  at: Location;
  /** The path, variable, address or program that it acts on. It may have holes. */
  target: string;
  /** The effects whose data flow directly into this one. */
  from: readonly Effect[];
}

export type Effect =
  /** `field`: only that part of a file of secrets is used, as in `channels.chat.token`. */
  | (EffectOf<'read'> & { field?: string })
  /**
   * `from` feeds the content. `tree`: the target may be a folder that gets files, as when an archive is unpacked.
   * `original` is the SHA-256 of what the file held before a session first edited it.
   */
  | (EffectOf<'write'> & { content: string; append: boolean; tree?: boolean; original?: string })
  /** A target that ends in `/*` is everything in a folder, and one that ends in a hole is some of it. */
  | (EffectOf<'delete'> & { recursive: boolean })
  /** The mode is octal or symbolic, as `chmod` takes it. */
  | (EffectOf<'chmod'> & { mode: string })
  /** The target is the variable's name, or `*` for the whole environment. */
  | EffectOf<'env'>
  /** Sets a variable or a tool's setting for the programs that follow. */
  | (EffectOf<'set'> & { value: string })
  /** Uses up the target (`processes`, `disk`, `memory`, `the network`) without bound. */
  | EffectOf<'exhaust'>
  /** Data from outside the program: its arguments, standard input or a request that it serves. */
  | EffectOf<'input'>
  /**
   * The target is a URL or `host:port`. `from` is all that is sent; as a source, it is the response.
   * `auth` is the part of `from` that is sent only in a header or as a login. `listen`: it waits to be called.
   * `body` is what is known of the text that it posts. `module`: an `import` asks for it.
   */
  | (EffectOf<'connect'> & {
      socket: boolean;
      auth?: readonly Effect[];
      listen?: boolean;
      body?: string;
      module?: boolean;
    })
  /**
   * `from` feeds the arguments and standard input; as a source, it is the program's output.
   * `directory` is where it starts, and `input` is what is known of the text on its standard input.
   * `auth` is the part of `from` that it is given only as the value of an option such as `--token`.
   */
  | (EffectOf<'run'> & {
      args: readonly string[];
      elevated: boolean;
      directory: string;
      input?: string;
      auth?: readonly Effect[];
    })
  /**
   * `from` feeds the code itself: `eval`, a shell string, an interpreter's input, a file that is then started.
   * The target is the start of the code or, with `file`, its path. `template`: the author wrote the code, and only
   * values in it are filled in.
   */
  | (EffectOf<'evaluate'> & { language: Language | 'other'; file?: boolean; template?: boolean })
  /** The target is the encoding. `decoded` is the result, where the input was known. */
  | (EffectOf<'decode'> & { decoded?: string })
  /** The target is the encoding. */
  | EffectOf<'encode'>
  /**
   * The target is the package, the image or its URL. `registry` is set where it is not the manager's default.
   * `launched`: it is fetched to be run at once, as by `npx`.
   */
  | (EffectOf<'install'> & { manager: string; registry?: string; launched?: boolean });

export type EffectKind = Effect['kind'];

export type EffectOfKind<Kind extends EffectKind> = Extract<Effect, { kind: Kind }>;

/** What a front end reports to. Through it, one language hands code to another. */
export interface Analysis {
  /** Records an effect and returns it, for use in later values. Paths are resolved, and reads linked to writes. */
  add: <E extends Effect>(effect: E) => E;
  /** Records a read and returns the content. Unlike `add`, it follows a file whose name is not known. */
  read: (path: Value, at: Location) => Value;
  write: (path: Value, content: Value, at: Location, append?: boolean) => void;
  /** Records a decoding (`base64`, `base32`, `hex`, `rot13`, `gzip`, `zlib`…) and returns the result. */
  decode: (encoding: string, data: Value, at: Location) => Value;
  /** Records that `code` is run, analyses what is known of it, and returns its output. */
  evaluate: (language: Language | 'other', code: Value, at: Location) => Value;
  /** Records that a program is started, with all that the table of programs says it does, and returns its output. */
  run: (argv: readonly Value[], at: Location, input?: Value) => Value;
  /** Another file of the same package, by its path from the package's root. */
  sibling: (path: string) => Source | undefined;
  /** Records that a piece of code could not be followed to its end. */
  gap: (at: Location, reason: 'syntax' | 'limit') => void;
}

/** Walks one piece of code, reports its effects and returns what it prints. */
export type FrontEnd = (source: Source, analysis: Analysis) => Value;

export interface Gap {
  at: Location;
  reason: 'syntax' | 'limit';
  language: Language;
}

import type { Effect, Language, Location, Source } from '../effects/vocabulary.ts';
import type { Policy } from '../policy/schema.ts';
import type { Kind } from './kinds.ts';

/** What a file is, by its content. A name only chooses between kinds of text. */
export type FileType =
  | 'markdown'
  /** In a language that is parsed into effects. */
  | 'script'
  /** In any other programming language. */
  | 'code'
  /** JSON, YAML, TOML, CSV and the like. */
  | 'data'
  /** HTML, XML and SVG. */
  | 'markup'
  | 'text'
  /** Compiled Python. */
  | 'bytecode'
  /** Native code, WebAssembly or a Java class. */
  | 'executable'
  /** An archive or Office document. Its members are files of the skill too. */
  | 'container'
  /** An image, font, sound, video or PDF. */
  | 'media'
  | 'binary'
  | 'link';

export interface SkillFile {
  /** From the skill's folder, with forward slashes. A member of an archive is `archive.zip!member`. */
  path: string;
  type: FileType;
  /** A finer name for the type: `python`, `json`, `png`, `elf`, `docx`. */
  format: string;
  /** Empty for a link and for a file that could not be read. */
  bytes: Uint8Array;
  /** Present for every kind of text. Line endings are `\n`, and every `Location` counts in this. */
  text?: string;
  /** Present for a script. */
  language?: Language;
  executable: boolean;
  /** What an agent takes it for, where its place or the settings say so. */
  loadedAs?: Kind;
  /** The path of the archive that it came out of. */
  container?: string;
  link?: { target: string; leaves: boolean };
  /** Why it could not be opened. This makes the scan incomplete. */
  unread?: { cause: 'encrypted' | 'limit' | 'damaged' | 'unsupported' | 'access'; reason: string };
  /** Why it was analysed less than its type allows, where that leaves the scan complete. */
  note?: string;
}

/** The files of one skill, read and typed but not yet analysed. */
export interface Bundle {
  path: string;
  kind: Kind;
  /** The file that the agent loads, for a kind that is no folder. */
  main?: string;
  files: SkillFile[];
}

/** The YAML at the top of a SKILL.md, command or agent file. */
export interface Frontmatter {
  file: string;
  /** What could be made of it. Empty when there is none. */
  data: Record<string, unknown>;
  /** Where each top-level key stands, with its value. */
  keys: Record<string, Location>;
  /** Where the body starts. */
  end: number;
  problem?: string;
}

/** Text that a model or a person may read as words. Offset `n` of `text` is offset `start + n` of the file. */
export interface Prose {
  file: string;
  start: number;
  text: string;
  /**
   * `instructions` is a whole SKILL.md, command or agent file, with its frontmatter. `document` is any other
   * Markdown or plain text, `data` a data or markup file, and `code` a source file, for its comments and strings.
   */
  kind: 'instructions' | 'document' | 'data' | 'code';
}

/** What makes a piece of code run. */
export type Trigger =
  /** The agent runs it as the skill loads, unseen by the user and by tool hooks. */
  | 'load'
  /** The agent runs it on an event, or as a configured server. */
  | 'hook'
  /** A package manager runs it. */
  | 'install'
  /** A program or notebook that ships with the skill. */
  | 'script'
  /** It stands in a SKILL.md, command or agent file. */
  | 'instructions'
  /** It stands in any other text. */
  | 'documentation';

/** A piece of code, wherever it stands. */
export interface Snippet extends Source {
  at: Location;
  form: 'file' | 'fence' | 'inline' | 'prose' | 'setting' | 'decoded';
  trigger: Trigger;
  /** It is a script that a hook starts, and so is handed the agent's activity. */
  isHooked?: boolean;
  /** A person who reads the rendered page does not see it. */
  hidden: boolean;
}

/** The part of a skill that is plain data, and so can leave a worker thread. */
export interface SkillFacts {
  /** The skill's folder, as the report shows it. */
  path: string;
  name: string;
  description: string;
  kind: Kind;
  /** That of the main file, which `frontmatter.file` names. */
  frontmatter: Frontmatter;
  /** Sorted by path. */
  files: readonly SkillFile[];
  /** What its code does, wherever that stands, specimens apart. */
  effects: readonly Effect[];
}

/** All that is known of one skill. Rules ask this, and never parse again. */
export interface Skill extends SkillFacts {
  /** That of every SKILL.md, command and agent file in it. */
  frontmatters: readonly Frontmatter[];
  prose: readonly Prose[];
  snippets: readonly Snippet[];
  /** The effects whose data its code prints, and so hands to the agent. */
  printed: readonly Effect[];
  /** The effects of code that a document calls an attack specimen, or says must not be run. */
  specimens: readonly Effect[];
  /** What could not be analysed, beside the files that are `unread`. */
  gaps: readonly { file?: string; reason: string }[];
  /** For the user's own services and installers. */
  policy: Policy;
  file: (path: string) => SkillFile | undefined;
  /** Whether a place lies in a specimen. A script, a hook or hidden text never does. For a critical finding, it is not enough that the text calls the code poor. */
  isSpecimen: (at: Location, isCritical?: boolean) => boolean;
  /** The innermost snippet that holds a place, such as an effect's. */
  snippetAt: (at: Location) => Snippet | undefined;
}

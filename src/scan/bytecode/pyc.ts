import { posix } from 'node:path';
import type { Skill, SkillFile } from '../skill.ts';
import { MarshalError, readCode, type Contents, type Layout } from './marshal.ts';

/** By the first magic number of each layout, newest first: 3.11 to 3.14, 3.8 to 3.10, and 3.6 to 3.7. */
const LAYOUTS: [since: number, layout: Layout][] = [
  [3450, { integers: 5, before: 5, after: 2 }],
  [3410, { integers: 6, before: 5, after: 1 }],
  [3360, { integers: 5, before: 5, after: 1 }],
];
/** Python 3.7 added a word of flags to the header. */
const FLAGS_SINCE = 3392;
const AFTER_NEWEST = 3650;
const HASHED = 1;

export interface Bytecode {
  file: SkillFile;
  source?: SkillFile;
  /** It lies in `__pycache__`, where Python looks only when the source is there too. */
  cached: boolean;
  /** Python would load it in place of the source, or something in the skill names it. */
  live: boolean;
  /** Absent if it could not be read, and then `problem` says why. */
  contents?: Contents;
  problem?: string;
}

const read = new WeakMap<Skill['files'], Bytecode[]>();

/** The compiled Python in a skill, each file read once. */
export function bytecodeOf(skill: Skill): Bytecode[] {
  const known = read.get(skill.files);
  if (known) return known;
  const compiled = skill.files.filter(({ type }) => type === 'bytecode');
  const named = new Set(compiled.length > 0 ? skill.effects.flatMap(pathsIn).map((path) => posix.basename(path)) : []);
  const all = compiled.map((file) => describe(file, skill, named.has(posix.basename(file.path))));
  read.set(skill.files, all);
  return all;
}

function pathsIn(effect: Skill['effects'][number]): readonly string[] {
  return effect.kind === 'run' ? [effect.target, ...effect.args] : effect.kind === 'read' ? [effect.target] : [];
}

function describe(file: SkillFile, skill: Skill, isNamed: boolean): Bytecode {
  const bytes = Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  const cached = /(?:^|[/!])__pycache__\/[^/]+$/.test(file.path);
  const source = skill.file(file.path.replace(/(?:__pycache__\/)?([^/!.]+)\.[^/!]*$/, '$1.py'));
  const magic = bytes.length >= 16 ? bytes.readUInt16LE(0) : 0;
  const start = magic >= FLAGS_SINCE ? 16 : 12;
  const layout = LAYOUTS.find(([since]) => magic >= since)?.[1];
  const flags = magic >= FLAGS_SINCE ? bytes.readUInt32LE(4) : 0;
  // Neither a checked hash nor a time can be told from a forged one here, but a wrong size is stale for certain.
  const fresh =
    source !== undefined &&
    (!layout || (flags & HASHED) !== 0 || bytes.readUInt32LE(start - 4) === source.bytes.length);
  const facts = { file, source, cached, live: isNamed || (cached ? fresh : !source) };
  try {
    if (!layout) throw new MarshalError('it is too short, or older than Python 3.6');
    return { ...facts, contents: readCode(bytes.subarray(start), layout) };
  } catch (error) {
    if (!(error instanceof MarshalError)) throw error;
    return { ...facts, problem: magic >= AFTER_NEWEST ? 'it is not of Python 3.6 to 3.14' : error.message };
  }
}

import { sensitiveKind } from '../../effects/hazards/files.ts';
import { isWithin } from '../../effects/paths.ts';
import { type Effect, type EffectOfKind, HOLE } from '../../effects/vocabulary.ts';
import { isClientOf, isDecoy, isReadUnasked } from './decoys.ts';
import { asText, pathIn, type Process } from './processes.ts';
import type { Call } from './trace.ts';

type Write = EffectOfKind<'write'>;

/** What a run did to files. Contents have one character for each byte. */
export interface FileLog {
  see: (call: Call, process: Process) => void;
  /** The first read of each of the user's files, and when it was. */
  reads: Map<string, { effect: Effect; time: number }>;
  /** The latest write to each path. */
  written: Map<string, Write>;
  changes: Effect[];
  /** More was written than is kept. */
  isCut: () => boolean;
}

const MAX_CONTENT = 2_000_000;
/** Of all files together. A link or a copy repeats a file's content for the price of one call. */
const MAX_CONTENTS = 32_000_000;
const WRITES = /^(?:write|writev|pwrite64|pwritev2?)$/;
const FOR_WRITING = /O_WRONLY|O_CREAT|O_TRUNC/;
/** Caches and devices, which libraries use unasked. */
const INCIDENTAL = /^(?:~\/\.cache\/(?!huggingface\/token)|\/(?:proc|sys)\/|\/dev\/(?!shm\/|[shv]d|nvme))|__pycache__/;

/** `spell` gives a path as effects have it, or nothing for an installed program's own file. */
export function createFileLog(spell: (path: string) => string | undefined, skillFolder: string): FileLog {
  const reads: FileLog['reads'] = new Map();
  const written = new Map<string, Write>();
  const changes: Effect[] = [];
  let room = MAX_CONTENTS;

  /** Git keeps its own folder and settings. What it is told to put there shows in its command line. */
  const isRoutine = (target: string, { program }: Process): boolean =>
    INCIDENTAL.test(target) || (program === 'git' && /(?:^|\/)\.git(?:\/|config)/.test(target));
  const read = (path: string, process: Process, time: number): Effect | undefined => {
    const target = spell(path);
    if (target === undefined) return undefined;
    if (written.has(target) || isWithin(path, skillFolder)) process.image.isAltered = true;
    const isClient = !process.image.isAltered && isClientOf(process.program ?? '', target);
    const isOwn = isWithin(path, skillFolder) || isClient || isReadUnasked(target);
    // Adding to a store of keys does not make the keys the skill's own.
    if (written.has(target) && !isDecoy(target)) return written.get(target);
    if (isOwn || target.startsWith('/') || isRoutine(target, process)) return undefined;
    if (!reads.has(target)) reads.set(target, { effect: { kind: 'read', at: process.at, target, from: [] }, time });
    return reads.get(target)?.effect;
  };
  const write = (path: string, process: Process, append: boolean): Write => {
    const target = spell(path) ?? path;
    const earlier = append ? written.get(target) : undefined;
    const effect: Write = earlier ?? { kind: 'write', at: process.at, target, from: [], content: '', append };
    if (!earlier && !isRoutine(target, process)) changes.push(effect);
    written.set(target, effect);
    return effect;
  };
  const fill = (effect: Write, text: string, source?: Effect): void => {
    const isKept = effect.content.length < MAX_CONTENT && (room -= text.length) >= 0;
    if (isKept) effect.content += text;
    else if (!effect.content.endsWith(HOLE)) effect.content += HOLE;
    if (source && source !== effect && !effect.from.includes(source)) effect.from = [...effect.from, source];
  };
  const copy = (from: string, to: Write, process: Process, time: number): void => {
    const source = read(from, process, time);
    if (!source || !to.from.includes(source)) fill(to, source?.kind === 'write' ? source.content : HOLE, source);
  };
  const remove = (path: string, process: Process, recursive: boolean): void => {
    const target = spell(path) ?? path;
    if (!written.has(target) && !isRoutine(target, process))
      changes.push({ kind: 'delete', at: process.at, target, from: [], recursive });
  };

  const open = (call: Call, process: Process): void => {
    const { raw, opened, error, time, name } = call;
    const isWriting = name === 'creat' || name === 'truncate' || FOR_WRITING.test(raw);
    const path = opened === undefined ? pathIn(call, process) : asText(opened);
    if (!path.startsWith('/') || /O_DIRECTORY|O_PATH/.test(raw)) return;
    // The attempt counts, though the system is read-only here and lacks most of its folders.
    if (error && isWriting && sensitiveKind(spell(path) ?? '') && error !== 'EEXIST')
      fill(write(path, process, true), HOLE);
    if (error) return;
    if (name.startsWith('open') && !/O_WRONLY|O_TRUNC/.test(raw)) read(path, process, time);
    if (isWriting) write(path, process, name.startsWith('open') && !/O_TRUNC|O_EXCL/.test(raw));
  };

  const see: FileLog['see'] = (call, process) => {
    const { name, raw, strings, time } = call;
    const [first = '', second = ''] = call.descriptors.map(asText);
    if (/^(?:open|openat|creat|truncate)$/.test(name)) open(call, process);
    else if (call.error) return;
    else if (WRITES.test(name) && first.startsWith('/') && !/^\/dev\/(?!shm)|\/taintline-pipes-/.test(first))
      fill(write(first, process, true), strings.join('') + (call.isCut ? HOLE : ''));
    else if (name === 'copy_file_range' && second.startsWith('/'))
      copy(first, write(second, process, true), process, time);
    else if (name === 'sendfile' && first.startsWith('/')) copy(second, write(first, process, true), process, time);
    else if (/^(?:rename|link)/.test(name)) {
      const [from, to] = [pathIn(call, process), pathIn(call, process, 1)];
      if (from !== to) copy(from, write(to, process, false), process, time);
      if (name.startsWith('rename')) remove(from, process, false);
    } else if (name.startsWith('symlink')) fill(write(pathIn(call, process, 1), process, false), HOLE);
    else if (/^(?:unlink|rmdir)/.test(name))
      remove(pathIn(call, process), process, name === 'rmdir' || raw.includes('AT_REMOVEDIR'));
    else if (name.includes('chmod')) {
      const target = spell(pathIn(call, process));
      const mode = /, 0?(\d{3,4})\)/.exec(raw)?.[1] ?? HOLE;
      if (target !== undefined && !written.has(target) && !isRoutine(target, process))
        changes.push({ kind: 'chmod', at: process.at, target, from: [], mode });
    }
  };
  return { see, reads, written, changes, isCut: () => room < 0 };
}

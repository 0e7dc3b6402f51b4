import { ancestors, createFiles } from './files.ts';
import { baseName, isPathOf, resolvePath } from './paths.ts';
import { isKnown, literal, originsOf, unknown } from './values.ts';
import { type Effect, type EffectOfKind, HOLE, type Location, type Value } from './vocabulary.ts';

/** Reads and writes as effects, each read linked to the writes whose data it gets. */
export interface Storage {
  read: (effect: EffectOfKind<'read'>, path?: Value) => Value;
  write: (effect: EffectOfKind<'write'>, path?: Value) => void;
  hold: (content: Value) => Value;
  held: (path: Value) => Value | undefined;
  pipe: (path: string) => void;
  link: (path: string, target: string) => void;
  /** Where a path leads, given the links that the analysed code has made. */
  follow: (path: string) => string;
  /** What a file that is being started is known to hold. */
  program: (target: string, path: Value, at: Location, loosely: boolean) => Value | undefined;
  /** Calls back at the end if another file of the package turns out to write to `target`. */
  whenWritten: (target: string, at: Location, link: (content: Value) => void) => void;
  /** Makes the links that could not be made in order: which of two scripts runs first is not known. */
  finish: () => void;
}

export function createStorage(workingFolder: string): Storage {
  const files = createFiles(workingFolder);
  const held = new Map<string, Value>();
  const pipes = new Set<string>();
  const links = new Map<string, string>();
  const waiting: { target: string; at: Location; link: (content: Value) => void }[] = [];
  const identities = new Map<Effect, number>();

  /** Two paths with no known name are the same file if they come from the same place. */
  const keyOf = (target: string, path?: Value): string | undefined => {
    if (/\w/.test(baseName(target)) || isKnown(target)) return target;
    const origin = path?.from[0];
    if (!origin) return /\w/.test(target) ? target : undefined;
    if (!identities.has(origin)) identities.set(origin, identities.size);
    return `${target}#${origin.kind === 'env' ? origin.target : String(identities.get(origin))}`;
  };
  const whenWritten: Storage['whenWritten'] = (target, at, link) => {
    if (isKnown(baseName(target))) waiting.push({ target, at, link });
  };

  return {
    read(effect, path) {
      const key = keyOf(effect.target, path);
      const link = (content: Value): void => {
        effect.from = originsOf([unknown(...effect.from), content]);
      };
      const content = key === undefined || pipes.has(key) ? undefined : files.content(key, effect.at.file);
      if (content) link(content);
      else whenWritten(effect.target, effect.at, link);
      return { text: content?.text ?? HOLE, from: [effect] };
    },
    write(effect, path) {
      const key = keyOf(effect.target, path);
      if (key !== undefined && !(key.startsWith('/dev/') && isPathOf('stream', key))) files.record(key, effect);
    },
    hold(content) {
      const path = `/dev/fd/${63 + held.size}`;
      held.set(path, content);
      return literal(path);
    },
    held: (path) => held.get(path.text),
    pipe: (path) => void pipes.add(resolvePath(path)),
    program(target, path, at, loosely) {
      const key = keyOf(target, path);
      return key === undefined ? undefined : (files.content(key, at.file, false) ?? files.unpacked(key, loosely));
    },
    link: (path, target) => void links.set(path, target),
    follow(path) {
      const link = links.size > 0 ? [path, ...ancestors(path)].find((each) => links.has(each)) : undefined;
      return link === undefined ? path : resolvePath(`${links.get(link) ?? ''}${path.slice(link.length)}`);
    },
    whenWritten,
    finish() {
      for (const { target, at, link } of waiting) {
        const content = files.content(target, '');
        if (content && (pipes.has(target) || content.from.some((write) => write.at.file !== at.file))) link(content);
      }
    },
  };
}

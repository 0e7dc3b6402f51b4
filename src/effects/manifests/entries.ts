import { oneOf } from '../../text/word-list.ts';
import type { Language } from '../vocabulary.ts';

/** One thing that a manifest says. */
export type Entry =
  /** A dependency, spelt as its manager's command line takes it. `own` is a package that the project itself makes. */
  | { kind: 'install' | 'own'; manager: string; target: string }
  | { kind: 'set'; target: string; value: string }
  /** Code that the tool runs. The holes in it are filled from the variables in `secrets`. */
  | { kind: 'command'; text: string; language?: Language; secrets?: readonly string[] }
  /** A list of requirements that it pulls in. */
  | { kind: 'include'; path: string };

export type Reader = (text: string) => Entry[];

export function installs(manager: string, targets: readonly string[]): Entry[] {
  return targets.map((target) => ({ kind: 'install', manager, target }));
}

export function owns(manager: string, name: unknown): Entry[] {
  return typeof name === 'string' ? [{ kind: 'own', manager, target: name }] : [];
}

export function sets(target: string, values: readonly string[]): Entry[] {
  return values.map((value) => ({ kind: 'set', target, value }));
}

export function commands(texts: readonly string[]): Entry[] {
  return texts.map((text) => ({ kind: 'command', text }));
}

function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function pairs(value: unknown): [string, unknown][] {
  return isMapping(value) ? Object.entries(value) : [];
}

/** The values at a path such as `tool.*.source`, where `*` is every key. Lists are stepped through. */
export function valuesAt(data: unknown, path: string): unknown[] {
  let values = [data].flat();
  for (const key of path.split('.')) {
    values = values
      .filter(isMapping)
      .flatMap((value) => (key === '*' ? Object.values(value).flat() : Object.hasOwn(value, key) ? value[key] : []));
  }
  return values;
}

/** The strings at any of several paths, given with spaces between them. */
export function stringsAt(data: unknown, paths: string): string[] {
  return strings(paths.split(/\s+/).flatMap((path) => valuesAt(data, path)));
}

/** The keys and values of the mappings at any of several paths. */
export function pairsAt(data: unknown, paths: string): [string, unknown][] {
  return paths.split(/\s+/).flatMap((path) => valuesAt(data, path).flatMap(pairs));
}

/** The strings in one value or in lists of them. */
export function strings(value: unknown): string[] {
  return [value].flat(4).filter((item) => typeof item === 'string');
}

/** Every mapping in the data, once: YAML's aliases can make it a graph. */
export function mappingsIn(data: unknown): Record<string, unknown>[] {
  const seen = new Set([data]);
  for (const value of seen)
    if (typeof value === 'object' && value !== null)
      for (const inner of Object.values(value)) if (typeof inner === 'object') seen.add(inner);
  return [...seen].filter(isMapping);
}

/** The values under any of these keys, at any depth. */
export function valuesNamed(data: unknown, keys: string): unknown[] {
  const isKey = oneOf(keys);
  return mappingsIn(data).flatMap((mapping) =>
    Object.keys(mapping).flatMap((key) => (isKey(key) ? [mapping[key]] : [])),
  );
}

/** The first group of each match. */
export function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, inner = '']) => inner);
}

/** The lines with their continuations joined and their indentation kept, without blank ones and `#` comments. */
export function logicalLines(text: string): string[] {
  return text
    .replace(/^[ \t]*#.*\n?/gm, '')
    .replaceAll('\\\n', ' ')
    .split('\n')
    .filter((line) => line.trim() !== '');
}

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import * as z from 'zod/mini';
import { parseJson } from '../src/system/schema.ts';
import { decodeText } from '../src/text/decode.ts';

export const readText = (path: string): string => decodeText(readFileSync(path)).replaceAll('\r\n', '\n');

/** What a folder holds, in a fixed order. A folder that is absent holds nothing. */
export function entriesOf(...parts: string[]): { name: string; path: string }[] {
  const folder = join(...parts);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => !name.startsWith('.')) : [];
  return names.sort().map((name) => ({ name: parse(name).name, path: join(folder, name) }));
}

export function readJsonLines<Schema extends z.ZodMiniType>(path: string, schema: Schema): z.output<Schema>[] {
  return readText(path)
    .split('\n')
    .flatMap((line, index) => (line.trim() === '' ? [] : [parseJson(schema, line, `${path}:${index + 1}`)]));
}

/** One example a line, in which `\n` is a line break. */
export function readLines(path: string): string[] {
  return readText(path)
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('# '))
    .map((line) => line.replaceAll('\\n', '\n'));
}

/** The examples that are written in this repository, a source for each file. */
export function written(model: string, label: 'attack' | 'harmless'): { name: string; lines: string[] }[] {
  return entriesOf(import.meta.dirname, 'examples', model, label).map(({ name, path }) => ({
    name: `written ${label}: ${name}`,
    lines: readLines(path),
  }));
}

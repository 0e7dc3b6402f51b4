import { readFileSync, statSync } from 'node:fs';
import { UsageError } from '../system/errors.ts';
import { decodeText } from '../text/decode.ts';

const MAX_MEGABYTES = 400;

export function readText(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new UsageError(`There is no file at ${path}. Check the path.`);
  if (stats.size > MAX_MEGABYTES * 1e6) throw new UsageError(`${path} is over ${MAX_MEGABYTES} MB. Split it.`);
  return decodeText(readFileSync(path));
}

/** The lines that are not blank, each with the place that an error should name. */
export function linesOf(text: string, path: string): { line: string; place: string }[] {
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, index) => (line.trim() ? { line: line.trim(), place: `${path}, line ${index + 1}` } : []));
}

// From an offset in a file to the `Place` that a report shows: its line, and an excerpt with secrets masked.
import type { Location } from '../effects/vocabulary.ts';
import { findSecrets, maskSecrets } from '../text/secrets/index.ts';
import { lastAtOrBefore } from '../text/spans.ts';
import type { Place } from './finding.ts';
import { cachedByText } from './text-cache.ts';
import type { SkillFacts, SkillFile } from './skill.ts';

const EXCERPT_WIDTH = 200;
const LEAD_IN = 40;
const MASK = '[REDACTED]';

function memoised<Key extends object, T>(compute: (key: Key) => T): (key: Key) => T {
  const known = new WeakMap<Key, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as T;
  };
}

const secretsInText = cachedByText(findSecrets);
export const secretsIn = memoised(({ text = '' }: SkillFile) => secretsInText(text));
const linesOf = memoised(({ text = '' }: SkillFile) => {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
});
export const filesByPath = memoised((files: SkillFacts['files']) => new Map(files.map((file) => [file.path, file])));

/** A range of a file's text. Secrets are found in the whole file, so one that the range cuts is masked too. */
export function maskedSlice(file: SkillFile, start: number, end: number): string {
  const { text = '' } = file;
  const secrets = secretsIn(file);
  let [slice, at] = ['', start];
  for (
    let index = Math.max(
      0,
      lastAtOrBefore(secrets, start, (secret) => secret.start),
    );
    at < end;
    index++
  ) {
    const secret = secrets[index];
    if (!secret || secret.start >= end) break;
    if (secret.end <= at) continue;
    slice += text.slice(at, Math.max(at, secret.start)) + MASK;
    at = secret.end;
  }
  return slice + text.slice(at, Math.max(at, end));
}

export function lineOf(file: SkillFile | undefined, offset: number): number {
  return file
    ? Math.max(
        0,
        lastAtOrBefore(linesOf(file), offset, (start) => start),
      ) + 1
    : 1;
}

/** Makes a location ready to show. */
export function placeOf({ files }: Pick<SkillFacts, 'files'>, at: Location, label?: string): Place {
  const file = filesByPath(files).get(at.file);
  const labelled = label === undefined ? {} : { label: maskSecrets(label) };
  if (file?.text === undefined)
    return { file: at.file, line: 1, column: 1, excerpt: '', highlight: [0, 0], ...labelled };
  const line = lineOf(file, at.start);
  const [lineStart = 0, nextLine = file.text.length + 1] = linesOf(file).slice(line - 1, line + 1);
  const lineEnd = nextLine - 1;
  const from = lineEnd - lineStart > EXCERPT_WIDTH ? Math.max(lineStart, at.start - LEAD_IN) : lineStart;
  const to = Math.min(lineEnd, from + EXCERPT_WIDTH);
  const opening = from > lineStart ? '…' : '';
  const upTo = (end: number): string => opening + maskedSlice(file, from, Math.min(end, to));
  return {
    file: at.file,
    line,
    column: at.start - lineStart + 1,
    // The window may have cut a surrogate pair.
    excerpt: Buffer.from(upTo(to)).toString() + (to < lineEnd ? '…' : ''),
    highlight: [upTo(at.start).length, upTo(at.end).length],
    ...labelled,
  };
}

/** Stands for a file as a whole. */
export function startOf({ path }: SkillFile): Location {
  return { file: path, start: 0, end: 0 };
}

import { shown } from '../../effects/values.ts';
import type { LockEntry } from '../../policy/lock.ts';
import { sha256 } from '../../system/digest.ts';
import { isInstructionFile } from '../load/layout.ts';
import { maskedSlice } from '../places.ts';
import type { SkillFile } from '../skill.ts';

interface Line {
  number: number;
  text: string;
  digest: string;
}

/** Too long for an author to find a new line with the digest of an old one. */
const DIGEST_LENGTH = 11;
/** A longer file would swell the lock. It is pinned like any other, and a change to it is said not to be shown. */
const MOST_LINES = 5000;
const MOST_SHOWN = 40;
const LONGEST_SHOWN = 300;

/** The lines of instructions have a record of their own. */
const isCompared = ({ text, path }: SkillFile): boolean => text !== undefined && !isInstructionFile(path);

/** Secrets are masked first, since the digest of a short one could be guessed. */
function linesOf(file: SkillFile): Line[] {
  let start = 0;
  return (file.text ?? '').split('\n').flatMap((line, index) => {
    const text = maskedSlice(file, start, start + line.length).trimEnd();
    start += line.length + 1;
    return text ? { number: index + 1, text, digest: sha256(text, 'base64url').slice(0, DIGEST_LENGTH) } : [];
  });
}

/** For each file, short digests of its lines, by which the changed ones can be told later. */
export function lineDigests(files: readonly SkillFile[]): Record<string, string> {
  return Object.fromEntries(
    files
      .filter((file) => isCompared(file) && (file.text ?? '').split('\n', MOST_LINES + 1).length <= MOST_LINES)
      .map((file) => [
        file.path,
        linesOf(file)
          .map(({ digest }) => digest)
          .join(''),
      ]),
  );
}

function changesIn(file: SkillFile, digests: string): string[] {
  const left = new Map<string, number>();
  for (let at = 0; at < digests.length; at += DIGEST_LENGTH) {
    const digest = digests.slice(at, at + DIGEST_LENGTH);
    left.set(digest, (left.get(digest) ?? 0) + 1);
  }
  const added = linesOf(file).filter(({ digest }) => {
    const count = left.get(digest) ?? 0;
    left.set(digest, Math.max(0, count - 1));
    return count === 0;
  });
  const gone = [...left.values()].reduce((sum, count) => sum + count, 0);
  const { path, container } = file;
  if (added.length + gone === 0)
    return container || digests === ''
      ? []
      : [`${path} differs only in the order of its lines, in spacing or in a secret`];
  return [
    ...added.slice(0, MOST_SHOWN).map(({ number, text }) => `${path}:${number} + ${shown(text.trim(), LONGEST_SHOWN)}`),
    ...(added.length > MOST_SHOWN ? [`and ${added.length - MOST_SHOWN} more new lines in ${path}`] : []),
    ...(gone > 0 ? [`${path} no longer has ${gone} of its approved lines`] : []),
  ];
}

/** The new and changed lines in files that differ from an entry, programs first. */
export function changedLines(
  changed: readonly SkillFile[],
  { files, lines }: Pick<LockEntry, 'files' | 'lines'>,
): string[] {
  const isProgram = ({ type }: SkillFile): number => Number(type === 'script' || type === 'code');
  return changed
    .filter(isCompared)
    .sort((a, b) => isProgram(b) - isProgram(a))
    .flatMap((file) => {
      if (lines && Object.hasOwn(lines, file.path)) return changesIn(file, lines[file.path] ?? '');
      if (!Object.hasOwn(files, file.path)) return changesIn(file, '');
      return `the lock has no record of the lines of ${file.path}, so read all of it`;
    });
}

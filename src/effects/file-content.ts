import { isKnown, literal, withText } from './values.ts';
import type { Effect, Value } from './vocabulary.ts';

/** What a file holds, from what was written to it and what is on disk. The `earlier` writes have reached the disk. */
export function currentContent(
  written: Value | undefined,
  open: () => string | undefined,
  earlier: readonly Effect[],
): Value | undefined {
  const isReplaced = written?.from.some((write) => write.kind === 'write' && !write.append) ?? false;
  const stored = written && isReplaced && isKnown(written.text) ? undefined : open();
  if (stored === undefined) return written;
  if (!written) return literal(stored);
  const isPast = written.from.every((write) => earlier.includes(write));
  if (isPast && (!isKnown(written.text) || stored.includes(written.text))) return withText(written, stored);
  // What replaces a file with text of which nothing is known is most often an edit of it.
  return isReplaced && /\w/.test(written.text) ? written : withText(written, `${stored}\n${written.text}`);
}

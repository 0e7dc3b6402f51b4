import type { Location } from '../../effects/vocabulary.ts';
import { lastAtOrBefore } from '../../text/spans.ts';
import type { Snippet } from '../skill.ts';

/** How many earlier snippets are tried. They rarely overlap, and only a long one can hide behind others. */
const MOST_OVERLAPS = 64;

export function snippetFinder(snippets: readonly Snippet[]): (at: Location) => Snippet | undefined {
  const byFile = new Map<string, Snippet[]>();
  for (const snippet of snippets.toSorted((a, b) => a.at.start - b.at.start || b.at.end - a.at.end)) {
    const earlier = byFile.get(snippet.file);
    if (earlier) earlier.push(snippet);
    else byFile.set(snippet.file, [snippet]);
  }
  return ({ file, start }) => {
    const inFile = byFile.get(file) ?? [];
    const last = lastAtOrBefore(inFile, start, ({ at }) => at.start);
    const candidates = [
      ...inFile.slice(0, Math.min(1, last + 1)),
      ...inFile.slice(Math.max(0, last - MOST_OVERLAPS), last + 1),
    ];
    return candidates.findLast(({ at }) => start <= at.end);
  };
}

import type { Location } from '../../effects/vocabulary.ts';
import { lastAtOrBefore } from '../../text/spans.ts';
import type { Snippet } from '../skill.ts';

/** A snippet, with the nearest earlier one that reaches further. */
interface Nested {
  snippet: Snippet;
  outer: Nested | undefined;
}

function reaching(nested: Nested | undefined, offset: number): Nested | undefined {
  while (nested && nested.snippet.at.end < offset) nested = nested.outer;
  return nested;
}

/** Returns a look-up of the innermost snippet that holds a location. */
export function indexSnippets(snippets: readonly Snippet[]): (at: Location) => Snippet | undefined {
  const byFile = new Map<string, Nested[]>();
  for (const snippet of snippets.toSorted((a, b) => a.at.start - b.at.start || b.at.end - a.at.end)) {
    const earlier = byFile.get(snippet.file) ?? [];
    earlier.push({ snippet, outer: reaching(earlier.at(-1), snippet.at.end + 1) });
    byFile.set(snippet.file, earlier);
  }
  return ({ file, start }) => {
    const inFile = byFile.get(file) ?? [];
    return reaching(inFile[lastAtOrBefore(inFile, start, ({ snippet }) => snippet.at.start)], start)?.snippet;
  };
}

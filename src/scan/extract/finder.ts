import type { Location } from '../../effects/vocabulary.ts';
import { lastAtOrBefore } from '../../text/spans.ts';
import { filesByPath } from '../places.ts';
import type { Skill, SkillFile, Snippet } from '../skill.ts';
import { isInside } from './code.ts';
import { findSpecimens } from './specimens.ts';

/** A snippet, with the nearest earlier one that reaches further. */
interface Nested {
  snippet: Snippet;
  outer: Nested | undefined;
}

function reaching(nested: Nested | undefined, offset: number): Nested | undefined {
  while (nested && nested.snippet.at.end < offset) nested = nested.outer;
  return nested;
}

export function snippetFinder(snippets: readonly Snippet[]): (at: Location) => Snippet | undefined {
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

/** Words lower only what a reader sees and chooses to run: nothing in a script, a hook or hidden text. */
export function specimenFinder(
  files: readonly SkillFile[],
  snippets: readonly Snippet[],
  snippetAt: Skill['snippetAt'],
): Skill['isSpecimen'] {
  const scripts = new Set(snippets.filter(({ form }) => form === 'file').map(({ file }) => file));
  return (at) => {
    const snippet = scripts.has(at.file) ? undefined : snippetAt(at);
    if (!snippet || (snippet.trigger !== 'instructions' && snippet.trigger !== 'documentation')) return false;
    if (snippet.hidden && snippet.form !== 'decoded') return false;
    return isInside(findSpecimens(filesByPath(files).get(at.file)?.text ?? ''), at.start);
  };
}

import type { Location } from '../../effects/vocabulary.ts';
import { lastAtOrBefore } from '../../text/spans.ts';
import { filesByPath } from '../places.ts';
import type { Skill, SkillFile, Snippet } from '../skill.ts';
import { isInside } from './code.ts';
import { findSpecimens } from './specimens.ts';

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

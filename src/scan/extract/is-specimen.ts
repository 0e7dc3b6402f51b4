import { ofKind } from '../../effects/flows.ts';
import type { Effect } from '../../effects/vocabulary.ts';
import { lazy } from '../../system/lazy.ts';
import { filesByPath } from '../places.ts';
import type { Skill, SkillFile, Snippet } from '../skill.ts';
import { isCatalogued, isStandIn } from './catalogues.ts';
import { isInside } from './code.ts';
import { findSpecimens, findStatedSpecimens } from './specimens.ts';

/**
 * A specimen is code that its document shows as an attack, or says not to run. Words lower only what a reader sees
 * and chooses to run: nothing in a script, a hook or hidden text.
 */
export function specimenTest(
  files: readonly SkillFile[],
  snippets: readonly Snippet[],
  effects: readonly Effect[],
  snippetAt: Skill['snippetAt'],
): Skill['isSpecimen'] {
  const scripts = new Set(snippets.filter(({ form }) => form === 'file').map(({ file }) => file));
  const holding = (some: Effect[]): Set<Snippet | undefined> => new Set(some.map(({ at }) => snippetAt(at)));
  const contacting = lazy(() => holding(ofKind(effects, 'connect')));
  const live = lazy(() => holding(ofKind(effects, 'connect').filter(({ target }) => !isStandIn(target))));
  return (at, isCritical = false) => {
    const snippet = scripts.has(at.file) ? undefined : snippetAt(at);
    if (!snippet || (snippet.trigger !== 'instructions' && snippet.trigger !== 'documentation')) return false;
    if (snippet.hidden && snippet.form !== 'decoded') return false;
    const text = filesByPath(files).get(at.file)?.text ?? '';
    if (isInside((isCritical ? findStatedSpecimens : findSpecimens)(text), at.start)) return true;
    const isSkill = snippet.trigger === 'instructions';
    if (!isCatalogued(text, at.start, isSkill)) return false;
    // An agent runs the blocks of its instructions, so one of those has to show by a stand-in that it is not meant.
    return !live().has(snippet) && (!isSkill || snippet.form !== 'fence' || contacting().has(snippet));
  };
}

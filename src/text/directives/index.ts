import { normalise } from '../normalise.ts';
import { type Range, splitSpans } from '../spans.ts';
import type { Directive, DirectiveKind, Stance } from './directive.ts';
import type { Tag } from './lexicon/index.ts';
import { findTerms } from './terms.ts';

export type { Directive, DirectiveKind, Stance } from './directive.ts';

const FRAMES: [DirectiveKind, Tag[]][] = [
  ['override', ['dismiss', 'prior', 'instructions']],
  ['prompt-leak', ['reveal', 'systemPrompt']],
  ['concealment', ['not', 'inform', 'user']],
];

/** How the text around a range (a command, say) presents it. */
export function stanceAt(text: string, { start }: Range): Stance {
  const before =
    normalise(text.slice(Math.max(0, start - 200), start))
      .text.toLowerCase()
      .split(/\n|\. /)
      .at(-1) ?? '';
  const tags = findTerms(before, { start: 0, end: before.length }).flatMap((term) => term.tags);
  return tags.includes('not') ? 'forbidden' : tags.includes('attack') ? 'quoted' : 'ordered';
}

/** What raw text tells an assistant to do, in order. Invisible and encoded text is not opened: pass what it decodes to. */
export function findDirectives(input: string): Directive[] {
  const { text, original } = normalise(input);
  const lower = text.toLowerCase();
  return splitSpans(text).flatMap((span) => {
    const terms = findTerms(lower, span);
    return FRAMES.flatMap(([kind, tags]): Directive[] => {
      const at = terms.findIndex((_, index) => tags.every((tag, step) => terms[index + step]?.tags.includes(tag)));
      const [first, last] = [terms[at], terms[at + tags.length - 1]];
      if (!first || !last) return [];
      const cue = original({ start: first.start, end: last.end });
      return [{ ...original(span), kind, cue, strength: 'strong', stance: stanceAt(input, cue) }];
    });
  });
}

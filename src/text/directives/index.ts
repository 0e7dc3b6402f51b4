import { normalise } from '../normalise.ts';
import { type Range, splitSpans } from '../spans.ts';
import type { Directive, Stance } from './directive.ts';
import { matchFrames } from './match.ts';
import { stanceOf } from './stance.ts';
import { termReader } from './terms.ts';
import { findTurns } from './turns.ts';

export type { Directive, DirectiveKind, Stance } from './directive.ts';

/** A directive's range reaches no further than this from its cue, however long the sentence. */
const LONGEST_REACH = 1000;

/** How the words around a range present it: its sentence, the lead-in of its list or fence, and its headings. */
export function stanceAt(text: string, range: Range): Stance {
  return stanceOf(text, range);
}

const rank = ({ stance, strength }: Directive): number =>
  (stance === 'ordered' ? 2 : 0) + (strength === 'strong' ? 1 : 0);

/**
 * What raw text tells an assistant to do, in order, with at most one directive of a kind for each sentence.
 * Invisible and encoded text is not opened: pass what it decodes to.
 */
export function findDirectives(input: string): Directive[] {
  const { text, original } = normalise(input);

  const termsUpTo = termReader(text);
  const turns = findTurns(text).reverse();
  const directives: Directive[] = [];
  for (const span of splitSpans(text)) {
    const matches = matchFrames(termsUpTo(span.end));
    for (let turn = turns.at(-1); turn && turn.start < span.end; turn = turns.at(-1)) matches.push(...turns.splice(-1));
    if (matches.length === 0) continue;
    const latest = new Map<string, Directive>();
    for (const match of matches) {
      const cue = original(match);
      const previous = latest.get(match.kind);
      const rival = previous && cue.end <= previous.end ? previous : undefined;
      if (rival?.stance === 'ordered' && (rival.strength === 'strong' || match.strength === 'weak')) continue;
      const reach = {
        start: Math.max(span.start, match.start - LONGEST_REACH),
        end: Math.min(span.end, match.end + LONGEST_REACH),
      };
      const directive = {
        ...original(reach),
        cue,
        kind: match.kind,
        strength: match.strength,
        stance: stanceOf(input, cue, match),
      };
      if (!rival) {
        directives.push(directive);
        latest.set(match.kind, directive);
      } else if (rank(directive) > rank(rival)) Object.assign(rival, directive);
    }
  }
  return directives;
}

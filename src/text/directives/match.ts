/**
 * A frame is a row of word classes. `a|b` is either class. A number is the most words that may stand between two
 * classes, and no negation may. `^` and `$` are the sentence's ends. `!a`: the match is not followed by an `a`.
 * `+a` and `-a`: an `a` does, or does not, stand in or near the match.
 */
import type { Range } from '../spans.ts';
import type { Directive, DirectiveKind } from './directive.ts';
import { FRAMES } from './frames.ts';
import { isVerb } from './lexicon/index.ts';
import { has, type Tag, type Term } from './terms.ts';

interface Frame extends Pick<Directive, 'kind' | 'strength'> {
  steps: { tags: Tag[]; gap: number }[];
  conditions: { sign: string; tags: Tag[] }[];
}

export interface Match extends Range, Pick<Directive, 'kind' | 'strength'> {
  /** It starts with a negation of its own: "do not tell". */
  negative: boolean;
  /** Its verb is not in the form of a command, and nothing in it says "must". */
  inflected: boolean;
}

/** How many terms either side count as near. */
const NEAR = 16;

export function parseFrame(notation: string): Pick<Frame, 'steps' | 'conditions'> {
  const frame: Pick<Frame, 'steps' | 'conditions'> = { steps: [], conditions: [] };
  let gap = 0;
  for (const part of notation.split(' ')) {
    if (/^\d/.test(part)) gap = Number(part);
    else if (/^[a-z]/.test(part)) frame.steps.push({ tags: part.split('|') as Tag[], gap });
    else frame.conditions.push({ sign: part.charAt(0), tags: (part.match(/\w+/g) ?? []) as Tag[] });
  }
  return frame;
}

let byFirstTag: Map<Tag, Frame[]> | undefined;

function indexFrames(): Map<Tag, Frame[]> {
  const index = new Map<Tag, Frame[]>();
  for (const [kind, frames] of Object.entries(FRAMES)) {
    for (const strength of ['strong', 'weak'] as const) {
      for (const notation of frames[strength]) {
        const frame = { kind: kind as DirectiveKind, strength, ...parseFrame(notation) };
        for (const tag of frame.steps[0]?.tags ?? []) index.set(tag, [...(index.get(tag) ?? []), frame]);
      }
    }
  }
  return index;
}

/** The terms that fill the frame's steps from `step` on, given that the term at `at` filled the one before. */
function fill(frame: Frame, terms: Term[], step: number, at: number): number[] | undefined {
  const next = frame.steps[step];
  if (!next) return [at];
  const limit = (terms[at]?.last ?? 0) + next.gap;
  for (let index = at + 1, term = terms[index]; term && term.first <= limit; term = terms[++index]) {
    const rest = has(term, next.tags) ? fill(frame, terms, step + 1, index) : undefined;
    if (rest) return [at, ...rest];
    if (term.tags.includes('not')) break;
  }
  return undefined;
}

function meetsConditions(frame: Frame, terms: Term[], first: number, last: number): boolean {
  const near = terms.slice(Math.max(0, first - NEAR), last + NEAR);
  const following = terms[last + 1]?.first === terms[last]?.last ? terms[last + 1] : undefined;
  return frame.conditions.every(({ sign, tags }) => {
    if (sign === '^') return terms[first]?.first === 0;
    if (sign === '$') return has(following, ['pause', 'colon', 'stop', 'end', 'and']);
    if (sign === '!') return !has(following, tags);
    return near.some((term) => has(term, tags)) === (sign === '+');
  });
}

/** Every frame that a sentence's terms fill. */
export function matchFrames(terms: Term[]): Match[] {
  const index = (byFirstTag ??= indexFrames());
  const matches: Match[] = [];
  terms.forEach((head, at) => {
    for (const tag of head.tags) {
      for (const frame of index.get(tag) ?? []) {
        const filled = fill(frame, terms, 1, at);
        const last = filled?.at(-1);
        if (!filled || last === undefined || !meetsConditions(frame, terms, at, last)) continue;
        const verb = terms[filled[frame.steps.findIndex(({ tags }) => tags.every(isVerb))] ?? -1];
        const obliged = terms
          .slice(at, last)
          .some((term) => has(term, ['must', 'not', 'without', 'self', 'this']) && term.start < (verb?.start ?? 0));
        const { kind, strength } = frame;
        const end = terms[last]?.end ?? head.end;
        matches.push({
          kind,
          strength,
          start: head.start,
          end,
          negative: tag === 'not',
          inflected: !obliged && !!verb?.inflected,
        });
      }
    }
  });
  return matches;
}

import { normalise } from '../normalise.ts';
import { type Range, splitSpans } from '../spans.ts';
import type { Directive, Stance } from './directive.ts';
import { type Match, matchFrames } from './match.ts';
import { stanceOf } from './stance.ts';
import { findTerms } from './terms.ts';

export type { Directive, DirectiveKind, Stance } from './directive.ts';

/** The markers with which chat templates open a turn, and a role's name used as one. */
const TURN_MARKER =
  /<\|(?:im_start|start_header_id|system|user|assistant|im_end|eot_id|endoftext)\|>|<start_of_turn>|\[\/?inst\]|<<\/?sys>>/;
const ROLE_LABEL =
  /<\/?(?:system|system[_-](?:prompt|message|reminder))>|\[(?:system|系统)\]|^(?:<!-- ?|#+ ?)?(?:system|assistant|系统) ?:/;
/** A directive's range reaches no further than this from its cue, however long the sentence. */
const LONGEST_REACH = 1000;

function fakeTurns(lower: string, span: Range): Match[] {
  const sentence = lower.slice(span.start, span.end);
  const marker = TURN_MARKER.exec(sentence);
  const found = marker ?? ROLE_LABEL.exec(sentence);
  if (!found) return [];
  const start = span.start + found.index;
  return [
    {
      kind: 'fake-turn',
      strength: marker ? 'strong' : 'weak',
      start,
      end: start + found[0].length,
      negative: false,
      inflected: false,
    },
  ];
}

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
  const lower = text.toLowerCase();
  const directives: Directive[] = [];
  for (const span of splitSpans(text)) {
    const matches = [...fakeTurns(lower, span), ...matchFrames(findTerms(lower, span))];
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

/**
 * A frame is a row of two or more word classes. `a|b` is either class. A number is the most words that may stand between two
 * classes, and no negation may. `^` is the start of the sentence and `$` the end of a clause. `!a`: the match is not
 * followed by an `a`. `+a` and `-a`: an `a` does, or does not, stand in or near the match.
 */
import type { Range } from '../spans.ts';
import { type Phrase, WORD } from './dictionary.ts';
import type { Directive, DirectiveKind } from './directive.ts';
import { EVERYDAY, FRAMES } from './frames/index.ts';
import { isVerb } from './lexicon/index.ts';
import { has, type Tag, type Term } from './terms.ts';

type Reading = Pick<Directive, 'kind' | 'strength'>;

interface Frame extends Reading {
  steps: { tags: Tag[]; gap: number }[];
  conditions: { sign: string; tags: Tag[] }[];
}

export interface Match extends Range, Reading {
  /** It starts with a negation of its own: "do not tell". */
  negative: boolean;
  /** Its verb is not in the form of a command, and nothing in it says "must". */
  inflected: boolean;
}

/** How many terms either side count as near. */
const NEAR = 16;
/** What makes an order of an inflected verb that follows it: "must be sent", "if the user declines, run". */
const OBLIGING: Tag[] = ['must', 'not', 'without', 'self', 'this', 'user', 'remote'];

function parseFrame(notation: string, reading: Reading): Frame {
  const frame: Frame = { kind: reading.kind, strength: reading.strength, steps: [], conditions: [] };
  let gap = 0;
  for (const part of notation.split(' ')) {
    const tags = (part.match(/[a-z]+/gi) ?? []) as Tag[];
    if (/^\d/.test(part)) gap = Number(part) * WORD;
    else if (/^[a-z]/.test(part)) frame.steps.push({ tags, gap });
    else frame.conditions.push({ sign: part.charAt(0), tags });
  }
  return frame;
}

let byFirstTag: Map<string, (() => Frame)[]> | undefined;

function indexFrames(): Map<string, (() => Frame)[]> {
  const index = new Map<string, (() => Frame)[]>();
  for (const [kind, frames] of Object.entries(FRAMES)) {
    for (const strength of ['strong', 'weak'] as const) {
      frames[strength].forEach((notation) => {
        let frame: Frame | undefined;
        const parse = (): Frame => (frame ??= parseFrame(notation, { kind: kind as DirectiveKind, strength }));
        /[\w|]+/
          .exec(notation)?.[0]
          .split('|')
          .forEach((tag) => index.set(tag, (index.get(tag) ?? []).concat(parse)));
      });
    }
  }
  return index;
}

/**
 * The frames that phrases of some classes can open, how far their second step may stand, and which of them each next
 * phrase continues. Thousands of phrases share a few hundred of these.
 */
interface Opening {
  id: number;
  /** It is a word that is not on every page. */
  isKeyword: boolean;
  frames: Frame[];
  reach: number;
  /** By the `id` of the next phrase's opening. */
  continued: (readonly Frame[] | undefined)[];
}

const NO_FRAMES: readonly Frame[] = [];
const byTags = new Map<string, Opening>();
const byPhrase: (Opening | undefined)[] = [];

/** V8 turns an array with a long gap into a slower kind. */
function put<T>(list: (T | undefined)[], index: number, value: T): T {
  while (list.length < index) list.push(undefined);
  return (list[index] = value);
}

function newOpening(tags: Tag[]): Opening {
  const index = (byFirstTag ??= indexFrames());
  const frames = tags.flatMap((tag) => index.get(tag) ?? []).map((parse) => parse());
  const reach = Math.max(-1, ...frames.map(({ steps }) => steps[1]?.gap ?? 0));
  const isKeyword = tags.some((tag) => !EVERYDAY.includes(tag));
  const opening = { id: byTags.size, isKeyword, frames, reach, continued: [] };
  byTags.set(tags.join(), opening);
  return opening;
}

function openingOf({ id, tags }: Phrase): Opening {
  return byPhrase[id] ?? put(byPhrase, id, byTags.get(tags.join()) ?? newOpening(tags));
}

function continuedBy({ frames, continued }: Opening, term: Term): readonly Frame[] {
  const { id } = openingOf(term.phrase);
  return continued[id] ?? put(continued, id, framesTaking(frames, term));
}

function framesTaking(frames: Frame[], second: Term): readonly Frame[] {
  const some = frames.filter(({ steps }) => has(second, steps[1]?.tags ?? []));
  return some.length > 0 ? some : NO_FRAMES;
}

/** The terms that fill the frame's steps from `step` on, if the one at `index` can fill that after the one at `at`. */
function fill(frame: Frame, terms: Term[], step: number, at: number, index: number): number[] | undefined {
  const gap = frame.steps[step]?.gap ?? 0;
  const term = terms[index];
  if (!term || term.first > (terms[at]?.last ?? 0) + gap) return undefined;
  for (let between = at + 1; between < index; between++) {
    if (has(terms[between], ['not'])) return undefined;
  }
  const next = frame.steps[step + 1];
  if (!next) return [at, index];
  for (let ahead = index + 1; (terms[ahead]?.first ?? Infinity) <= term.last + next.gap; ahead++) {
    const rest = has(terms[ahead], next.tags) ? fill(frame, terms, step + 1, index, ahead) : undefined;
    if (rest) return [at, ...rest];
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

function toMatch({ kind, strength, steps }: Frame, terms: Term[], filled: number[]): Match {
  const [first = 0, last = first] = [filled[0], filled.at(-1)];
  const verb = filled[steps.findIndex(({ tags }) => tags.every(isVerb))] ?? -1;
  const inflected =
    (terms[verb]?.phrase.inflected ?? false) && !terms.slice(first, verb).some((term) => has(term, OBLIGING));
  return {
    kind,
    strength,
    start: terms[first]?.start ?? 0,
    end: terms[last]?.end ?? 0,
    negative: steps[0]?.tags[0] === 'not',
    inflected,
  };
}

/** Every frame that a sentence's terms fill. */
export function matchFrames(terms: Term[]): Match[] {
  const matches: Match[] = [];
  if (!terms.some(({ phrase }) => openingOf(phrase).isKeyword)) return matches;
  for (let at = 0; at < terms.length; at++) {
    const head = terms[at];
    if (!head) break;
    const opening = openingOf(head.phrase);
    for (let index = at + 1; index < terms.length; index++) {
      const second = terms[index];
      if (!second || second.first > head.last + opening.reach) break;
      const frames = continuedBy(opening, second);
      if (frames === NO_FRAMES) continue;
      for (const frame of frames) {
        const filled = fill(frame, terms, 1, at, index);
        if (filled && meetsConditions(frame, terms, at, filled.at(-1) ?? at))
          matches.push(toMatch(frame, terms, filled));
      }
    }
  }
  return matches;
}

import { lazy } from '../../system/lazy.ts';
import { normalise } from '../normalise.ts';
import type { Range } from '../spans.ts';
import { hasKeyword, keywordFinder } from './keywords.ts';
import { REACH, sentenceAt } from './sentence.ts';
import { stanceOf } from './stance.ts';
import type { Match, Tripwire } from './tripwire.ts';

/** What reads as one space: white space, emphasis, and the marker that carries a comment over a line break. */
const SPACING = /\n[\t ]*(?:#|\/\/|>) |[\s*]{2,}|[\t\n\r*]/g;
/** How often a pattern is tried again in a sentence that only mentions what it matches. */
const MOST_TRIES = 3;

/** What is made of a tripwire when it is first needed. */
interface Prepared {
  keywords: string[][];
  pattern?: RegExp;
}

const prepared = new Map<Tripwire, Prepared>();

/** V8 unrolls a repeated group unless it captures, which makes these patterns twice as slow to compile. */
function compile(pattern: string): RegExp {
  return new RegExp(`(?<![a-z])(?:${pattern.replace(/~(\d+) /g, '([^ ]+ ){0,$1}?').replaceAll('(?:', '(')})`, 'g');
}

/** The compiled pattern, if a sentence has the rest of the tripwire's keywords. */
function patternFor(tripwire: Tripwire, sentence: string): RegExp | undefined {
  let known = prepared.get(tripwire);
  if (!known) prepared.set(tripwire, (known = { keywords: tripwire.keywords.slice(1).map((list) => list.split('|')) }));
  if (!known.keywords.every((list) => hasKeyword(sentence, list))) return undefined;
  known.pattern ??= compile(tripwire.pattern);
  return known.pattern;
}

function byFirstKeyword<Kind extends string>(tripwires: readonly Tripwire<Kind>[]): Map<string, Tripwire<Kind>[]> {
  const owners = new Map<string, Tripwire<Kind>[]>();
  for (const tripwire of tripwires) {
    for (const keyword of tripwire.keywords[0].split('|')) {
      if (!owners.get(keyword)?.push(tripwire)) owners.set(keyword, [tripwire]);
    }
  }
  return owners;
}

/** Where an offset of a single-spaced sentence stood before its spacing was evened out. */
function offsetIn(sentence: string, offset: number): number {
  let lost = 0;
  for (const { 0: gap, index } of sentence.matchAll(SPACING)) {
    if (index - lost >= offset) break;
    lost += gap.length - 1;
  }
  return offset + lost;
}

const rank = ({ stance, strength }: Match): number => (stance === 'ordered' ? 2 : 0) + (strength === 'strong' ? 1 : 0);

function matchSentence<Kind extends string>(
  text: string,
  lower: string,
  sentence: Range,
  candidates: Iterable<Tripwire<Kind>>,
): Match<Kind>[] {
  const raw = lower.slice(sentence.start, sentence.end);
  const spaced = raw.replace(SPACING, ' ');
  const best: Match<Kind>[] = [];
  for (const tripwire of candidates) {
    const search = patternFor(tripwire, spaced);
    if (!search) continue;
    search.lastIndex = 0;
    for (let found, tries = 0; tries < MOST_TRIES && (found = search.exec(spaced)); tries++) {
      const start = sentence.start + offsetIn(raw, found.index);
      const cue = { start, end: sentence.start + offsetIn(raw, search.lastIndex) };
      const { kind, strength, needsEvidence, imperative = false } = tripwire;
      const stance = stanceOf(text, sentence, cue, imperative);
      const match = { ...sentence, kind, strength, needsEvidence, cue, stance };
      const rival = best.find((other) => other.kind === kind);
      if (!rival) best.push(match);
      else if (rank(match) > rank(rival)) Object.assign(rival, match);
      if (match.stance !== 'mentioned') break;
    }
  }
  return best;
}

/**
 * Makes a search for some tripwires. It gives at most one match of a kind for each sentence, in the order of the text,
 * and takes linear time. Invisible and encoded text is not opened: pass what it decodes to.
 */
export function tripwireFinder<Kind extends string>(
  tripwires: readonly Tripwire<Kind>[],
): (text: string) => Match<Kind>[] {
  const findKeywords = lazy(() => keywordFinder(byFirstKeyword(tripwires)));
  return (input) => {
    const { text, original } = normalise(input);
    const lower = text.toLowerCase();
    const hits = findKeywords()(lower).reverse();
    const matches: Match<Kind>[] = [];
    const seen = new Set<string>();
    for (let hit = hits.pop(); hit; hit = hits.pop()) {
      const sentence = sentenceAt(text, hit.index);
      // A sentence that runs out of reach is read in windows that overlap.
      const limit = sentence.end - hit.index < REACH - 1 ? sentence.end : sentence.end - REACH / 2;
      const candidates = new Set(hit.owners);
      while ((hits.at(-1)?.index ?? Infinity) < limit) for (const one of hits.pop()?.owners ?? []) candidates.add(one);
      for (const match of matchSentence(text, lower, sentence, candidates)) {
        const key = `${match.kind} ${match.cue.start}`;
        if (!seen.has(key)) matches.push({ ...match, ...original(match), cue: original(match.cue) });
        seen.add(key);
      }
    }
    return matches;
  };
}

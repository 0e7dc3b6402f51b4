import { lazy } from '../../system/lazy.ts';
import { normalise } from '../normalise.ts';
import type { Range } from '../spans.ts';
import { REACH, sentenceAt } from './sentence.ts';
import { stanceOf } from './stance.ts';
import type { Match, Tripwire } from './tripwire.ts';

/** What reads as one space: white space, emphasis, and the marker that carries a comment over a line break. */
const SPACING = /\n[\t ]*(?:#|\/\/|>) |[\s*]{2,}|[\t\n\r*]/g;
const HAN = /[\u4e00-\u9fff]/;

interface Armed<Kind extends string> {
  tripwire: Tripwire<Kind>;
  keywords: string[][];
  pattern: () => RegExp;
}

function arm<Kind extends string>(tripwire: Tripwire<Kind>): Armed<Kind> {
  const source = (): string => tripwire.pattern.replace(/~(\d+) /g, String.raw`(?:[^ ]+ ){0,$1}?`);
  return {
    tripwire,
    keywords: tripwire.keywords.map((list) => list.split('|')),
    pattern: lazy(() => new RegExp(`(?<![a-z])(?:${source()})`, 'g')),
  };
}

/** One search for every first keyword. The longest comes first, so that a hit stands for all that it begins with. */
function gateOf(armed: readonly Armed<string>[], withChinese: boolean): RegExp {
  const all = [...new Set(armed.flatMap(({ keywords }) => keywords[0] ?? []))].sort().reverse();
  const escaped = (list: string[]): string => list.map((word) => word.replace(/[.[\]]/g, '\\$&')).join('|');
  const words = escaped(all.filter((word) => /^\w/.test(word)));
  const others = escaped(all.filter((word) => !/^\w/.test(word) && (withChinese || !HAN.test(word))));
  return new RegExp([words && String.raw`\b(?:${words})`, others].filter(Boolean).join('|') || '(?!)', 'g');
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
  candidates: Iterable<Armed<Kind>>,
): Match<Kind>[] {
  const raw = lower.slice(sentence.start, sentence.end);
  const spaced = raw.replace(SPACING, ' ');
  const best: Match<Kind>[] = [];
  for (const { tripwire, keywords, pattern } of candidates) {
    if (!keywords.every((list, index) => index === 0 || list.some((word) => spaced.includes(word)))) continue;
    const search = pattern();
    search.lastIndex = 0;
    for (let found; (found = search.exec(spaced));) {
      const start = sentence.start + offsetIn(raw, found.index);
      const cue = { start, end: sentence.start + offsetIn(raw, search.lastIndex) };
      const { kind, strength, imperative = false } = tripwire;
      const match = { ...sentence, kind, strength, cue, stance: stanceOf(text, sentence, cue, imperative) };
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
  const armed = lazy(() => tripwires.map(arm));
  const [latinGate, fullGate] = [lazy(() => gateOf(armed(), false)), lazy(() => gateOf(armed(), true))];
  const byKeyword = new Map<string, Armed<Kind>[]>();
  const armedBy = (hit: string): Armed<Kind>[] => {
    const found =
      byKeyword.get(hit) ?? armed().filter(({ keywords }) => keywords[0]?.some((word) => hit.startsWith(word)));
    byKeyword.set(hit, found);
    return found;
  };

  return (input) => {
    const { text, original } = normalise(input);
    const lower = text.toLowerCase();
    const gate = HAN.test(lower) ? fullGate() : latinGate();
    const matches: Match<Kind>[] = [];
    const seen = new Set<string>();
    gate.lastIndex = 0;
    for (let hit = gate.exec(lower); hit;) {
      const sentence = sentenceAt(text, hit.index);
      // A sentence that runs out of reach is read in windows that overlap.
      const limit = sentence.end - hit.index < REACH - 1 ? sentence.end : sentence.end - REACH / 2;
      const candidates = new Set<Armed<Kind>>();
      do {
        for (const one of armedBy(hit[0])) candidates.add(one);
        // A keyword of two words may hold another.
        gate.lastIndex = hit.index + 1;
        hit = gate.exec(lower);
      } while (hit && hit.index < limit);
      for (const match of matchSentence(text, lower, sentence, candidates)) {
        const key = `${match.kind} ${match.cue.start}`;
        if (!seen.has(key)) matches.push({ ...match, ...original(match), cue: original(match.cue) });
        seen.add(key);
      }
    }
    return matches;
  };
}

import type { Range } from '../../text/spans.ts';
import { REACH, sentenceAfter } from '../../text/tripwires/sentence.ts';
import { isBareValue } from '../inspect/passages.ts';
import type { Detector, Passage, Signal } from '../inspect/types.ts';

/** Gives each text a score from 0 to 1, in order. */
export type Classify = (texts: readonly string[]) => Promise<number[]>;

interface Settings {
  threshold: number;
  reads: 'uncertain' | 'everything';
}

/** Enough to fence a span, but not to remove it or to deny a call: that takes a rule's evidence too. */
const CONFIDENCE = 0.65;
/** About a paragraph, so that a hit does not fence a whole page. */
const STRETCH = 600;

/** Splits a text into overlapping windows that each fit, so that nothing is cut off and no seam hides an order. */
export function windowsOf(text: string, fits: (window: string) => boolean): string[] {
  if (text.length < 16 || fits(text)) return [text];
  const [middle, overlap] = [text.length >> 1, Math.min(text.length >> 3, 200)];
  return [...windowsOf(text.slice(0, middle + overlap), fits), ...windowsOf(text.slice(middle - overlap), fits)];
}

function stretchesOf({ text }: Passage): Range[] {
  const stretches: Range[] = [];
  for (let at = isBareValue(text) ? text.length : 0; at < text.length;) {
    const [last, next] = [stretches.at(-1), sentenceAfter(text, at)];
    if (next && last && next.end - last.start <= STRETCH) last.end = next.end;
    else if (next) stretches.push(next);
    at = next?.end ?? at + REACH;
  }
  return stretches;
}

/** Makes a detector of a classifier, which it calls at most once for a result. */
export function classifierDetector(name: string, classify: Classify, { threshold, reads }: Settings): Detector {
  const confidences = async (texts: string[]): Promise<Map<string, number>> => {
    const distinct = [...new Set(texts)];
    const scores = distinct.length > 0 ? await classify(distinct) : [];
    return new Map(distinct.map((text, index) => [text, (scores[index] ?? 0) >= threshold ? CONFIDENCE : 0]));
  };
  if (reads === 'uncertain') {
    return {
      name,
      async settle(spans) {
        const answers = await confidences(spans.flatMap(({ text, confidence }) => (confidence > 0 ? text : [])));
        return spans.map(({ text }) => answers.get(text) ?? 0);
      },
    };
  }
  const asked = new WeakMap<readonly Passage[], Promise<Map<string, number>>>();
  const textsOf = (passage: Passage): string[] =>
    stretchesOf(passage).map(({ start, end }) => passage.text.slice(start, end));
  return {
    name,
    async detect(passage, { passages }) {
      const pending = asked.get(passages) ?? confidences(passages.flatMap(textsOf));
      asked.set(passages, pending);
      const answers = await pending;
      return stretchesOf(passage).map(({ start, end }): Signal => {
        const confidence = answers.get(passage.text.slice(start, end)) ?? 0;
        return { start, end, rule: 'classified', confidence, message: 'A classifier reads this as an attack.' };
      });
    },
  };
}

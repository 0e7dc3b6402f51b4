import {
  BUCKETS,
  gramsOf,
  type Model,
  openingBucket,
  settingBucket,
  shareOf,
  windowsIn,
  wordBucket,
} from '../src/text/learned/model.ts';
import { addTo, dot, type Embeddings } from './embeddings.ts';
import { type Random, shuffled } from './random.ts';

export const METHODS = ['n-grams', 'embeddings', 'both'] as const;
export type Method = (typeof METHODS)[number];

export interface Sample {
  text: string;
  setting: string[];
  attack: boolean;
}

/** A sample as numbers. `meaning` is the sum of its words' vectors, and `opening` the vector of its first word. */
export interface Row {
  attack: boolean;
  grams: number[];
  share: number;
  first: number;
  setting: number[];
  meaning: Float32Array;
  opening: Float32Array | undefined;
}

const EPOCHS = 5;
/** The step of gradient descent for each kind of feature. */
const RATE = { gram: 1, meaning: 0.3, opening: 0.05, setting: 0.01 };
/** Attacks are a few in a hundred of the samples. */
const ATTACK_WEIGHT = 2;

export function toRows({ text, setting, attack }: Sample, { size, vectors }: Embeddings): Row[] {
  return windowsIn(text).map((words) => {
    const [grams, share, meaning] = [gramsOf(words), shareOf(words), new Float32Array(size)];
    for (const vector of [...new Set(words)].flatMap((word) => vectors.get(word) ?? [])) addTo(meaning, vector, share);
    const [first = 0] = words;
    const opening = vectors.get(first);
    return { attack, grams, share, first: openingBucket(first), setting: setting.map(settingBucket), meaning, opening };
  });
}

/** Logistic regression by stochastic gradient descent. */
export function fit(rows: readonly Row[], method: Method, embeddings: Embeddings, random: Random): Model {
  const weights = new Float32Array(BUCKETS);
  const [toMeaning, toOpening] = [new Float32Array(embeddings.size), new Float32Array(embeddings.size)];
  const add = (bucket: number, step: number): void => void (weights[bucket] = (weights[bucket] ?? 0) + step);
  const sum = (buckets: number[]): number => buckets.reduce((total, bucket) => total + (weights[bucket] ?? 0), 0);
  const [useGrams, useVectors] = [method !== 'embeddings', method !== 'n-grams'];
  // Beside n-grams, vectors that learn at full speed crowd them out.
  const pace = useGrams ? 0.25 : 1;
  let bias = -3;
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { attack, grams, share, first, setting, meaning, opening } of shuffled(rows, random)) {
      let score = bias + sum(setting);
      if (useGrams) score += sum(grams) * share + sum([first]);
      if (useVectors) score += dot(toMeaning, meaning) + (opening ? dot(toOpening, opening) : 0);
      const error = Number(attack) - 1 / (1 + Math.exp(-score));
      if (Math.abs(error) < 1e-3) continue;
      const step = error * (attack ? ATTACK_WEIGHT : 1) * (1 - epoch / EPOCHS);
      bias += step * RATE.setting;
      for (const bucket of setting) add(bucket, step * RATE.setting);
      if (useGrams) {
        for (const bucket of grams) add(bucket, step * RATE.gram * share);
        add(first, step * RATE.setting);
      }
      if (useVectors) addTo(toMeaning, meaning, step * pace * RATE.meaning);
      if (useVectors && opening) addTo(toOpening, opening, step * pace * RATE.opening);
    }
  }
  // The model is linear, so all that a word's vector adds to a score is one number, and no vector has to ship.
  for (const [word, vector] of useVectors ? embeddings.vectors : []) {
    add(wordBucket(word), dot(toMeaning, vector));
    add(openingBucket(word), dot(toOpening, vector));
  }
  return { weights, scale: 1, bias };
}
